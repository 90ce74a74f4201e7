package transformers

import (
	"context"
	"slices"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/fieldspec"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// Subjects says which subjects of a role binding move with it to a new namespace.
// Those that name a ServiceAccount of the build follow it in any case.
type Subjects string

// The choices of subjects. The empty one means [DefaultSubjects].
const (
	DefaultSubjects    Subjects = "defaultOnly" // those named default
	AllServiceAccounts Subjects = "allServiceAccounts"
	NoSubjects         Subjects = "none"
)

// Namespace moves resources to a namespace. A kind that is not known counts as namespaced.
type Namespace struct {
	Name      *resource.Node
	Fields    Fields // beyond metadata.namespace
	UnsetOnly bool
	Subjects  Subjects
}

// Transform implements [resmap.Transformer].
func (n Namespace) Transform(_ context.Context, m *resmap.ResMap, _ *diag.Log) error {
	if n.Name.Text() == "" {
		return nil
	}
	err := m.Update(func(r *resource.Resource) (*resource.Resource, error) {
		if r.Meta().FromHelm {
			return r, nil
		}
		return n.move(r.Remembered())
	})
	if err != nil {
		return err
	}
	return diag.Amend(m.CheckUnique(), func(d *diag.Diagnostic) {
		d.WithNote("the namespace at %s makes them the same", n.Name.Pos).WithHint("give them different names")
	})
}

func (n Namespace) move(r *resource.Resource) (_ *resource.Resource, err error) {
	root := r.Root()
	if !r.ClusterScoped() {
		metadata, err := n.setIn(root.Get("metadata"))
		if err != nil {
			return nil, tree.InField("metadata", err)
		}
		root = root.With("metadata", metadata)
	}
	isBinding := r.Kind() == "RoleBinding" || r.Kind() == "ClusterRoleBinding"
	if subjects := root.Get("subjects"); isBinding && n.Subjects != NoSubjects && !subjects.IsNull() {
		if subjects, err = n.moveSubjects(subjects); err != nil {
			return nil, tree.InField("subjects", err)
		}
		root = root.With("subjects", subjects)
	}

	handled := func(spec fieldspec.Spec) bool {
		return spec.Path == "metadata/namespace" || spec.Path == "metadata/name" && r.APIVersion() != "v1" ||
			spec.Path == "subjects/namespace" && isBinding && spec.Kind != ""
	}
	fields := n.Fields
	if slices.ContainsFunc(fields, func(spec fieldspec.Spec) bool { return spec.Selects(r.Gvk()) && handled(spec) }) {
		fields = slices.DeleteFunc(slices.Clone(fields), handled)
	}
	return withRoot(r)(fields.Apply(root, r.Gvk(), n.Name.Pos, n.set))
}

func (n Namespace) moveSubjects(subjects *tree.Node) (*tree.Node, error) {
	if !subjects.IsList() {
		return nil, subjects.Expected("a list")
	}
	key, wanted := "name", "default"
	if n.Subjects == AllServiceAccounts {
		key, wanted = "kind", "ServiceAccount"
	}
	return subjects.EditChildren(func(_ string, subject *tree.Node) (*tree.Node, error) {
		if !subject.IsMap() && !subject.IsNull() {
			return nil, subject.Expected("a map with a kind and a name")
		}
		if subject.Get(key).Text() != wanted {
			return subject, nil
		}
		return n.setIn(subject)
	})
}

func (n Namespace) setIn(parent *tree.Node) (*tree.Node, error) {
	value, err := n.set(parent.Get("namespace"))
	if err != nil {
		return nil, tree.InField("namespace", err)
	}
	return parent.With("namespace", value), nil
}

func (n Namespace) set(old *tree.Node) (*tree.Node, error) {
	if n.UnsetOnly && old.Text() != "" {
		return old, nil
	}
	return n.Name, checkScalar(old)
}
