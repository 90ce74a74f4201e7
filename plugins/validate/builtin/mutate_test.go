package builtin

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
)

var (
	mutations = flag.Int("mutations", 1500, "how many mutated objects to put to the server, as creates and again as updates")
	seed      = flag.Uint64("seed", 1, "the seed of the mutations")
	misses    = flag.Bool("misses", false, "log each mutation that only the server rejects")
)

// A site is a value inside an object.
type site struct {
	steps []string
	value any
}

// key returns the name of the field that holds the site, or the list that does.
func (s site) key() string {
	if last := len(s.steps) - 1; s.steps[last][0] == '[' {
		return s.steps[last-1] + "[]"
	}
	return s.steps[len(s.steps)-1]
}

// sitesIn lists all that is inside node, in a fixed order.
func sitesIn(node any, steps []string) []site {
	var sites []site
	visit := func(step string, value any) {
		steps := append(slices.Clone(steps), step)
		sites = append(append(sites, site{steps, value}), sitesIn(value, steps)...)
	}
	switch node := node.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			if key != "" {
				visit(key, node[key])
			}
		}
	case []any:
		for i, item := range node {
			visit("["+strconv.Itoa(i)+"]", item)
		}
	}
	return sites
}

// A mutator changes objects at random. It grafts what it has seen in a like place
// in other objects, which reaches far more rules than random values would.
type mutator struct {
	*rand.Rand
	values map[string][]any  // by the key that held them
	fields map[string][]site // by the key that held their map
}

func newMutator(objects []object) *mutator {
	m := &mutator{rand.New(rand.NewPCG(*seed, 0)), map[string][]any{}, map[string][]site{}}
	seen := map[string]bool{}
	for _, o := range objects {
		for _, s := range sitesIn(o, nil) {
			parent := site{steps: append([]string{o["kind"].(string)}, s.steps[:len(s.steps)-1]...)}.key()
			if text := parent + s.key() + jsonText(s.value); !seen[text] && len(text) < 1000 {
				seen[text] = true
				m.values[s.key()] = append(m.values[s.key()], s.value)
				m.fields[parent] = append(m.fields[parent], s)
			}
		}
	}
	return m
}

var edgeValues = []any{
	nil, removed{}, removed{}, removed{}, "", "a", "A_b", "a.b", "a/b", "a-", " a", "1", "0%", "200%", "*", "..", "/", "None", "Always", strings.Repeat("a", 64),
	int64(-1), int64(0), int64(1), int64(2), int64(101), int64(70000), int64(1 << 40), 1.5, true, false, []any{}, object{},
}

func pick[T any](m *mutator, from []T) T { return from[m.IntN(len(from))] }

// mutate makes one change in o, and describes it.
func (m *mutator) mutate(o object) string {
	s := pick(m, sitesIn(o, nil))
	steps, value := s.steps, pick(m, edgeValues)
	list, isList := s.value.([]any)
	_, isMap := s.value.(object)
	switch choice := m.IntN(4); {
	case isMap && choice > 0 && len(m.fields[s.key()]) > 0:
		graft := pick(m, m.fields[s.key()])
		steps = append(steps, graft.steps[len(graft.steps)-1])
		if choice > 1 {
			value = graft.value
		}
	case isList && len(list) > 0 && choice == 1:
		value = append(slices.Clone(list), pick(m, list))
	case choice > 1 && len(m.values[s.key()]) > 0:
		value = pick(m, m.values[s.key()])
	}
	if value == (removed{}) && steps[len(steps)-1][0] != '[' {
		set(o, steps, value)
		return strings.Join(steps, ".") + " = -"
	}
	if value == (removed{}) {
		value = nil
	}
	set(o, steps, runtime.DeepCopyJSONValue(value))
	return fmt.Sprintf("%s = %.200s", strings.Join(steps, "."), jsonText(value))
}

// testMutations checks that nothing is rejected which the server accepts.
func (s *server) testMutations(t *testing.T, updates bool) {
	var objects []object
	var weighted []sample // a sample gets its share by its size
	for _, one := range samples(t) {
		objects = append(objects, one.object)
		weighted = append(weighted, slices.Repeat([]sample{one}, 1+len(sitesIn(one.object, nil))/15)...)
	}
	for _, c := range ruleCases(t) {
		objects = append(objects, c.object)
	}

	m, rejected, caught := newMutator(objects), 0, 0
	for range *mutations {
		sample := pick(m, weighted)
		o, changes := runtime.DeepCopyJSON(sample.object), []string{sample.name}
		for range 1 + m.IntN(3)/2 {
			changes = append(changes, m.mutate(o))
		}
		var old, stored object
		if updates {
			old, stored = sample.object, s.stored[sample.name]
		}
		if typeNameOf(o) != typeNameOf(sample.object) || updates && !reflect.DeepEqual(identity(o), identity(old)) {
			continue // that is another object
		}
		objection, ours := s.objection(t, o, old), errors.Join(Validate(o, old).Err(), Validate(o, stored).Err())
		switch {
		case objection == "" && ours != nil:
			t.Errorf("the server accepts %s\nbut we say: %v", strings.Join(changes, "; "), ours)
		case objection != "" && ours != nil:
			rejected, caught = rejected+1, caught+1
		case objection != "":
			if rejected++; *misses {
				t.Logf("missed %s\n%s", strings.Join(changes, "; "), objection)
			}
		}
	}
	t.Logf("caught %d of the %d that the server rejected", caught, rejected)
	if caught < rejected*9/10 {
		t.Error("that is less than nine in ten")
	}
}

func identity(o object) [2]any {
	meta, _ := o["metadata"].(object)
	return [2]any{meta["name"], meta["namespace"]}
}
