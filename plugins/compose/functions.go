package compose

import (
	"cmp"
	"context"
	"sync"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resource"
)

// renderPrefix starts the annotations that tell `crossplane render` how to run a Function.
const renderPrefix = "render.crossplane.io/"

const defaultDevelopmentTarget = "localhost:9443"

// functions are the composition functions of one run. Each starts at most once.
type functions struct {
	settings
	objects               map[string]*resource.Resource
	dir                   string
	denyExec, denyNetwork bool
	log                   *diag.Log

	byName  memo[string, *function]
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
}

func newFunctions(ctx context.Context, c *composer, list *krm.List) *functions {
	ctx, cancel := context.WithCancel(ctx)
	return &functions{
		settings: c.settings, objects: c.catalog.functions, dir: list.Dir, log: c.log, ctx: ctx, cancel: cancel,
		denyExec:    list.Annotations[krm.DenyExecAnnotation] == "true",
		denyNetwork: list.Annotations[krm.DenyNetworkAnnotation] == "true",
	}
}

// stop ends every function, and returns once nothing is left of them.
func (fs *functions) stop() {
	fs.cancel()
	fs.running.Wait()
}

// get returns a function, which need not have started, or nil if there is none of that name.
func (fs *functions) get(name string) (*function, error) {
	return fs.byName.get(name, func(name string) (*function, error) {
		f := &function{name: name, set: fs, object: fs.objects[name]}
		var err error
		if i, overridden := fs.overrides[name]; overridden {
			f.object, f.field = fs.config, overrideField(i)
			f.runtime, err = fs.overridden(f, fs.Functions[i])
		} else if f.object != nil {
			f.runtime, err = fs.annotated(f)
		} else {
			return nil, nil
		}
		return f, err
	})
}

func (fs *functions) overridden(f *function, o override) (runtime, error) {
	switch {
	case o.Endpoint != "":
		return fs.endpoint(f, o.Endpoint)
	case o.Image != "":
		return fs.container(o.Image, fs.objects[f.name])
	case fs.denyExec:
		return nil, f.errorf("is a program, and running programs is disabled").WithHint("if you trust this kustomization, pass --enable-exec")
	}
	return executable{o.Command, o.Env, fs.dir}, nil
}

func (fs *functions) annotated(f *function) (runtime, error) {
	annotation := func(key string) string { return f.object.Annotation(renderPrefix + key) }
	switch kind := annotation("runtime"); kind {
	case "Development":
		return fs.endpoint(f, cmp.Or(annotation("runtime-development-target"), defaultDevelopmentTarget))
	case "Docker", "":
		image := cmp.Or(annotation("runtime-docker-image"), f.object.Root().At("spec", "package").Text())
		if image == "" {
			return nil, f.object.Errorf("spec.package", "this field is required")
		}
		return fs.container(image, f.object)
	default:
		return nil, f.object.Errorf(annotationField("runtime"), "unknown runtime %q", kind).WithHint("use Docker or Development")
	}
}

// endpoint needs a grant, since the build's Secrets can be sent there. Either will do: a program could connect too.
func (fs *functions) endpoint(f *function, target string) (runtime, error) {
	if fs.denyExec && fs.denyNetwork {
		return nil, f.errorf("is served at %s, and connections are disabled", target).WithHint("if you trust this kustomization, pass --network")
	}
	return endpoint(target), nil
}

func annotationField(key string) string {
	return tree.JoinPath("metadata.annotations", tree.PathKey(renderPrefix+key))
}

// A memo makes the value for each key once, however many goroutines ask. The zero memo is ready.
type memo[K comparable, V any] struct{ makers sync.Map }

func (m *memo[K, V]) get(key K, create func(K) (V, error)) (V, error) {
	maker, _ := m.makers.LoadOrStore(key, sync.OnceValues(func() (V, error) { return create(key) }))
	return maker.(func() (V, error))()
}
