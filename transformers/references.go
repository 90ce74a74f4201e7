package transformers

import (
	"context"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/fieldpath"
	"github.com/strake-dev/strake/internal/fieldspec"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// A Reference lists the fields that hold the name of one kind of resource.
type Reference = fieldspec.Reference

// References makes the fields that name a resource follow its renames. The
// fields of Kubernetes' own kinds that kustomize overlooks are always included.
type References struct {
	Known []Reference
}

// A referenceRule is one field of one kind, and the kind that it names.
type referenceRule struct {
	*fieldspec.Spec
	target     resource.Gvk
	overlooked bool
}

// Transform implements [resmap.Transformer].
func (t References) Transform(_ context.Context, m *resmap.ResMap, _ *diag.Log) error {
	renamed := indexRenamed(m)
	rules := map[resource.Gvk][]referenceRule{}
	for _, r := range m.All() {
		gvk := r.OriginalKey().Gvk
		if _, done := rules[gvk]; !done {
			rules[gvk] = t.rulesFor(gvk, renamed)
		}
	}
	return m.Update(func(r *resource.Resource) (*resource.Resource, error) {
		own := rules[r.OriginalKey().Gvk]
		if len(own) == 0 {
			return r, nil
		}
		from, err := newReferrer(r, renamed)
		if err != nil {
			return nil, err
		}
		walk := fieldpath.Walk{Edit: from.follow, Skip: from.meansSomethingElse}
		root := r.Root()
		for _, from.rule = range own {
			walk.Pos = from.rule.Pos
			edited, err := from.rule.Steps.Apply(root, &walk)
			if err == nil {
				root = edited
			} else if !from.rule.overlooked {
				return nil, err
			}
		}
		return r.WithRoot(root), nil
	})
}

func (t References) rulesFor(gvk resource.Gvk, renamed *renamedIndex) []referenceRule {
	var rules []referenceRule
	for _, reference := range t.Known {
		for i := range reference.Fields {
			if spec := &reference.Fields[i]; spec.Selects(gvk) {
				rules = append(rules, referenceRule{Spec: spec, target: reference.Target})
			}
		}
	}
	if len(renamed.kinds) == 0 {
		return rules
	}
	known := len(rules)
	for _, reference := range fieldspec.Overlooked(gvk, renamed.hasKind) {
		for i := range reference.Fields {
			spec := &reference.Fields[i]
			covers := func(rule referenceRule) bool {
				return rule.target.Kind == reference.Target.Kind && strings.TrimSuffix(rule.Path, "/name") == strings.TrimSuffix(spec.Path, "/name")
			}
			if !slices.ContainsFunc(rules[:known], covers) {
				rules = append(rules, referenceRule{spec, reference.Target, true})
			}
		}
	}
	return rules
}

// meansSomethingElse reports whether the fields beside a name show that it does not stand for the rule's kind.
func (from *referrer) meansSomethingElse(parent *tree.Node) bool {
	target := from.rule.target.Kind
	switch path := from.rule.Path; {
	case path == "spec/scaleTargetRef/name":
		kind, scalable := parent.Get("kind").Text(), []string{"Deployment", "StatefulSet", "ReplicaSet", "ReplicationController"}
		return kind != target && slices.Contains(scalable, kind) && slices.Contains(scalable, target)
	case path == "rules/resourceNames" && (target == "ConfigMap" || target == "Secret"):
		grants := func(plural string) bool {
			return slices.ContainsFunc(parent.Get("resources").Entries(), func(n *tree.Node) bool { return n.Text() == plural })
		}
		return grants("configmaps") != grants("secrets") && grants("secrets") != (target == "Secret")
	case from.rule.overlooked && strings.HasSuffix(path, "/serviceAccount"):
		return parent.Get("serviceAccountName").Text() != "" // which overrides it
	}
	return false
}

// follow updates a name, a map with a name and a namespace, or a list of either.
func (from *referrer) follow(n *tree.Node) (*tree.Node, error) {
	switch {
	case n.IsNull():
		return n, nil
	case n.IsMap():
		return from.followMap(n)
	case n.IsList():
		return n.EditChildren(func(_ string, item *tree.Node) (*tree.Node, error) {
			if item.IsList() {
				return nil, item.Expected("a name")
			}
			return from.follow(item)
		})
	}
	target, err := from.resolve(n, nil)
	if target == nil {
		return n, err
	}
	return renamedTo(n, target, "name"), nil
}

func (from *referrer) followMap(n *tree.Node) (*tree.Node, error) {
	name := n.Get("name")
	if name == nil {
		return nil, diag.Errorf(n.Pos, "this reference has no name")
	}
	if from.namesAnotherKind(n) {
		return n, nil
	}
	target, err := from.resolve(name, n)
	if target == nil {
		return n, err
	}
	n = n.With("name", renamedTo(name, target, "name"))
	staysLocal := from.rule.overlooked && n.Get("namespace") == nil // its type may have no such field
	if target.Namespace() == "" || staysLocal {
		return n, nil
	}
	return n.With("namespace", renamedTo(n.Get("namespace"), target, "namespace")), nil
}

// namesAnotherKind keeps a User or a Group from being taken for the ServiceAccount of the same name.
func (from *referrer) namesAnotherKind(reference *tree.Node) bool {
	kind := reference.Get("kind").Text()
	return from.rule.overlooked && kind != "" && kind != from.rule.target.Kind ||
		from.rule.target.Kind == "ServiceAccount" && (kind == "User" || kind == "Group")
}

// renamedTo returns a field of target's metadata, or old if that says the same.
func renamedTo(old *tree.Node, target *resource.Resource, field string) *tree.Node {
	value := target.Root().At("metadata", field)
	if old.Text() == value.Text() {
		return old
	}
	return value.As(tree.String)
}
