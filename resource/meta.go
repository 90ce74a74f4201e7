package resource

import (
	"iter"
	"slices"

	"github.com/strake-dev/strake/api/diag"
)

// Behavior says what a generated resource does to an existing one of its name.
type Behavior string

// The behaviors. The empty one means [Create].
const (
	Create  Behavior = "create"
	Merge   Behavior = "merge"
	Replace Behavior = "replace"
)

// Meta is what a build knows about a resource beyond its content. Resources
// share its slices, so extend them only with [slices.Concat].
type Meta struct {
	// Previous lists the keys that the resource had before, oldest first. References
	// to it follow a rename through these. Their groups and versions are not used.
	Previous []ResId

	// Prefixes and Suffixes are those added to its name, oldest first. They tell
	// apart the copies of one base.
	Prefixes, Suffixes []string

	// Vars names the vars that read their value from this resource.
	Vars []string

	Behavior  Behavior
	NeedsHash bool // its name is to end in a hash of its content
	FromHelm  bool // a chart rendered it, and so chose its namespace

	// Origin and Transformations are kept only for a kustomization's buildMetadata.
	Origin          *Origin
	Transformations []*Origin

	// LastStep is kept only by a build that traces.
	LastStep *Step
}

// An Origin is a file that held a resource, or a generator or transformer that worked on it.
type Origin struct {
	Path         string // relative to the kustomization that was built
	Repo, Ref    string
	ConfiguredIn string
	ConfiguredBy ResId
}

// A Step is one change in a resource's history.
type Step struct {
	Cause  Cause
	Root   *Node // the object after the change
	Before *Step
}

// A Cause is an instruction that changes resources.
type Cause struct {
	Name string // such as "patch" or "namePrefix"
	Pos  diag.Pos
}

// Meta returns what the build knows about r.
func (r *Resource) Meta() Meta { return *r.meta }

// WithMeta returns r with edit applied to a copy of its Meta.
func (r *Resource) WithMeta(edit func(*Meta)) *Resource {
	edited, meta := *r, *r.meta
	edit(&meta)
	edited.meta = &meta
	return &edited
}

// Remembered returns r with its current key among its previous ones. Call it before a rename.
func (r *Resource) Remembered() *Resource {
	key, previous := r.Key(), r.meta.Previous
	if len(previous) > 0 && previous[len(previous)-1] == key {
		return r
	}
	return r.WithMeta(func(m *Meta) { m.Previous = append(slices.Clip(previous), key) })
}

// Renamed reports whether r has any previous key.
func (r *Resource) Renamed() bool { return len(r.meta.Previous) > 0 }

// PreviousKeys yields the keys that r had before, oldest first.
func (r *Resource) PreviousKeys() iter.Seq[ResId] {
	return func(yield func(ResId) bool) {
		for _, key := range r.meta.Previous {
			key.Group, key.Version = r.id.Group, r.id.Version
			if !yield(key) {
				return
			}
		}
	}
}

// OriginalKey returns the key that r had when it was read or generated.
func (r *Resource) OriginalKey() ResId {
	for key := range r.PreviousKeys() {
		return key
	}
	return r.Key()
}

// AnyKey reports whether match accepts r's current key, or one that it had before.
func (r *Resource) AnyKey(match func(ResId) bool) bool {
	for key := range r.PreviousKeys() {
		if match(key) {
			return true
		}
	}
	return match(r.Key())
}
