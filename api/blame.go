package api

import (
	"errors"
	"io"

	"github.com/strake-dev/strake/internal/blame"
	"github.com/strake-dev/strake/internal/sensitive"
)

// WriteBlame writes the built YAML with the file and line that set each value. Unless
// object is "", it writes only what that names, as KIND/NAME or KIND/NAMESPACE/NAME.
func (r *Result) WriteBlame(w io.Writer, object string) (err error) {
	if r.Resources == nil {
		return r.Diagnostics.Err()
	}
	resources := r.Resources.Resources()
	if object != "" {
		if resources, err = blame.Find(resources, object); err != nil {
			return err
		}
	}
	text, err := blame.Annotate(resources)
	if err == nil {
		_, err = w.Write(text)
	}
	return err
}

// WriteHistory writes each value that a field such as spec.containers[name=web].image
// had, and the instruction that set it. It hides sensitive values. The build needs [Options.Trace].
func (r *Result) WriteHistory(w io.Writer, object, field string) error {
	if r.Resources == nil {
		return r.Diagnostics.Err()
	}
	all := r.Resources.Resources()
	resources, err := blame.Find(all, object)
	if err != nil {
		return err
	}
	if resources[0].Meta().LastStep == nil {
		return errors.New("a field's history needs a build with Options.Trace")
	}
	kinds, written := sensitive.NewKinds(all, r.CRDs), false
	var absent error
	for _, found := range resources {
		history, err := blame.HistoryOf(found, field, kinds.Of(found))
		if err != nil {
			absent = err
			continue
		}
		if err := history.Write(w); err != nil {
			return err
		}
		written = true
	}
	if written {
		return nil
	}
	return absent
}
