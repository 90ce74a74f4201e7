// Package provider is the SDK for providers: programs that bring data from
// outside into a build, and that can manage things outside it.
//
// Fill in a [Provider], and call [Provider.Main] from main. The program then runs
// under strake's Provider function, under kform, and by itself as a KRM function.
// examples/provider shows every part.
//
// Handlers may be called concurrently. Each must respect its context, and one
// that changes things must respect [Request.DryRun].
package provider

import (
	"context"
	"encoding/json"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/strake-dev/strake/plugins/provider/wire"
)

// A Provider declares what a provider offers. C is what its Configure hook makes
// and its handlers use, usually a client. The keys of the maps are type names.
type Provider[C any] struct {
	Name    string
	Version string

	// ConfigSchema checks the configuration, and fills in its defaults, before Configure sees it.
	ConfigSchema Schema
	Configure    func(ctx context.Context, config Object) (C, Diagnostics)

	Resources       map[string]Resource[C]
	DataSources     map[string]DataSource[C]
	ListDataSources map[string]ListDataSource[C]
}

// A Handler answers a request with an object: any value that encoding/json
// writes with a kind and a metadata.name.
type Handler[C any] func(ctx context.Context, client C, request Request) (any, Diagnostics)

// A Resource is a type of thing that a provider manages.
type Resource[C any] struct {
	// Schema checks an object, and fills in its defaults, before Create or Update
	// sees it. On update, an invalid value that has not changed is only a warning.
	Schema Schema

	// Read returns [NotFound] for an object that does not exist. Its answer decides
	// which of the others is called, and is the old object of Update and Delete.
	Read           Handler[C]
	Create, Update Handler[C]
	Delete         func(ctx context.Context, client C, request Request) Diagnostics

	Timeouts Timeouts
}

// Timeouts limit a resource's handlers. Where one is zero Default applies, and
// where that is zero too, only the host's own limit.
type Timeouts struct {
	Create, Read, Update, Delete, Default time.Duration
}

// A DataSource is a type of thing that a provider looks up.
type DataSource[C any] struct {
	Schema  Schema // of the request's object
	Read    Handler[C]
	Timeout time.Duration
}

// A ListDataSource is a type of thing that a provider lists.
type ListDataSource[C any] struct {
	Schema  Schema // of the request's object
	List    func(ctx context.Context, client C, request Request) ([]any, Diagnostics)
	Timeout time.Duration
}

// A Request is what a handler is asked to do.
type Request struct {
	Object    Object
	OldObject Object // for an update or a delete: what exists now
	Scope     Scope

	// DryRun asks for the answer that the change would give, without the change.
	DryRun bool

	// Selector narrows a list. A handler may ignore it, since strake applies it again.
	Selector labels.Selector
}

// Scope says whether an object lives in a namespace.
type Scope = wire.Scope

// The scopes.
const (
	UnsetScope     = wire.UnsetScope
	NamespaceScope = wire.NamespaceScope
	ClusterScope   = wire.ClusterScope
)

// An Object is JSON. A handler may return one as it is.
type Object []byte

// Decode fills target as [json.Unmarshal] does.
func (o Object) Decode(target any) Diagnostics { return FromError(json.Unmarshal(o, target)) }

// MarshalJSON returns o.
func (o Object) MarshalJSON() ([]byte, error) { return json.RawMessage(o).MarshalJSON() }
