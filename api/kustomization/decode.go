package kustomization

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resource"
)

// A Decoder fills structs from YAML by their json tags, in any letter case, and
// reports each mistake at its position. An embedded [Source] receives the struct's
// own YAML, and a field of type *resource.Node its value as it is.
//
// The zero Decoder is as strict as a kustomization file.
type Decoder struct {
	// ScalarsAsStrings lets a string be written as a bare number or boolean.
	ScalarsAsStrings bool

	// UnknownFields, if not nil, gets a warning for each unknown field, which is otherwise an error.
	UnknownFields *diag.Log
}

// Decode fills the value that target points to.
func (d Decoder) Decode(n *resource.Node, target any) error {
	return d.value(n, reflect.ValueOf(target).Elem())
}

func (d Decoder) value(n *tree.Node, out reflect.Value) error {
	if n.IsNull() {
		return nil
	}
	switch out.Kind() {
	case reflect.Pointer:
		if out.Type() == reflect.TypeFor[*tree.Node]() {
			out.Set(reflect.ValueOf(n))
			return nil
		}
		out.Set(reflect.New(out.Type().Elem()))
		return d.value(n, out.Elem())
	case reflect.Struct:
		return d.structure(n, out)
	case reflect.Slice:
		return d.list(n, out)
	case reflect.Map:
		return d.mapping(n, out)
	case reflect.Bool:
		if n = n.AsOldBool(); n.Kind != tree.Bool {
			return n.Expected("true or false")
		}
		out.SetBool(n.IsTrue())
	case reflect.Int, reflect.Int32, reflect.Int64:
		number, err := strconv.ParseInt(n.Canonical(), 10, out.Type().Bits())
		if err != nil || n.Kind != tree.Int && n.Kind != tree.Float {
			return n.Expected("an integer")
		}
		out.SetInt(number)
	default:
		return d.text(n, out)
	}
	return nil
}

func (d Decoder) text(n *tree.Node, out reflect.Value) error {
	if !n.IsScalar() {
		return n.Expected("a string")
	}
	if kind := n.AsOldBool().Kind; kind != tree.String && !d.ScalarsAsStrings {
		return diag.Errorf(n.Pos, "expected a string, found %s", kind).WithHint("put the value in quotes")
	}
	out.SetString(n.Value)
	return nil
}

func (d Decoder) list(n *tree.Node, out reflect.Value) error {
	if !n.IsList() {
		return n.Expected("a list")
	}
	out.Set(reflect.MakeSlice(out.Type(), len(n.Items), len(n.Items)))
	for i, item := range n.Items {
		if entry := out.Index(i); item.IsNull() && entry.Kind() == reflect.Struct {
			item = tree.NewMap(item.Pos) // so that the entry still has its position
		}
		if err := d.value(item, out.Index(i)); err != nil {
			return tree.InItem(i, err)
		}
	}
	return nil
}

func (d Decoder) mapping(n *tree.Node, out reflect.Value) error {
	if !n.IsMap() {
		return n.Expected("a map")
	}
	out.Set(reflect.MakeMapWithSize(out.Type(), len(n.Fields)))
	for _, field := range n.Fields {
		value := reflect.New(out.Type().Elem()).Elem()
		if err := d.value(field.Value, value); err != nil {
			return tree.InField(field.Key, err)
		}
		out.SetMapIndex(reflect.ValueOf(field.Key).Convert(out.Type().Key()), value)
	}
	return nil
}

func (d Decoder) structure(n *tree.Node, out reflect.Value) error {
	if !n.IsMap() {
		return n.Expected("a map")
	}
	members := membersOf(out.Type())
	for _, path := range members.sources {
		out.FieldByIndex(path).Set(reflect.ValueOf(Source{node: n}))
	}
	for _, field := range n.Fields {
		i := slices.Index(members.names, field.Key)
		if i < 0 {
			i = slices.IndexFunc(members.names, func(name string) bool { return strings.EqualFold(name, field.Key) })
			if err := checkSpellings(n, field); i >= 0 && err != nil {
				return err
			}
		}
		if i < 0 {
			unknown := diag.Errorf(field.Pos, "unknown field %q", field.Key).Suggesting(field.Key, members.names)
			if d.UnknownFields == nil {
				return unknown
			}
			unknown.Severity, unknown.Message = diag.Warning, unknown.Message+" is ignored"
			d.UnknownFields.Add(unknown)
		} else if err := d.value(field.Value, out.FieldByIndex(members.paths[i])); err != nil {
			return tree.InField(field.Key, err)
		}
	}
	return nil
}

// checkSpellings refuses a field that is written twice in different case, since one would be lost.
func checkSpellings(n *tree.Node, field tree.Field) error {
	for _, other := range n.Fields {
		if other.Key != field.Key && strings.EqualFold(other.Key, field.Key) && !tree.Equal(other.Value, field.Value) {
			return diag.Errorf(field.Pos, "the key %q is repeated with another value", field.Key).
				WithNote("it is also set at %s", other.Pos)
		}
	}
	return nil
}
