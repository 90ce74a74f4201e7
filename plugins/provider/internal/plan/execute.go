package plan

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/plugins/provider/wire"
	"github.com/strake-dev/strake/resource"
)

const (
	configField     = "spec.config"
	concurrentReads = 8
)

// A run is one execution of a plan.
type run struct {
	*Plan
	service  wire.Service
	offers   *wire.Capabilities
	dryRun   bool
	findings diag.List
}

// Execute adds the provider's answers to the list's items, and its warnings to
// the list's results. Pass its error to [Plan.Explain].
//
// Nothing is changed until every read has succeeded, and then in the order written.
func (p *Plan) Execute(ctx context.Context, service wire.Service) error {
	// No file can write the list's own annotations, so nothing else may decide this.
	r := &run{Plan: p, service: service, dryRun: p.list.Annotations[krm.AllowChangesAnnotation] != "true"}
	defer r.addResults()
	if err := r.prepare(ctx); err != nil {
		return err
	}
	err := parallel.Workers(concurrentReads, len(p.reads), func(i int) error { return r.fetch(ctx, p.reads[i]) })
	if err := errors.Join(r.report(p.reads...), err); err != nil {
		return err
	}
	items := newItems(p)
	if err := items.add(p.reads...); err != nil {
		return err
	}
	for _, s := range p.changes {
		err := r.manage(ctx, s)
		if err := errors.Join(r.report(s), err); err != nil {
			return err
		}
		if err := items.add(s); err != nil {
			return err
		}
	}
	p.list.Items = items.all
	return nil
}

// prepare checks that the provider has each type that the plan names, and configures it.
func (r *run) prepare(ctx context.Context) (err error) {
	whole := &step{field: "spec"}
	if r.offers, err = call(ctx, r, whole, r.service.Capabilities, &wire.Empty{}); err != nil {
		return err
	}
	if r.note(whole, whole.field, r.offers.Diagnostics) {
		for _, s := range slices.Concat(r.reads, r.changes) {
			whole.findings = append(whole.findings, r.checkType(s)...)
		}
	}
	if err := r.report(whole); err != nil {
		return err
	}

	config, err := r.encode(configField, r.settings)
	if err != nil {
		return err
	}
	setup := &step{field: configField}
	response, err := call(ctx, r, setup, r.service.Configure, &wire.ConfigureRequest{Config: config})
	if err != nil {
		return err
	}
	r.note(setup, configField, response.Diagnostics)
	for _, d := range setup.findings {
		d.Sensitive = true // configuration holds credentials
	}
	return r.report(setup)
}

func (r *run) checkType(s *step) diag.List {
	known := r.offers.Resources
	switch s.verb {
	case read:
		known = slices.Concat(r.offers.DataSources, known)
	case list:
		known = r.offers.ListDataSources
	}
	if slices.Contains(known, s.Type) {
		return nil
	}
	d := r.Errorf(s.field+".type", "provider %q cannot %s %q", r.Name, s.verb, s.Type)
	if known = slices.Compact(slices.Sorted(slices.Values(known))); len(known) > 0 {
		d = d.WithHint("it can %s %s", s.verb, strings.Join(known, ", ")).Suggesting(s.Type, known)
	}
	return diag.List{d}
}

// fetch carries out a read or a list.
func (r *run) fetch(ctx context.Context, s *step) error {
	object, err := r.encode(s.objectField(), s.Object)
	if err != nil {
		return err
	}
	method := r.service.ReadResource
	if s.verb == list {
		method = r.service.ListDataSource
	} else if slices.Contains(r.offers.DataSources, s.Type) {
		method = r.service.ReadDataSource
	}
	response, err := call(ctx, r, s, method, &wire.ReadRequest{Type: s.Type, Scope: s.scope, Object: object, Selector: s.LabelSelector})
	if err != nil || !r.note(s, s.objectField(), response.Diagnostics) {
		return err
	}
	return s.accept(response.Object)
}

// manage creates, updates or deletes, according to what exists.
func (r *run) manage(ctx context.Context, s *step) error {
	object, err := r.encode(s.objectField(), s.Object)
	if err != nil {
		return err
	}
	current, err := r.readManaged(ctx, s, object)
	if err != nil {
		return err
	}
	request := &wire.ChangeRequest{Type: s.Type, Scope: s.scope, DryRun: r.dryRun, Object: object}
	method, done := r.service.CreateResource, "created"
	var old *resource.Resource
	switch {
	case onlyFailsWith(current, wire.NotFound):
		if s.absent {
			return nil
		}
	case !r.note(s, s.objectField(), current.Diagnostics):
		return nil
	default:
		if old, err = s.parseObject(current.Object); err != nil {
			return err
		}
		r.secrets.addObject(old.Root())
		if s.absent {
			method, done, request.Object = r.service.DeleteResource, "deleted", current.Object
		} else {
			method, done, request.OldObject = r.service.UpdateResource, "updated", current.Object
		}
	}

	response, err := call(ctx, r, s, method, request)
	if err != nil || !r.note(s, s.objectField(), response.Diagnostics) {
		return err
	}
	if s.absent {
		r.announce(s, old, done)
		return nil
	}
	if err := s.accept(response.Object); err != nil {
		return err
	}
	if old == nil || !tree.Equal(withoutServerFields(old).Root(), withoutServerFields(s.answers[0]).Root()) {
		r.announce(s, s.answers[0], done)
	}
	return nil
}

func (r *run) readManaged(ctx context.Context, s *step, object []byte) (*wire.Response, error) {
	request := &wire.ReadRequest{Type: s.Type, Scope: s.scope, Object: object}
	response, err := call(ctx, r, s, r.service.ReadResource, request)
	// kform reads a resource through the data source of its name, so a provider may have no other way.
	if err == nil && onlyFailsWith(response, "readContext not initialized") && slices.Contains(r.offers.DataSources, s.Type) {
		return call(ctx, r, s, r.service.ReadDataSource, request)
	}
	return response, err
}

// announce tells the user of a change, or of what a dry run held back.
func (r *run) announce(s *step, object *resource.Resource, done string) {
	d := r.Errorf(s.field, "%s was %s", object, done)
	if r.dryRun {
		d = r.Errorf(s.field, "dry run: %s would be %s", object, done).WithHint("strake makes the change if you pass --allow-changes")
	}
	d.Severity = diag.Info
	s.findings = append(s.findings, d)
}

func (r *run) encode(field string, n *resource.Node) ([]byte, error) {
	text, err := yamlio.AppendJSON(nil, n)
	return text, r.list.Config.Explain(diag.Amend(err, func(d *diag.Diagnostic) { d.Field = tree.JoinPath(field, d.Field) }))
}

func (s *step) objectField() string { return s.field + ".object" }
