// Package shard splits targets between machines that never talk to each other.
package shard

import (
	"bytes"
	"crypto/sha256"
	"path/filepath"
	"slices"
)

// Of returns the names in one of count shards, counting from 1.
//
// Names are ordered by their hashes and cut into runs of equal length. So sizes differ
// by one at most, neighbouring folders spread out, and a new name moves at most one other across each cut.
func Of(names []string, index, count int) map[string]bool {
	type hashed struct {
		sum  [sha256.Size]byte
		name string
	}
	order := make([]hashed, len(names))
	for i, name := range names {
		order[i] = hashed{sha256.Sum256([]byte(filepath.ToSlash(filepath.Clean(name)))), name}
	}
	slices.SortFunc(order, func(a, b hashed) int { return bytes.Compare(a.sum[:], b.sum[:]) })

	cut := func(shards int) int { return shards*(len(names)/count) + min(shards, len(names)%count) }
	members := map[string]bool{}
	for _, h := range order[cut(index-1):cut(index)] {
		members[h.name] = true
	}
	return members
}
