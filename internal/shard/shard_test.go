package shard

import (
	"fmt"
	"maps"
	"slices"
	"testing"
)

func assign(t *testing.T, names []string, count int) map[string]int {
	t.Helper()
	shards := map[string]int{}
	for index := 1; index <= count; index++ {
		members := Of(names, index, count)
		if size := len(members) - len(names)/count; size < 0 || size > 1 {
			t.Fatalf("shard %d/%d has %d of %d names", index, count, len(members), len(names))
		}
		for name := range members {
			if shards[name] != 0 {
				t.Fatalf("%s is in two shards", name)
			}
			shards[name] = index
		}
	}
	if len(shards) != len(names) {
		t.Fatalf("%d shards cover %d of %d names", count, len(shards), len(names))
	}
	return shards
}

func TestShardsAreEvenAndStable(t *testing.T) {
	for _, count := range []int{1, 2, 7, 16} {
		var names []string
		before := assign(t, names, count)
		for i := range 100 {
			names = append(names, fmt.Sprint("clusters/c", i))
			after, moved := assign(t, names, count), 0
			for name, index := range before {
				if after[name] != index {
					moved++
				}
			}
			if moved >= count {
				t.Fatalf("one more name moved %d others among %d shards", moved, count)
			}
			before = after
		}
		if slices.Reverse(names); !maps.Equal(before, assign(t, names, count)) {
			t.Error("the order of the names matters")
		}
	}
}
