package compose

import (
	"math"
	"strconv"
	"sync"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resource"
)

// toStruct returns the map n as the protocol carries it, where each number is a double.
func toStruct(n *tree.Node) *structpb.Struct {
	fields := make(map[string]*structpb.Value, len(n.Pairs()))
	for _, field := range n.Pairs() {
		fields[field.Key] = toValue(field.Value)
	}
	return &structpb.Struct{Fields: fields}
}

func toValue(n *tree.Node) *structpb.Value {
	if n == nil {
		return structpb.NewNullValue()
	}
	switch n.Kind {
	case tree.Null:
		return structpb.NewNullValue()
	case tree.Bool:
		return structpb.NewBoolValue(n.IsTrue())
	case tree.Int, tree.Float:
		return structpb.NewNumberValue(n.Float())
	case tree.List:
		items := make([]*structpb.Value, len(n.Items))
		for i, item := range n.Items {
			items[i] = toValue(item)
		}
		return structpb.NewListValue(&structpb.ListValue{Values: items})
	case tree.Map:
		return structpb.NewStructValue(toStruct(n))
	default:
		return structpb.NewStringValue(n.Value)
	}
}

// integers turns the protocol's doubles back into the integers that they were.
type integers struct {
	// rounded holds the build's integers that no double holds exactly, by the double that
	// stands for each. Few builds ever see so large a number, so it is made on demand.
	rounded func() map[float64]*tree.Node
}

// exactBelow is the size under which each integer has a double of its own.
const exactBelow = 1 << 53

func newIntegers(objects []*resource.Resource) *integers {
	return &integers{sync.OnceValue(func() map[float64]*tree.Node {
		rounded := map[float64]*tree.Node{}
		for _, r := range objects {
			r.Root().MapScalars(func(n *tree.Node) *tree.Node {
				if n.Kind == tree.Int && wholeText(n.Float()) != n.Canonical() {
					rounded[n.Float()] = n
				}
				return n
			})
		}
		return rounded
	})}
}

func wholeText(number float64) string { return strconv.FormatFloat(number, 'f', 0, 64) }

// fromStruct returns an object that a function sent, all of it set at pos.
func (in *integers) fromStruct(s *structpb.Struct, pos diag.Pos) (*tree.Node, error) {
	fields := make([]tree.Field, 0, len(s.GetFields()))
	for key := range s.GetFields() {
		fields = append(fields, tree.Field{Key: key, Pos: pos})
	}
	object := tree.NewMap(pos, fields...)
	for i, field := range object.Fields {
		value, err := in.fromValue(s.GetFields()[field.Key], pos)
		if err != nil {
			return nil, tree.InField(field.Key, err)
		}
		object.Fields[i].Value = value
	}
	return object, nil
}

func (in *integers) fromValue(v *structpb.Value, pos diag.Pos) (*tree.Node, error) {
	switch v := v.GetKind().(type) {
	case *structpb.Value_BoolValue:
		return &tree.Node{Kind: tree.Bool, Value: strconv.FormatBool(v.BoolValue), Pos: pos}, nil
	case *structpb.Value_NumberValue:
		return in.fromNumber(v.NumberValue, pos)
	case *structpb.Value_StringValue:
		return &tree.Node{Kind: tree.String, Style: tree.Quoted, Value: v.StringValue, Pos: pos}, nil
	case *structpb.Value_StructValue:
		return in.fromStruct(v.StructValue, pos)
	case *structpb.Value_ListValue:
		items := make([]*tree.Node, len(v.ListValue.GetValues()))
		for i, item := range v.ListValue.GetValues() {
			var err error
			if items[i], err = in.fromValue(item, pos); err != nil {
				return nil, tree.InItem(i, err)
			}
		}
		return tree.NewList(pos, items...), nil
	default:
		return &tree.Node{Kind: tree.Null, Value: "null", Pos: pos}, nil
	}
}

func (in *integers) fromNumber(number float64, pos diag.Pos) (*tree.Node, error) {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return nil, diag.Errorf(pos, "Kubernetes objects cannot hold the number %v", number)
	}
	if math.Abs(number) >= exactBelow {
		if original := in.rounded()[number]; original != nil {
			return nil, diag.Errorf(pos, "the integer %s was rounded to %s, since functions get numbers as doubles",
				original.Canonical(), wholeText(number)).WithHint("make it a string")
		}
	}
	if number == math.Trunc(number) && number >= math.MinInt64 && number < math.MaxInt64 {
		return &tree.Node{Kind: tree.Int, Value: strconv.FormatInt(int64(number), 10), Pos: pos}, nil
	}
	return &tree.Node{Kind: tree.Float, Value: strconv.FormatFloat(number, 'g', -1, 64), Pos: pos}, nil
}
