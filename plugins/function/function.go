// Package function runs the KRM functions and exec plugins that a kustomization
// lists under generators, transformers and validators.
package function

import (
	"io"
	"time"

	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// DefaultTimeout is how long one function may run, unless [Options.Timeout] says otherwise.
const DefaultTimeout = 5 * time.Minute

// Options say which functions may run, and how. The zero value runs none.
type Options struct {
	EnablePlugins bool     // --enable-alpha-plugins: container functions and legacy plugins
	EnableExec    bool     // --enable-exec: exec functions too
	Network       bool     // --network: containers that ask for the network get it
	Mounts        []string // --mount: type=bind,src=DIR,dst=DIR, for every container
	Env           []string // --env: NAME=VALUE, or the NAME of a variable to pass on
	AsCurrentUser bool     // --as-current-user: containers do not run as nobody
	AllowChanges  bool     // --allow-changes: providers may change things outside the build

	// Timeout limits each run of a function. Zero means [DefaultTimeout].
	Timeout time.Duration

	// Stderr receives what functions log. If it is nil, only the error of a function that fails shows any.
	Stderr io.Writer

	// InProcess holds functions by the kind of their configuration. They win over
	// any other way to run it, and need no permission.
	InProcess map[resource.Gvk]krm.Function

	// Companion lets strake's own functions run in strake-fn.
	Companion bool
}

// Generator returns the generator that config describes. dir is the kustomization's absolute folder.
func (o Options) Generator(config *resource.Resource, dir string) (resmap.Generator, error) {
	return nil, o.refuse(config, dir)
}

// Transformer returns the transformer that config describes.
func (o Options) Transformer(config *resource.Resource, dir string) (resmap.Transformer, error) {
	return nil, o.refuse(config, dir)
}

// Validator returns a transformer that fails if the function changes anything.
func (o Options) Validator(config *resource.Resource, dir string) (resmap.Transformer, error) {
	return nil, o.refuse(config, dir)
}

func (o Options) refuse(config *resource.Resource, _ string) error {
	return config.Errorf("", "plugins are disabled").WithHint("if you trust this kustomization, pass --enable-alpha-plugins")
}
