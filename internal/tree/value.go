package tree

import "strconv"

// Interface returns n as Kubernetes' unstructured objects hold it: maps, slices,
// strings, booleans, int64 and float64.
func (n *Node) Interface() any {
	switch {
	case n.IsNull():
		return nil
	case n.Kind == Bool:
		return n.IsTrue()
	case n.isNumber():
		if whole, err := strconv.ParseInt(n.Canonical(), 10, 64); err == nil {
			return whole
		}
		return n.Float()
	case n.Kind == List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.Interface()
		}
		return items
	case n.Kind == Map:
		fields := make(map[string]any, len(n.Fields))
		for _, field := range n.Fields {
			fields[field.Key] = field.Value.Interface()
		}
		return fields
	}
	return n.Value
}

// StringMap returns the text of each value of a map.
func (n *Node) StringMap() map[string]string {
	values := make(map[string]string, len(n.Pairs()))
	for _, field := range n.Pairs() {
		values[field.Key] = field.Value.Text()
	}
	return values
}
