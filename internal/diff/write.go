package diff

import (
	"bufio"
	"encoding/json"
	"io"

	"github.com/strake-dev/strake/api/diag"
)

// WriteText prints the report for a terminal. It prints nothing if nothing differs.
func (r *Report) WriteText(w io.Writer, color bool) error {
	if len(r.Targets) == 0 {
		return nil
	}
	out := bufio.NewWriter(w) // which keeps its first error for Flush
	write := func(style, text string) {
		if color && style != "" {
			text = "\x1b[" + style + "m" + text + "\x1b[0m"
		}
		_, _ = out.WriteString(text + "\n")
	}
	colors := map[byte]string{'+': "32", '-': "31", '~': "33"}
	for _, s := range r.sections() {
		write("1", "=== "+s.title(diag.Printable))
		for _, change := range s.changes {
			write("", "")
			for _, l := range change.lines() {
				if l.heading {
					write("1;"+colors[l.sign], l.String())
				} else {
					write(colors[l.sign], l.String())
				}
			}
		}
		write("", "")
	}
	write("", r.summary())
	return out.Flush()
}

// WriteJSON prints the whole report for a program.
func (r *Report) WriteJSON(w io.Writer) error {
	type object struct {
		Target     string `json:"target"`
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Namespace  string `json:"namespace,omitempty"`
		Name       string `json:"name"`
	}
	type field struct {
		Path      string          `json:"path"`
		Action    Action          `json:"action"`
		Old       json.RawMessage `json:"old,omitempty"`
		New       json.RawMessage `json:"new,omitempty"`
		Sensitive bool            `json:"sensitive,omitempty"`
	}
	type change struct {
		Action  Action   `json:"action"`
		Objects []object `json:"objects"`
		Fields  []field  `json:"fields"`
	}
	changes := make([]change, len(r.Changes))
	for i, c := range r.Changes {
		changes[i].Action = c.Action
		for _, o := range c.Objects {
			changes[i].Objects = append(changes[i].Objects, object{o.Target, o.ID.APIVersion(), o.ID.Kind, o.ID.Namespace, o.ID.Name})
		}
		for _, f := range c.Fields {
			changes[i].Fields = append(changes[i].Fields, field{f.Path, f.Action, asJSON(f.Old), asJSON(f.New), f.Sensitive})
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Targets     []Target  `json:"targets"`
		Changes     []change  `json:"changes"`
		Diagnostics diag.List `json:"diagnostics"`
	}{append([]Target{}, r.Targets...), changes, append(diag.List{}, r.Diagnostics...)})
}
