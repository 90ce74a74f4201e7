package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/strake-dev/strake/plugins/provider/wire"
)

// Service returns a new instance of the provider, which answers the protocol's
// calls in this process. [Provider.Main] serves one, and tests can call one.
func (p *Provider[C]) Service() wire.Service {
	s := &service[C]{provider: p}
	s.running, s.stop = context.WithCancel(context.Background())
	if p.Configure == nil {
		s.client.Store(new(C))
	}
	return s
}

type service[C any] struct {
	provider *Provider[C]
	schemas  schemas
	client   atomic.Pointer[C] // nil until the provider is configured

	mu      sync.Mutex
	running context.Context // ends at the next StopProvider
	stop    context.CancelFunc
}

func (s *service[C]) Capabilities(context.Context, *wire.Empty) (*wire.Capabilities, error) {
	return &wire.Capabilities{
		Server:          &wire.Empty{},
		DataSources:     slices.Sorted(maps.Keys(s.provider.DataSources)),
		ListDataSources: slices.Sorted(maps.Keys(s.provider.ListDataSources)),
		Resources:       slices.Sorted(maps.Keys(s.provider.Resources)),
	}, nil
}

func (s *service[C]) Configure(ctx context.Context, r *wire.ConfigureRequest) (*wire.Response, error) {
	if len(r.Config) == 0 {
		return refusal("the configuration is empty"), nil
	}
	return s.guard(ctx, 0, func(ctx context.Context) (any, Diagnostics) {
		config, found := s.schemas.admit(ctx, s.provider.ConfigSchema, r.Config, nil)
		if found.Err() != nil || s.provider.Configure == nil {
			return nil, found
		}
		client, more := s.provider.Configure(ctx, config)
		if more.Err() == nil {
			s.client.Store(&client)
		}
		return nil, append(found, more...)
	})
}

func (s *service[C]) ReadDataSource(ctx context.Context, r *wire.ReadRequest) (*wire.Response, error) {
	source, found := s.provider.DataSources[r.Type]
	if !found {
		return s.ReadResource(ctx, r) // this is how kform reads a resource
	}
	return s.handle(ctx, operation[C]{"read", r.Type, source.Read, source.Schema, source.Timeout}, Request{Object: r.Object, Scope: r.Scope})
}

func (s *service[C]) ListDataSource(ctx context.Context, r *wire.ReadRequest) (*wire.Response, error) {
	selector, err := r.Selector.Compile()
	if err != nil {
		return refusal("the label selector is invalid: %v", err), nil
	}
	source := s.provider.ListDataSources[r.Type]
	op := operation[C]{"list", r.Type, nil, source.Schema, source.Timeout}
	if source.List != nil {
		op.handler = func(ctx context.Context, client C, request Request) (any, Diagnostics) {
			items, found := source.List(ctx, client, request)
			return map[string]any{"apiVersion": "v1", "kind": "List", "items": append([]any{}, items...)}, found
		}
	}
	return s.handle(ctx, op, Request{Object: r.Object, Scope: r.Scope, Selector: selector})
}

func (s *service[C]) ReadResource(ctx context.Context, r *wire.ReadRequest) (*wire.Response, error) {
	// Without the old object, the schema would refuse what an update is allowed to keep.
	res := s.provider.Resources[r.Type]
	op := operation[C]{"read", r.Type, res.Read, "", cmp.Or(res.Timeouts.Read, res.Timeouts.Default)}
	return s.handle(ctx, op, Request{Object: r.Object, Scope: r.Scope})
}

func (s *service[C]) CreateResource(ctx context.Context, r *wire.ChangeRequest) (*wire.Response, error) {
	res := s.provider.Resources[r.Type]
	op := operation[C]{"create", r.Type, res.Create, res.Schema, cmp.Or(res.Timeouts.Create, res.Timeouts.Default)}
	return s.handle(ctx, op, Request{Object: r.Object, Scope: r.Scope, DryRun: r.DryRun})
}

func (s *service[C]) UpdateResource(ctx context.Context, r *wire.ChangeRequest) (*wire.Response, error) {
	res := s.provider.Resources[r.Type]
	op := operation[C]{"update", r.Type, res.Update, res.Schema, cmp.Or(res.Timeouts.Update, res.Timeouts.Default)}
	return s.handle(ctx, op, Request{Object: r.Object, OldObject: r.OldObject, Scope: r.Scope, DryRun: r.DryRun})
}

func (s *service[C]) DeleteResource(ctx context.Context, r *wire.ChangeRequest) (*wire.Response, error) {
	res := s.provider.Resources[r.Type]
	op := operation[C]{"delete", r.Type, nil, "", cmp.Or(res.Timeouts.Delete, res.Timeouts.Default)}
	if res.Delete != nil {
		op.handler = func(ctx context.Context, client C, request Request) (any, Diagnostics) {
			return nil, res.Delete(ctx, client, request)
		}
	}
	return s.handle(ctx, op, Request{Object: r.Object, OldObject: r.Object, Scope: r.Scope, DryRun: r.DryRun})
}

func (s *service[C]) StopProvider(context.Context, *wire.Empty) (*wire.Response, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stop()
	s.running, s.stop = context.WithCancel(context.Background())
	return &wire.Response{}, nil
}

// An operation is one handler with the rules that it runs under.
type operation[C any] struct {
	verb, typeName string
	handler        Handler[C]
	schema         Schema
	timeout        time.Duration
}

func (s *service[C]) handle(ctx context.Context, op operation[C], request Request) (*wire.Response, error) {
	client := s.client.Load()
	switch {
	case op.handler == nil:
		return refusal("this provider cannot %s %q", op.verb, op.typeName), nil
	case client == nil:
		return refusal("this provider has not been configured"), nil
	}
	return s.guard(ctx, op.timeout, func(ctx context.Context) (any, Diagnostics) {
		var found Diagnostics
		if request.Object, found = s.schemas.admit(ctx, op.schema, request.Object, request.OldObject); found.Err() != nil {
			return nil, found
		}
		answer, more := op.handler(ctx, *client, request)
		return answer, append(found, more...)
	})
}

// guard runs an author's code, and answers in its place if it panics, runs out of time or is stopped.
func (s *service[C]) guard(caller context.Context, timeout time.Duration, work func(context.Context) (any, Diagnostics)) (*wire.Response, error) {
	ctx, cancel := context.WithCancelCause(caller)
	defer cancel(nil)
	s.mu.Lock()
	defer context.AfterFunc(s.running, func() { cancel(errors.New("the provider was stopped")) })()
	s.mu.Unlock()
	if timeout > 0 {
		var release context.CancelFunc
		ctx, release = context.WithTimeoutCause(ctx, timeout, fmt.Errorf("the provider gave up after %s", timeout))
		defer release()
	}

	done := make(chan *wire.Response, 1)
	go func() {
		defer func() {
			if value := recover(); value != nil {
				os.Stderr.Write(debug.Stack())
				done <- refusal("provider %q panicked: %v", s.provider.Name, value)
			}
		}()
		done <- respond(work(ctx))
	}()
	select {
	case response := <-done:
		if ctx.Err() == nil {
			return response, nil
		}
	case <-ctx.Done():
	}
	if err := caller.Err(); err != nil {
		return nil, err
	}
	return refusal("%v", context.Cause(ctx)), nil
}

func respond(answer any, found Diagnostics) *wire.Response {
	var object []byte
	if answer != nil && found.Err() == nil {
		var err error
		object, err = json.Marshal(answer)
		found = append(found, FromError(err)...)
	}
	return &wire.Response{Diagnostics: toWire(found), Object: object}
}

func refusal(format string, args ...any) *wire.Response {
	return respond(nil, Errorf("", format, args...))
}
