package compose

import (
	"cmp"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resource"
)

// withStatus returns a composite as it was written, with the status that its functions set.
func (c *composer) withStatus(l *lineage, done outcome) (*resource.Resource, error) {
	pos := l.object.Pos()
	desired, err := c.catalog.integers.fromStruct(done.desired.GetComposite().GetResource().GetFields()["status"].GetStructValue(), pos)
	if err != nil {
		return nil, l.adopt(diag.From(tree.InField("status", err))[0])
	}
	status := l.object.Root().Get("status").Overlay(desired)
	if len(done.conditions) > 0 {
		status = status.With("conditions", withConditions(status.Get("conditions"), done.conditions, pos))
	}
	if status.IsEmpty() {
		return l.object, nil
	}
	return l.object.WithRoot(l.object.Root().With("status", status)), nil
}

// withConditions returns the list with each condition in place of the one of its type.
func withConditions(list *tree.Node, conditions []*fnv1.Condition, pos diag.Pos) *tree.Node {
	const fixedTime = "2024-01-01T00:00:00Z" // the clock would make each build differ
	statuses := map[fnv1.Status]string{fnv1.Status_STATUS_CONDITION_TRUE: "True", fnv1.Status_STATUS_CONDITION_FALSE: "False"}
	entries := slices.Clone(list.Entries())
	for _, condition := range conditions {
		entry := tree.NewMap(pos)
		for key, text := range map[string]string{
			"type": condition.GetType(), "status": cmp.Or(statuses[condition.GetStatus()], "Unknown"),
			"reason": condition.GetReason(), "message": condition.GetMessage(), "lastTransitionTime": fixedTime,
		} {
			if text != "" || key != "message" {
				entry = entry.With(key, tree.NewString(text, pos))
			}
		}
		entries = slices.DeleteFunc(entries, func(old *tree.Node) bool { return old.Get("type").Text() == condition.GetType() })
		entries = append(entries, entry)
	}
	return tree.NewList(pos, entries...)
}
