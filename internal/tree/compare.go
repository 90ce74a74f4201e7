package tree

import "slices"

// Equal reports whether two trees would print alike.
func Equal(a, b *Node) bool {
	switch {
	case a == b:
		return true
	case a == nil || b == nil:
		return false
	case a.isNumber() && b.isNumber():
		return a.Canonical() == b.Canonical()
	case a.Kind != b.Kind:
		return false
	case a.Kind == List:
		return slices.EqualFunc(a.Items, b.Items, Equal)
	case a.Kind == Map:
		return slices.EqualFunc(a.Fields, b.Fields, func(x, y Field) bool {
			return x.Key == y.Key && Equal(x.Value, y.Value)
		})
	}
	return a.Canonical() == b.Canonical()
}

func (n *Node) isNumber() bool { return n.Kind == Int || n.Kind == Float }

// MaxCopy bounds the [Node.Weight] of what one file's aliases, or one copy by a patch or
// replacement, may add. Shared nodes cost nothing to hold, but they all have to be printed.
const MaxCopy = 64 << 20

// Weight estimates the bytes that n would take if nothing in it were shared.
// It stops counting soon after [MaxCopy].
func (n *Node) Weight() int {
	const perNode = 64
	weight := perNode + len(n.Value)
	for i := 0; i < len(n.Items) && weight <= MaxCopy; i++ {
		weight += n.Items[i].Weight()
	}
	for i := 0; i < len(n.Fields) && weight <= MaxCopy; i++ {
		weight += len(n.Fields[i].Key) + n.Fields[i].Value.Weight()
	}
	return weight
}
