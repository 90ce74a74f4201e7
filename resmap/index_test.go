package resmap

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/resource"
)

// A shuffler edits a map at random, with so few names that they often collide.
type shuffler struct {
	*rand.Rand
	m *ResMap
}

func (s shuffler) pick(words ...string) string { return words[s.IntN(len(words))] }
func (s shuffler) word() string                { return fmt.Sprint("w", s.IntN(12)) }

func (s shuffler) id() resource.ResId {
	gvk := resource.NewGvk(s.pick("v1", "v1", "example.com/v1"), s.pick("Pod", "Service", "Node"))
	return resource.ResId{Gvk: gvk, Name: s.word(), Namespace: s.pick("", "default", "a", "b")}
}

func (s shuffler) fresh() *resource.Resource {
	id := s.id()
	r, _ := resource.FromValue(map[string]any{
		"apiVersion": id.APIVersion(), "kind": id.Kind, "metadata": map[string]string{"name": id.Name, "namespace": id.Namespace},
	}, diag.Pos{})
	return r
}

func (s shuffler) edited(r *resource.Resource) *resource.Resource {
	for range 1 + s.IntN(3) {
		switch id := s.id(); s.IntN(6) {
		case 0:
			r = r.Remembered()
		case 1:
			r = r.WithString(id.Name, diag.Pos{}, "metadata", "name")
		case 2:
			r = r.WithString(id.Namespace, diag.Pos{}, "metadata", "namespace")
		case 3:
			r = r.WithString(id.Kind, diag.Pos{}, "kind")
		default:
			r = r.WithString(s.word(), diag.Pos{}, "metadata", s.pick("labels", "annotations"), s.pick("x", "y"))
		}
	}
	return r
}

func (s shuffler) scan(match func(*resource.Resource) bool) (slots []Slot) {
	for slot, r := range s.m.All() {
		if match(r) {
			slots = append(slots, slot)
		}
	}
	return slots
}

func (s shuffler) withKey(key resource.ResId) []Slot {
	return s.scan(func(r *resource.Resource) bool { return r.Key() == key })
}

func (s shuffler) change(t *testing.T) {
	slot := Slot(s.IntN(max(1, len(s.m.slots))))
	switch choice := s.IntN(100); {
	case choice < 30 || s.m.Len() == 0:
		r := s.fresh()
		if taken, err := s.withKey(r.Key()) != nil, s.m.Append(r); taken != (err != nil) {
			t.Fatalf("appending %s: taken is %t, but got %v", r, taken, err)
		}
	case choice < 31:
		s.m.Reset(s.m.Clone().Resources())
	case choice < 40:
		s.m.Set(slot, nil)
	case s.m.At(slot) == nil:
		s.m.Set(slot, s.edited(s.fresh()))
	default:
		s.m.Set(slot, s.edited(s.m.At(slot)))
	}
}

func (s shuffler) compareLookups(t *testing.T) {
	same := func(what any, got []Slot, match func(*resource.Resource) bool) {
		if want := s.scan(match); !slices.Equal(got, want) {
			t.Fatalf("%+v: got %v, want %v", what, got, want)
		}
	}
	id := s.id()
	isID := func(key resource.ResId) bool {
		return key.Gvk == id.Gvk && key.Name == id.Name && (key.Namespace == id.EffectiveNamespace() || key.Namespace == resource.NoNamespace)
	}
	same(id, s.m.Find(id), func(r *resource.Resource) bool { return r.AnyKey(isID) })
	if got, want := s.m.Get(id), s.scan(func(r *resource.Resource) bool { return isID(r.Key()) }); (got == nil) != (want == nil) {
		t.Fatalf("Get(%s) = %v, want one of %v", id, got, want)
	}

	q := Query{Name: s.pick("", id.Name), Kind: s.pick("", id.Kind), Namespace: s.pick("", id.Namespace)}
	pairs := func() []Pair { return []Pair{{"x", []string{s.word(), s.word()}}}[:s.IntN(2)] }
	q.Labels, q.Annotations = pairs(), pairs()
	has := func(values *resource.Node, pairs []Pair) bool {
		return len(pairs) == 0 || slices.Contains(pairs[0].Values, values.Get("x").Text())
	}
	match := func(r *resource.Resource) bool {
		return has(r.Labels(), q.Labels) && has(r.Annotations(), q.Annotations) && r.AnyKey(func(key resource.ResId) bool {
			return (q.Name == "" || q.Name == key.Name) && (q.Kind == "" || q.Kind == key.Kind) && (q.Namespace == "" || q.Namespace == key.Namespace)
		})
	}
	same(q, s.m.Search(q, match), match)
}

func TestIndexesAgreeWithAScan(t *testing.T) {
	for seed := range uint64(40) {
		s := shuffler{rand.New(rand.NewPCG(seed, 0)), &ResMap{}}
		for range 500 {
			s.change(t)
			s.compareLookups(t)
		}
		repeated := s.scan(func(r *resource.Resource) bool { return len(s.withKey(r.Key())) > 1 })
		if err := s.m.CheckUnique(); (err != nil) != (repeated != nil) || s.m.Len() != len(s.m.Resources()) || s.m.Len() <= scanUpTo {
			t.Errorf("seed %d: %d resources, of which %v share keys, but got %v", seed, s.m.Len(), repeated, err)
		}
	}
}
