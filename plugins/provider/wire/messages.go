// Package wire speaks kform's provider protocol, version 1, from both ends.
//
// A host starts a provider with [Environment], reads a [Handshake] from its
// first line of output, and calls it through a [Client]. A provider calls [Serve].
//
// Messages are plain structs whose wire tags are their protobuf field numbers.
// Calls whose messages agree field for field share one type. Objects and
// configuration travel as JSON.
package wire

import "context"

// A Service answers the nine calls. It reports its failures as diagnostics:
// an error means that the call itself did not get through.
type Service interface {
	Capabilities(context.Context, *Empty) (*Capabilities, error)
	Configure(context.Context, *ConfigureRequest) (*Response, error)
	ReadDataSource(context.Context, *ReadRequest) (*Response, error)
	ListDataSource(context.Context, *ReadRequest) (*Response, error)
	ReadResource(context.Context, *ReadRequest) (*Response, error)
	CreateResource(context.Context, *ChangeRequest) (*Response, error)
	UpdateResource(context.Context, *ChangeRequest) (*Response, error)
	DeleteResource(context.Context, *ChangeRequest) (*Response, error)

	// StopProvider cancels the calls that are running. The provider goes on serving.
	StopProvider(context.Context, *Empty) (*Response, error)
}

// Empty is a message without fields.
type Empty struct{}

// Capabilities names the types that a provider has.
type Capabilities struct {
	Diagnostics     []Diagnostic `wire:"1"`
	Server          *Empty       `wire:"2"`
	DataSources     []string     `wire:"3"`
	ListDataSources []string     `wire:"4"`
	Resources       []string     `wire:"5"`
}

// A ConfigureRequest comes before any request for an object.
type ConfigureRequest struct {
	Config []byte `wire:"1"`
}

// A ReadRequest asks for one object, or for a list.
type ReadRequest struct {
	Type     string         `wire:"1"`
	Scope    Scope          `wire:"2"`
	Object   []byte         `wire:"3"`
	Selector *LabelSelector `wire:"4"` // only for a list
}

// A ChangeRequest creates, updates or deletes an object.
type ChangeRequest struct {
	Type      string `wire:"1"`
	Scope     Scope  `wire:"2"`
	DryRun    bool   `wire:"3"`
	Object    []byte `wire:"4"`
	OldObject []byte `wire:"5"` // only for an update
}

// A Response answers every call but Capabilities.
type Response struct {
	Diagnostics []Diagnostic `wire:"1"`
	Object      []byte       `wire:"2"`
}

// Scope says whether an object lives in a namespace.
type Scope int32

// The scopes. kform itself never sets one.
const (
	UnsetScope Scope = iota
	NamespaceScope
	ClusterScope
)

// A LabelSelector is Kubernetes' selector of the same name.
type LabelSelector struct {
	MatchLabels      map[string]string `wire:"1" json:"matchLabels"`
	MatchExpressions []Requirement     `wire:"2" json:"matchExpressions"`
}

// A Requirement is one expression of a [LabelSelector].
type Requirement struct {
	Key      string   `wire:"1" json:"key"`
	Operator string   `wire:"2" json:"operator"`
	Values   []string `wire:"3" json:"values"`
}

// Severity says whether a diagnostic fails its call.
type Severity int32

// The severities.
const (
	UnsetSeverity Severity = iota
	Error
	Warning
)

// A Diagnostic is one error or warning.
type Diagnostic struct {
	Severity Severity `wire:"1"`
	Detail   string   `wire:"2"`
	Context  string   `wire:"3"`
}

// What a diagnostic's text can tell a host.
const (
	// NotFound is in the detail of a read's error if the object does not exist.
	// The protocol has no other way to say so.
	NotFound = "not found"

	// FieldPrefix starts a context that is the path of a field in the request's
	// object or configuration, and HintPrefix the advice at the end of a detail.
	// kform shows both as they are.
	FieldPrefix = "field "
	HintPrefix  = "\nhint: "
)
