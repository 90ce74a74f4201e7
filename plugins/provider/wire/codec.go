package wire

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// codec writes this package's structs as protobuf. It is given to each
// connection, and never registered, so other users of gRPC keep their own.
type codec struct{}

func (codec) Name() string { return "proto" }

func (codec) Marshal(message any) ([]byte, error) {
	return appendMessage(nil, reflect.ValueOf(message).Elem()), nil
}

func (codec) Unmarshal(data []byte, message any) error {
	return readMessage(data, reflect.ValueOf(message).Elem())
}

// A mapEntry is how protobuf writes one pair of a map.
type mapEntry struct {
	Key   string `wire:"1"`
	Value string `wire:"2"`
}

func numberOf(field reflect.StructField) protowire.Number {
	number, _ := strconv.Atoi(field.Tag.Get("wire"))
	return protowire.Number(number)
}

func appendMessage(buf []byte, message reflect.Value) []byte {
	for field, value := range message.Fields() {
		if !value.IsZero() {
			buf = appendField(buf, numberOf(field), value)
		}
	}
	return buf
}

func appendField(buf []byte, number protowire.Number, value reflect.Value) []byte {
	var content []byte
	switch kind := value.Kind(); {
	case kind == reflect.Bool:
		return protowire.AppendVarint(protowire.AppendTag(buf, number, protowire.VarintType), protowire.EncodeBool(value.Bool()))
	case kind == reflect.Int32:
		return protowire.AppendVarint(protowire.AppendTag(buf, number, protowire.VarintType), uint64(value.Int()))
	case kind == reflect.String:
		// A peer refuses a whole message for one string that is not UTF-8.
		content = []byte(strings.ToValidUTF8(value.String(), "\uFFFD"))
	case value.Type() == reflect.TypeFor[[]byte]():
		content = value.Bytes()
	case kind == reflect.Slice:
		for _, item := range value.Seq2() {
			buf = appendField(buf, number, item)
		}
		return buf
	case kind == reflect.Map:
		pairs := value.Interface().(map[string]string)
		for _, key := range slices.Sorted(maps.Keys(pairs)) {
			buf = appendField(buf, number, reflect.ValueOf(mapEntry{key, pairs[key]}))
		}
		return buf
	default:
		content = appendMessage(nil, reflect.Indirect(value))
	}
	return protowire.AppendBytes(protowire.AppendTag(buf, number, protowire.BytesType), content)
}

// readMessage skips the fields that message does not have, as protobuf requires.
func readMessage(data []byte, message reflect.Value) error {
	for len(data) > 0 {
		number, wireType, size := protowire.ConsumeField(data)
		if size < 0 {
			return protowire.ParseError(size)
		}
		_, _, tagSize := protowire.ConsumeTag(data)
		for field, value := range message.Fields() {
			if numberOf(field) != number {
				continue
			}
			if err := readField(data[tagSize:size], wireType, value); err != nil {
				return fmt.Errorf("%s: %w", field.Name, err)
			}
		}
		data = data[size:]
	}
	return nil
}

// readField sets or extends value from one encoded value, which is known to be whole.
func readField(data []byte, wireType protowire.Type, value reflect.Value) error {
	kind := value.Kind()
	switch isNumber := kind == reflect.Bool || kind == reflect.Int32; {
	case !isNumber && wireType == protowire.BytesType:
		content, _ := protowire.ConsumeBytes(data)
		return readContent(content, value)
	case !isNumber || wireType != protowire.VarintType:
		return fmt.Errorf("unexpected wire type %d", wireType)
	}
	if number, _ := protowire.ConsumeVarint(data); kind == reflect.Bool {
		value.SetBool(number != 0)
	} else {
		value.SetInt(int64(int32(number)))
	}
	return nil
}

func readContent(content []byte, value reflect.Value) error {
	switch kind := value.Kind(); {
	case kind == reflect.String:
		value.SetString(string(content))
	case value.Type() == reflect.TypeFor[[]byte]():
		value.SetBytes(slices.Clone(content))
	case kind == reflect.Slice:
		value.Set(reflect.Append(value, reflect.Zero(value.Type().Elem())))
		return readContent(content, value.Index(value.Len()-1))
	case kind == reflect.Map:
		if value.IsNil() {
			value.Set(reflect.MakeMap(value.Type()))
		}
		var entry mapEntry
		err := codec{}.Unmarshal(content, &entry)
		value.SetMapIndex(reflect.ValueOf(entry.Key), reflect.ValueOf(entry.Value))
		return err
	case kind == reflect.Pointer:
		if value.IsNil() {
			value.Set(reflect.New(value.Type().Elem()))
		}
		return readMessage(content, value.Elem())
	default:
		return readMessage(content, value)
	}
	return nil
}
