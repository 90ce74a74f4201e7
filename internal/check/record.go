package check

import (
	"cmp"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resource"
)

// record adds the judge's findings to the report, each at its place and with its weight.
func (p *plan) record(response *Response) {
	p.report.Checked += len(p.jobs) - len(response.NoSchema)
	for _, i := range response.NoSchema {
		p.lacksSchema(p.jobs[i].object)
	}
	for _, found := range response.Findings {
		j := &p.jobs[found.Object]
		d := p.diagnose(j, found)
		text := d.Error()
		f := p.findings[text]
		if f == nil {
			f = &finding{Diagnostic: d}
			p.findings[text] = f
			p.add(j.object, d)
		}
		if j.target.name != "" {
			f.firstTarget, f.targets = cmp.Or(f.firstTarget, j.target.name), f.targets+1
		}
	}
}

func (p *plan) diagnose(j *job, f Finding) *diag.Diagnostic {
	at := j.object.Root().Locate(f.Field)
	d := f.Diagnostic()
	d.Pos, d.Resource, d.Sensitive = at.Pos(), j.object.String(), d.Sensitive || j.object.IsSecret()
	if f.Reason == UnknownField {
		d.Pos = at.KeyPos
	}
	if unquoted := tree.Resolve(at.Node.Text()); f.Reason == StrayString && unquoted != tree.String && unquoted != tree.Null {
		d.Hint = "remove the quotes"
	}
	if !d.Pos.IsValid() {
		d.Pos = j.object.Pos()
	}
	if d.Severity == diag.Error && p.options.Mode != Strict {
		if excuse, ok := j.excuse(f, at); ok {
			d.Severity = diag.Warning
			if excuse != "" {
				d.Hint, d.Notes = "", append(d.Notes, excuse)
			}
		}
	}
	return d
}

func (p *plan) lacksSchema(r *resource.Resource) {
	if p.options.Mode != Strict && !p.options.RequireSchemas {
		return
	}
	if p.report.NoSchema == nil {
		p.report.NoSchema = map[resource.Gvk]int{}
	}
	p.report.NoSchema[r.Gvk()]++
	if p.options.RequireSchemas {
		p.add(r, r.Errorf("kind", "no schema is known for %s %s", r.APIVersion(), r.Kind()).
			WithHint("give its CRD with --crds or --cluster, or a catalogue with --schemas"))
	}
}

func (p *plan) add(about *resource.Resource, d *diag.Diagnostic) {
	if p.report.About == nil {
		p.report.About = map[*diag.Diagnostic]*resource.Resource{}
	}
	p.report.Diagnostics, p.report.About[d] = append(p.report.Diagnostics, d), about
}
