package validate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/strake-dev/strake/internal/check"
)

// sensitiveMarker marks a schema whose value, at any depth, is as secret as a Secret's.
const sensitiveMarker = "x-kubernetes-sensitive-data"

// secrets is the part of a schema that leads to sensitive values. Nil has none.
type secrets struct {
	all        bool
	properties map[string]*secrets
	others     *secrets // for a list's items, or a map's additional properties
}

// findSecrets reads a schema as it was written, since the server's types drop the
// marker. From the rules that can see a secret it removes messageExpression,
// which could print any part of one.
func findSecrets(value any, inherited bool) *secrets {
	schema, ok := value.(map[string]any)
	if !ok {
		return nil
	}
	all := inherited || schema[sensitiveMarker] == true
	others := cmp.Or(findSecrets(schema["items"], all), findSecrets(schema["additionalProperties"], all))
	var marked map[string]*secrets
	properties, _ := schema["properties"].(map[string]any)
	for name, property := range properties {
		if inner := findSecrets(property, all); inner != nil {
			if marked == nil {
				marked = map[string]*secrets{}
			}
			marked[name] = inner
		}
	}
	if !all && others == nil && marked == nil {
		return nil
	}
	rules, _ := schema["x-kubernetes-validations"].([]any)
	for _, rule := range rules {
		if rule, ok := rule.(map[string]any); ok {
			delete(rule, "messageExpression")
		}
	}
	return &secrets{all: all, properties: marked, others: others}
}

// collect appends each way in which a message could spell a sensitive value.
func (s *secrets) collect(spellings []string, value any) []string {
	if s == nil {
		return spellings
	}
	switch value := value.(type) {
	case map[string]any:
		for name, child := range value {
			spellings = s.inside(name).collect(spellings, child)
		}
	case []any:
		for _, item := range value {
			spellings = s.inside("").collect(spellings, item)
		}
	default:
		if s.all && value != nil && value != "" {
			text := fmt.Sprint(value)
			spellings = append(spellings, text, asJSON(value), strconv.Quote(text))
		}
	}
	return spellings
}

func (s *secrets) inside(name string) *secrets {
	if s.all {
		return s
	}
	return cmp.Or(s.properties[name], s.others)
}

// mask takes the sensitive values of the objects out of the findings. Each one is
// marked, since its source line may hold a secret beside the field that it is about.
func (s *secrets) mask(found []check.Finding, object, old map[string]any) []check.Finding {
	if s == nil || len(found) == 0 {
		return found
	}
	spellings := s.collect(s.collect(nil, object), old)
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	spellings = slices.Compact(spellings)
	for i := range found {
		f, shown := &found[i], found[i].Message
		if _, rule, failed := strings.Cut(f.Message, " evaluating rule: "); failed {
			f.Message = "an error in evaluating rule: " + rule // the error may quote any part of a value
		}
		for _, spelling := range spellings {
			f.Message = maskWord(f.Message, spelling)
		}
		if f.Sensitive = true; f.Message != shown {
			f.Hint = "" // "did you mean" would give most of the value away
		}
	}
	return found
}

// maskWord leaves alone a word that only contains secret, or a secret of "e" would garble the text.
func maskWord(text, secret string) string {
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	var masked strings.Builder
	done := 0
	for from := 0; ; from++ {
		offset := strings.Index(text[from:], secret)
		if offset < 0 {
			return masked.String() + text[done:]
		}
		from += offset
		if end := from + len(secret); !inWord(utf8.DecodeLastRuneInString(text[:from])) && !inWord(utf8.DecodeRuneInString(text[end:])) {
			masked.WriteString(text[done:from] + "***")
			done, from = end, end-1
		}
	}
}
