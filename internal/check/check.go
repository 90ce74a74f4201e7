package check

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/resource"
)

// A Mode says what is checked, and what an invalid object does to a build.
type Mode string

// The modes. The empty one means [Auto].
const (
	Auto   Mode = "auto"   // custom resources whose CRD is known; what may yet be mended is only a warning
	Warn   Mode = "warn"   // the same, and every error is only a warning
	Strict Mode = "strict" // every object, as it stands
	Ignore Mode = "ignore" // nothing
)

// Modes returns the names of the modes.
func Modes() []string { return []string{string(Auto), string(Warn), string(Strict), string(Ignore)} }

// ParseMode returns the mode of a name, which may be empty.
func ParseMode(name string) (Mode, error) {
	if name == "" {
		return Auto, nil
	}
	if !slices.Contains(Modes(), name) {
		return "", diag.Errorf(diag.Pos{}, "%q is not a mode of validation", name).
			WithHint("use auto, warn, strict or ignore").Suggesting(name, Modes())
	}
	return Mode(name), nil
}

// ExemptAnnotation keeps one object from being validated, if its value is "ignore".
const ExemptAnnotation = "strake.dev/validate"

// Options say what to check, and against what.
type Options struct {
	// Mode is [Auto] if empty.
	Mode Mode
	// CRDs define kinds for every target that does not define them itself.
	// Crossplane's XRDs count too, and any other object is passed over.
	CRDs []*resource.Resource
	// Previous are the objects that those being checked would replace.
	Previous []*resource.Resource
	// Catalogues are folders of JSON Schemas, or templates for the path of one.
	Catalogues []string
	// Cluster reads missing CRDs and previous objects from the kubeconfig's cluster.
	Cluster bool
	// RequireSchemas makes an object that has no schema an error.
	RequireSchemas bool
	// SensitiveData says that the server knows x-kubernetes-sensitive-data, and so accepts it in a CRD.
	SensitiveData bool
}

// A Target is objects that are applied together.
type Target struct {
	Name      string
	Resources []*resource.Resource
	CRDs      []*resource.Resource // definitions that are not themselves checked
	Previous  []*resource.Resource // looked in before those of the options
	// Loose targets are plain files, which may refer to each other's objects.
	Loose bool
}

// A Report is the outcome of a check.
type Report struct {
	Diagnostics diag.List
	About       map[*diag.Diagnostic]*resource.Resource
	Checked     int
	Exempt      int
	NoSchema    map[resource.Gvk]int // counted only in strict mode, or if schemas are required
}

// A Judge gives the API server's verdicts.
type Judge interface {
	// Prepare says that a request is about to come.
	Prepare()
	Judge(ctx context.Context, request *Request) (*Response, error)
}

// A Checker checks targets. It is safe for concurrent use if its judge is.
type Checker struct {
	options  Options
	judge    Judge
	given    definitions
	previous previousObjects
}

// New returns a checker, which calls judge only when it has work for it.
func New(judge Judge, options Options) *Checker {
	return &Checker{options: options, judge: judge, given: findDefinitions(options.CRDs), previous: indexPrevious(options.Previous)}
}

// WithPrevious returns a checker whose options have these previous objects instead.
func (c *Checker) WithPrevious(previous []*resource.Resource) *Checker {
	other := *c
	other.previous = indexPrevious(previous)
	return &other
}

// Check is a [Run] of one batch.
func (c *Checker) Check(ctx context.Context, targets ...Target) (Report, error) {
	run := c.Start()
	for _, t := range targets {
		run.Lend(t)
	}
	if err := run.Check(ctx, targets...); err != nil {
		return Report{}, err
	}
	return run.Report(), nil
}

// checkCatalogue refuses a location in which no schema could ever be found.
func checkCatalogue(location string) error {
	if strings.Contains(location, "://") {
		return diag.Errorf(diag.Pos{}, "a catalogue must be on disk, since validation opens no connection").WithHint("clone it, and give its folder")
	}
	folder, _, isTemplate := strings.Cut(location, "{{")
	if isTemplate {
		folder = filepath.Dir(folder + "x")
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return diag.Errorf(diag.Pos{}, "the catalogue %s is not a folder", folder)
	}
	return nil
}
