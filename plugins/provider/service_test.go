package provider_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/strake-dev/strake/plugins/provider"
	"github.com/strake-dev/strake/plugins/provider/wire"
)

const sizeSchema = `
type: object
properties:
  size: {type: integer, maximum: 10}
  tier: {type: string, default: small}
  id: {type: integer}
`

// shown returns a response as one line.
func shown(response *wire.Response, err error) string {
	if err != nil {
		return "failed: " + err.Error()
	}
	var parts []string
	for _, d := range response.Diagnostics {
		parts = append(parts, fmt.Sprintf("%s[%s] %s", []string{"", "error", "warning"}[d.Severity], d.Context, d.Detail))
	}
	return strings.TrimSpace(strings.Join(append(parts, string(response.Object)), " "))
}

func expect(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if absent, negated := strings.CutPrefix(want, "!"); strings.Contains(got, absent) == negated {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}

func echo(_ context.Context, _ string, r provider.Request) (any, provider.Diagnostics) {
	return map[string]any{"new": r.Object, "old": r.OldObject, "scope": r.Scope, "dryRun": r.DryRun}, nil
}

func serviceOf(resource provider.Resource[string]) wire.Service {
	return (&provider.Provider[string]{Name: "test", Resources: map[string]provider.Resource[string]{"disk": resource}}).Service()
}

func TestConfigurationIsValidatedBeforeTheHook(t *testing.T) {
	var seen []string
	service := (&provider.Provider[string]{
		ConfigSchema: sizeSchema,
		Configure: func(_ context.Context, config provider.Object) (string, provider.Diagnostics) {
			seen = append(seen, string(config))
			return "client", provider.Warnf("size", "that is small")
		},
		DataSources: map[string]provider.DataSource[string]{"who": {
			Read: func(_ context.Context, client string, _ provider.Request) (any, provider.Diagnostics) {
				return client, nil
			},
		}},
	}).Service()
	configure := func(config string) string {
		return shown(service.Configure(t.Context(), &wire.ConfigureRequest{Config: []byte(config)}))
	}
	read := func() string { return shown(service.ReadDataSource(t.Context(), &wire.ReadRequest{Type: "who"})) }

	expect(t, configure(`{"size":11}`), "error[field size]")
	expect(t, configure(`{"sise":1}`), "error[field sise]", "hint: did you mean `size`?")
	expect(t, configure(`[]`), "expected a JSON object")
	expect(t, configure(``), "the configuration is empty")
	expect(t, read(), "has not been configured")
	expect(t, configure(`{"size":1,"id":9007199254740993}`), "warning[field size] that is small")
	expect(t, read(), `"client"`)
	if want := `{"id":9007199254740993,"size":1,"tier":"small"}`; len(seen) != 1 || seen[0] != want {
		t.Errorf("the hook saw %q, want only %s", seen, want)
	}
}

func TestObjectsAreValidatedWithRatcheting(t *testing.T) {
	service := serviceOf(provider.Resource[string]{Schema: sizeSchema, Read: echo, Create: echo, Update: echo})
	change := func(object, old string) *wire.ChangeRequest {
		return &wire.ChangeRequest{Type: "disk", Scope: wire.ClusterScope, DryRun: true, Object: []byte(object), OldObject: []byte(old)}
	}
	ctx := t.Context()
	expect(t, shown(service.CreateResource(ctx, change(`{"size":1}`, ""))), `{"dryRun":true,"new":{"size":1,"tier":"small"},"old":null,"scope":2}`)
	expect(t, shown(service.CreateResource(ctx, change(`{"size":20}`, `{"size":20}`))), "error[field size]", "!dryRun")
	expect(t, shown(service.UpdateResource(ctx, change(`{"size":21}`, `{"size":20}`))), "error[field size]", "!dryRun")
	expect(t, shown(service.UpdateResource(ctx, change(`{"size":20,"tier":"big"}`, `{"size":20}`))),
		"warning[field size]", `"new":{"size":20,"tier":"big"},"old":{"size":20}`, "!error")

	// kform reads a resource as a data source, and what it sends may be invalid but allowed.
	expect(t, shown(service.ReadDataSource(ctx, &wire.ReadRequest{Type: "disk", Object: []byte(`{"size":20}`)})), `"new":{"size":20}`, "!error")
	expect(t, shown(service.DeleteResource(ctx, change(`{}`, ""))), `cannot delete "disk"`)
	expect(t, shown(service.ListDataSource(ctx, &wire.ReadRequest{Type: "disk"})), `cannot list "disk"`)
}

func TestInvalidSchemaIsAnError(t *testing.T) {
	service := serviceOf(provider.Resource[string]{Schema: "{type: object, propertys: {}}", Create: echo})
	response, err := service.CreateResource(t.Context(), &wire.ChangeRequest{Type: "disk", Object: []byte("{}")})
	expect(t, shown(response, err), "own schema is invalid", "propertys")
}

func TestHandlersThatMisbehave(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	for name, test := range map[string]struct {
		read     func() (any, provider.Diagnostics)
		timeouts provider.Timeouts
		want     string
	}{
		"panic":           {read: func() (any, provider.Diagnostics) { panic("oops") }, want: `provider "test" panicked: oops`},
		"not JSON":        {read: func() (any, provider.Diagnostics) { return release, nil }, want: "unsupported type"},
		"own timeout":     {timeouts: provider.Timeouts{Read: time.Millisecond, Default: time.Hour}, want: "gave up after 1ms"},
		"default timeout": {timeouts: provider.Timeouts{Create: time.Hour, Default: 2 * time.Millisecond}, want: "gave up after 2ms"},
		"absent":          {read: func() (any, provider.Diagnostics) { return nil, provider.NotFound("disk") }, want: "disk not found"},
		"not absent": {
			read: func() (any, provider.Diagnostics) { return nil, provider.FromError(errors.New("executable not found")) },
			want: "executable missing",
		},
	} {
		t.Run(name, func(t *testing.T) {
			service := serviceOf(provider.Resource[string]{
				Timeouts: test.timeouts,
				Read: func(context.Context, string, provider.Request) (any, provider.Diagnostics) {
					if test.read != nil {
						return test.read()
					}
					<-release
					return nil, nil
				},
			})
			expect(t, shown(service.ReadResource(t.Context(), &wire.ReadRequest{Type: "disk"})), "error[]", test.want)
		})
	}
}

func TestStopProviderCancelsOnlyRunningCalls(t *testing.T) {
	started := make(chan struct{})
	service := serviceOf(provider.Resource[string]{
		Read: echo,
		Create: func(ctx context.Context, _ string, _ provider.Request) (any, provider.Diagnostics) {
			close(started)
			<-ctx.Done()
			return nil, nil
		},
	})
	go func() {
		<-started
		_, _ = service.StopProvider(t.Context(), &wire.Empty{})
	}()
	expect(t, shown(service.CreateResource(t.Context(), &wire.ChangeRequest{Type: "disk"})), "the provider was stopped")
	expect(t, shown(service.ReadResource(t.Context(), &wire.ReadRequest{Type: "disk"})), `"dryRun":false`, "!error")
}
