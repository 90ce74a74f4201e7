package validate

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/check"
)

// maxShownValue is the length of the longest value that a message repeats.
const maxShownValue = 100

var (
	// The schema validator gives some errors no field, and names it in the text.
	leadingPath  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^("(?:[^"\\]|\\.)*") (must .*)`) })
	trailingPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^Checked value (must be of type .*?) in (.*)`) })
	wrongType    = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^must be of type ([\w,]+): "(string|integer|number|boolean|object|array|null)"$`)
	})
)

func diagnostics(found []check.Finding) diag.List {
	var list diag.List
	for _, f := range found {
		list = append(list, f.Diagnostic())
	}
	return list.Sorted()
}

func errorAt(path, format string, args ...any) check.Finding {
	return check.Finding{Severity: diag.Error, Field: path, Message: fmt.Sprintf(format, args...)}
}

func findingsOf(errs field.ErrorList) []check.Finding {
	var found []check.Finding
	for _, err := range errs {
		found = append(found, findingOf(err))
	}
	return found
}

// findingOf keeps the server's words, so that they can be searched for, but
// names the field only once.
func findingOf(err *field.Error) check.Finding {
	path, detail := splitPath(err)
	f := errorAt(path, "%s", detail)
	switch {
	case strings.HasPrefix(detail, "rule compile"):
		f.Reason = check.BrokenSchema
		return f
	case err.Type == field.ErrorTypeRequired, strings.HasPrefix(detail, "no such key: "):
		f.Reason = check.MissingField
	case err.Type == field.ErrorTypeNotSupported:
		if value, ok := err.BadValue.(string); ok {
			f.Hint = suggestion(value, strings.FieldsFunc(strings.TrimPrefix(detail, "supported values:"), isListPunctuation))
		}
	case err.Type == field.ErrorTypeTypeInvalid:
		if types := wrongType().FindStringSubmatch(detail); types != nil {
			f.Message = fmt.Sprintf("must be of type %s, not %s", strings.ReplaceAll(types[1], ",", " or "), types[2])
			if types[1] == "string" && isUnquotedType(types[2]) {
				f.Hint = "put the value in quotes"
			} else if types[2] == "string" && isUnquotedType(types[1]) {
				f.Reason = check.StrayString
			}
		}
		return f
	}
	f.Message = strings.ToLower(err.Type.String())
	if value := shownValue(err); value != "" {
		f.Message += " " + value
	} else if err.Type == field.ErrorTypeInvalid && detail != "" {
		f.Message = detail
		return f
	}
	if detail != "" {
		f.Message += ": " + detail
	}
	return f
}

// markUnmetChoices gives a failed oneOf, anyOf or allOf the reason of its cause, where that is a missing field.
func markUnmetChoices(found []check.Finding) {
	lacking := map[string]bool{}
	for _, f := range found {
		if f.Reason == check.MissingField {
			lacking[f.Field[:max(0, strings.LastIndexByte(f.Field, '.'))]] = true
		}
	}
	for i, f := range found {
		if lacking[f.Field] && strings.HasPrefix(f.Message, "must validate") && !strings.Contains(f.Message, "valid alternatives") {
			found[i].Reason = check.MissingField
		}
	}
}

func isListPunctuation(r rune) bool { return strings.ContainsRune(`", `, r) }

func splitPath(err *field.Error) (path, detail string) {
	path, detail = err.Field, err.Detail
	if path == "<nil>" {
		path, detail = pathInText(detail)
	}
	path = strings.TrimPrefix(path, ".")
	// The name in the text is relative to the value that was checked, which may be a default.
	if name, rest, found := strings.Cut(detail, " in body "); found && strings.HasSuffix("."+path, name) {
		detail = rest
	}
	return path, detail
}

func pathInText(text string) (path, detail string) {
	if parts := leadingPath().FindStringSubmatch(text); parts != nil {
		path, _ = strconv.Unquote(parts[1])
		return path, parts[2]
	}
	if parts := trailingPath().FindStringSubmatch(text); parts != nil {
		return parts[2], parts[1]
	}
	return "", text
}

// shownValue returns the value that err is about, if it is short and says something.
func shownValue(err *field.Error) string {
	switch err.Type {
	case field.ErrorTypeInvalid, field.ErrorTypeNotSupported, field.ErrorTypeNotFound:
		if kind := reflect.ValueOf(err.BadValue).Kind(); kind != reflect.String && (kind < reflect.Bool || kind > reflect.Float64) {
			return ""
		}
	case field.ErrorTypeDuplicate:
	default:
		return ""
	}
	if text := asJSON(err.BadValue); len(text) <= maxShownValue && (text != `""` || err.Field != "<nil>") && text != "{}" {
		return text
	}
	return ""
}

func asJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return ""
	}
	return strings.TrimSpace(text.String())
}

func isUnquotedType(name string) bool {
	return name == "boolean" || name == "integer" || name == "number"
}

func suggestion(word string, candidates []string) string {
	return new(diag.Diagnostic).Suggesting(word, candidates).Hint
}

// unknownField reports a path that pruning removed. The schema may be nil.
func unknownField(path string, schema *structuralschema.Structural) check.Finding {
	f := errorAt(path, "unknown field")
	f.Reason = check.UnknownField
	for step := range strings.SplitSeq(strings.ReplaceAll(path, "[", ".["), ".") {
		if schema == nil {
			break
		}
		property, declared := schema.Properties[step]
		switch {
		case declared:
			schema = &property
		case schema.Items != nil:
			schema = schema.Items
		case schema.AdditionalProperties != nil:
			schema = schema.AdditionalProperties.Structural
		default:
			f.Hint, schema = suggestion(step, slices.Sorted(maps.Keys(schema.Properties))), nil
		}
	}
	return f
}
