package builtin

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// A ruleCase is one line of a table in testdata, such as
//
//	bad  strategy.type = Recreate -> strategy.rollingUpdate
//
// It sets fields of the sample that the last "@ SAMPLE PREFIX" line named, each below
// the prefix unless it starts with '/'. Edits are joined by " & ", the value - removes a
// field, and x*N is N times x. The verdict is ok or bad for a create, and free or fixed for an
// update. An error is expected in the field after the arrow, or else in the first that was set.
type ruleCase struct {
	where, field string
	object, old  object
	rejected     bool
}

func ruleCases(t testing.TB) []ruleCase {
	t.Helper()
	byName := map[string]object{}
	for _, sample := range samples(t) {
		byName[sample.name] = sample.object
	}
	files, _ := filepath.Glob("testdata/*.rules")
	var cases []ruleCase
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var name, prefix string
		for i, line := range strings.Split(string(text), "\n") {
			switch word, rest, _ := strings.Cut(line, " "); word {
			case "", "#":
			case "@":
				name, prefix, _ = strings.Cut(rest, " ")
			default:
				c := parseCase(t, word, strings.TrimSpace(rest), prefix, byName[name])
				c.where = fmt.Sprintf("%s:%d: %.100s", file, i+1, line)
				cases = append(cases, c)
			}
		}
	}
	return cases
}

var (
	repeated = regexp.MustCompile(`x\*\d+`)
	pathStep = regexp.MustCompile(`\[[^\]]*\]|[^.\[]+`)
)

func parseCase(t testing.TB, verdict, text, prefix string, base object) ruleCase {
	t.Helper()
	resolve := func(path string) string {
		if absolute, ok := strings.CutPrefix(path, "/"); ok {
			return absolute
		}
		return strings.Trim(prefix+"."+path, ".")
	}
	c := ruleCase{object: runtime.DeepCopyJSON(base), rejected: verdict == "bad" || verdict == "fixed"}
	if verdict == "free" || verdict == "fixed" {
		c.old = base
	}
	text = repeated.ReplaceAllStringFunc(text, func(match string) string {
		count, _ := strconv.Atoi(match[2:])
		return strings.Repeat("x", count)
	})
	edits, field, _ := strings.Cut(text, " -> ")
	for edit := range strings.SplitSeq(edits, " & ") {
		path, written, _ := strings.Cut(edit, " = ")
		var value any = removed{}
		if written != "-" {
			var holder object
			if err := yaml.Unmarshal([]byte("value: "+written), &holder); err != nil {
				t.Fatalf("%s: %v", text, err)
			}
			value = holder["value"]
		}
		set(c.object, pathStep.FindAllString(resolve(path), -1), value)
		field = cmp.Or(field, path)
	}
	c.field = resolve(field)
	return c
}

type removed struct{}

// set returns node with value at the end of steps, making maps on the way.
func set(node any, steps []string, value any) any {
	if len(steps) == 0 {
		return value
	}
	key := strings.Trim(steps[0], "[]")
	if list, ok := node.([]any); ok {
		i, _ := strconv.Atoi(key)
		list[i] = set(list[i], steps[1:], value)
		return list
	}
	entries, ok := node.(object)
	if !ok {
		entries = object{}
	}
	if entries[key] = set(entries[key], steps[1:], value); entries[key] == (removed{}) {
		delete(entries, key)
	}
	return entries
}

func TestRules(t *testing.T) {
	for _, c := range ruleCases(t) {
		before := runtime.DeepCopyJSON(c.object)
		switch found := Validate(c.object, c.old); {
		case c.rejected && !hasErrorAt(found, c.field):
			t.Errorf("%s\nwant an error at %.80s, got: %.400v", c.where, c.field, found)
		case !c.rejected && found.Err() != nil:
			t.Errorf("%s\nwant no error, got: %v", c.where, found)
		case !reflect.DeepEqual(before, c.object):
			t.Errorf("%s\nthe object was changed", c.where)
		}
	}
}

func (s *server) testRules(t *testing.T, updates bool) {
	for _, c := range ruleCases(t) {
		if (c.old != nil) != updates {
			continue
		}
		if objection := s.objection(t, c.object, c.old); (objection != "") != c.rejected {
			t.Errorf("%s\nthe server says: %s", c.where, cmp.Or(objection, "accepted"))
		}
	}
}
