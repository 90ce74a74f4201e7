package compose

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resource"
)

// foldStringData moves a Secret's stringData into its data, as the API server does.
func foldStringData(secret *resource.Resource) *resource.Resource {
	root := secret.Root()
	encoded := root.Get("stringData").MapChildren(func(_ string, value *tree.Node) *tree.Node {
		return tree.NewString(base64.StdEncoding.EncodeToString([]byte(value.Text())), value.Pos)
	})
	if encoded.IsEmpty() {
		return secret
	}
	return secret.WithRoot(root.Without("stringData").With("data", root.Get("data").Overlay(encoded)))
}

// secretData returns the values of a Secret that has no stringData, as far as they can be decoded.
func secretData(secret *resource.Resource) (data map[string][]byte, err error) {
	data = map[string][]byte{}
	for _, pair := range secret.Root().Get("data").Pairs() {
		if value, malformed := base64.StdEncoding.DecodeString(pair.Value.Text()); malformed == nil {
			data[pair.Key] = value
		} else {
			err = secret.Errorf(tree.JoinPath("data", tree.PathKey(pair.Key)), "the value is not base64")
		}
	}
	return data, err
}

// secrets are the values that functions were handed, and so may repeat in what they say.
type secrets struct {
	mu     sync.Mutex
	values map[string]bool
}

// note records the values of a Secret that has no stringData.
func (s *secrets) note(secret *resource.Resource) {
	const shortest = 4 // hiding each "1" would garble messages, and show what it stood for
	data, _ := secretData(secret)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.values == nil {
		s.values = map[string]bool{}
	}
	for _, raw := range data {
		if value := strings.TrimSpace(string(raw)); len(value) >= shortest {
			quoted := strconv.Quote(value)
			s.values[value], s.values[quoted[1:len(quoted)-1]], s.values[base64.StdEncoding.EncodeToString(raw)] = true, true, true
		}
	}
}

// redact returns findings without any of the values. Call it once the functions are done.
func (s *secrets) redact(findings diag.List) diag.List {
	if len(s.values) == 0 || len(findings) == 0 {
		return findings
	}
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }
	var pairs []string
	for _, value := range slices.SortedFunc(maps.Keys(s.values), longestFirst) {
		pairs = append(pairs, value, "[redacted]")
	}
	replacer := strings.NewReplacer(pairs...)
	return diag.From(diag.Amend(findings, func(d *diag.Diagnostic) { d.Message = replacer.Replace(d.Message) }))
}
