package builtin

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/strake-dev/strake/api/diag"
)

// decode fills target as the server's strict JSON decoder would. Unlike that one
// it goes on after a mistake, and knows the path of each. It shows no value.
func decode(object map[string]any, target any, found *findings) {
	d := decoder{found: found, steps: make([]step, 0, 16)}
	d.value(object, reflect.ValueOf(target).Elem())
}

type decoder struct {
	found *findings
	steps []step // to the value at hand; spelt out only for a finding
}

// A step is a struct's field, or else what stands in brackets: a map's key or a list's index.
type step struct {
	field, key string
	index      int
}

func (d *decoder) path() string {
	var path strings.Builder
	for _, s := range d.steps {
		switch {
		case s.field != "":
			path.WriteString("." + s.field)
		case s.index < 0:
			path.WriteString("[" + s.key + "]")
		default:
			path.WriteString("[" + strconv.Itoa(s.index) + "]")
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

func (d *decoder) enter(s step, in any, out reflect.Value) (ok bool) {
	d.steps = append(d.steps, s)
	ok = d.value(in, out)
	d.steps = d.steps[:len(d.steps)-1]
	return ok
}

func (d *decoder) value(in any, out reflect.Value) (ok bool) {
	if in == nil {
		return true
	}
	switch out.Kind() {
	case reflect.Pointer:
		out.Set(reflect.New(out.Type().Elem()))
		return d.value(in, out.Elem())
	case reflect.Struct:
		if custom, ok := out.Addr().Interface().(json.Unmarshaler); ok {
			return d.custom(in, custom)
		}
		return d.structure(in, out)
	case reflect.Map:
		return d.mapping(in, out)
	case reflect.Slice:
		return d.list(in, out)
	case reflect.String:
		text, ok := in.(string)
		if !ok {
			text = jsonText(in) // what the user meant, so that the other rules can go on
			d.expected("a string", in)
		}
		out.SetString(text)
		return true
	case reflect.Bool:
		flag, ok := in.(bool)
		out.SetBool(flag)
		return ok || d.expected("true or false", in)
	default:
		return d.integer(in, out)
	}
}

func (d *decoder) integer(in any, out reflect.Value) bool {
	number, ok := in.(int64)
	if !ok {
		var err error
		if number, err = strconv.ParseInt(jsonText(in), 10, 64); err != nil {
			return d.expected("an integer", in)
		}
	}
	switch {
	case out.CanInt() && !out.OverflowInt(number):
		out.SetInt(number)
	case out.CanUint() && number >= 0 && !out.OverflowUint(uint64(number)):
		out.SetUint(uint64(number))
	default:
		d.mistyped("the number does not fit in %d bits", out.Type().Bits())
		return false
	}
	return true
}

func (d *decoder) custom(in any, out json.Unmarshaler) bool {
	if out.UnmarshalJSON([]byte(jsonText(in))) == nil {
		return true
	}
	switch out.(type) {
	case *resource.Quantity:
		d.mistyped("expected a quantity").
			WithHint("write a number with an optional suffix: m, k, M, G, T, Ki, Mi, Gi or Ti, as in 500m or 128Mi")
	case *intstr.IntOrString:
		d.expected("a 32-bit integer or a string", in)
	case *metav1.Duration:
		d.mistyped("expected a duration, such as 1h30m")
	case *metav1.MicroTime:
		d.mistyped("expected a time, such as 2006-01-02T15:04:05.000000Z")
	default:
		d.mistyped("expected a time, such as 2006-01-02T15:04:05Z")
	}
	return false
}

func (d *decoder) structure(in any, out reflect.Value) bool {
	entries, ok := in.(map[string]any)
	if !ok {
		return d.expected("a map", in)
	}
	fields := fieldsOf(out.Type())
	for key, value := range entries {
		if index, ok := fields[key]; ok {
			d.enter(step{field: key}, value, out.FieldByIndex(index))
			continue
		}
		unknown := diag.Errorf(diag.Pos{}, "unknown field").Suggesting(key, slices.Sorted(maps.Keys(fields)))
		unknown.Field = strings.TrimPrefix(d.path()+"."+key, ".")
		d.found.list = append(d.found.list, unknown)
	}
	return true
}

func (d *decoder) mapping(in any, out reflect.Value) bool {
	entries, ok := in.(map[string]any)
	if !ok {
		return d.expected("a map", in)
	}
	out.Set(reflect.MakeMapWithSize(out.Type(), len(entries)))
	name, entry := reflect.New(out.Type().Key()).Elem(), reflect.New(out.Type().Elem()).Elem()
	for key, value := range entries {
		name.SetString(key)
		entry.SetZero()
		// The rules would compare a quantity that failed as zero, so it stays out.
		if d.enter(step{key: key, index: -1}, value, entry) || entry.Kind() != reflect.Struct {
			out.SetMapIndex(name, entry)
		}
	}
	return true
}

func (d *decoder) list(in any, out reflect.Value) bool {
	items, ok := in.([]any)
	if !ok && out.Type().Elem().Kind() == reflect.Uint8 {
		return d.bytes(in, out)
	}
	if !ok {
		return d.expected("a list", in)
	}
	out.Set(reflect.MakeSlice(out.Type(), len(items), len(items)))
	for i, item := range items {
		d.enter(step{index: i}, item, out.Index(i))
	}
	return true
}

func (d *decoder) bytes(in any, out reflect.Value) bool {
	text, ok := in.(string)
	if !ok {
		return d.expected("a string in base64", in)
	}
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		d.mistyped("the value is not valid base64")
		return false
	}
	out.SetBytes(decoded)
	return true
}

// expected reports a value of the wrong JSON type, and returns false.
func (d *decoder) expected(wanted string, in any) bool {
	got := "a number"
	switch in.(type) {
	case string:
		got = "a string"
	case bool:
		got = "a boolean"
	case []any:
		got, d.found.misshapen = "a list", true
	case map[string]any:
		got, d.found.misshapen = "a map", true
	}
	finding := d.mistyped("expected %s, found %s", wanted, got)
	text, isText := in.(string)
	_, notInteger := strconv.Atoi(text)
	switch {
	case wanted == "a map" || wanted == "a list":
		d.found.misshapen = true
	case wanted == "a string" && (got == "a number" || got == "a boolean"):
		finding.WithHint("put the value in quotes")
	case isText && (wanted == "an integer" && notInteger == nil || wanted == "true or false" && (text == "true" || text == "false")):
		finding.WithHint("remove the quotes")
	}
	return false
}

func (d *decoder) mistyped(format string, args ...any) *diag.Diagnostic {
	finding := diag.Errorf(diag.Pos{}, format, args...)
	finding.Field = d.path()
	if d.found.mistyped == nil {
		d.found.mistyped = map[string]bool{}
	}
	d.found.list, d.found.mistyped[finding.Field] = append(d.found.list, finding), true
	return finding
}

// jsonText returns a value as kubectl would send it, or "" for one that JSON cannot hold.
func jsonText(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
