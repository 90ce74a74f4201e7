package plan

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/resource"
)

// shortestSecret keeps a value such as "1" from garbling every message.
const shortestSecret = 4

// secrets are the values that passed between the build and a provider, and that
// its messages and output may repeat.
type secrets struct {
	spellings []string
	replacer  *strings.Replacer // nil once spellings has changed
}

// addObject adds the values of a Secret.
func (s *secrets) addObject(object *resource.Node) {
	if object == nil || !resource.Unchecked(object).IsSecret() {
		return
	}
	for _, field := range object.Get("stringData").Pairs() {
		s.add(field.Value.Text())
	}
	for _, field := range object.Get("data").Pairs() {
		s.add(field.Value.Text())
		if decoded, err := base64.StdEncoding.DecodeString(field.Value.Text()); err == nil {
			s.add(string(decoded))
		}
	}
}

// addSettings adds the values in n that are under a key that names a credential.
func (s *secrets) addSettings(n *resource.Node, isCredential bool) {
	if isCredential {
		s.add(n.Text())
	}
	for _, item := range n.Entries() {
		s.addSettings(item, isCredential)
	}
	for _, field := range n.Pairs() {
		s.addSettings(field.Value, isCredential || namesCredential(field.Key))
	}
}

func namesCredential(key string) bool {
	key = strings.ToLower(key)
	return slices.ContainsFunc([]string{"token", "passw", "passphrase", "secret", "credential", "key"}, func(word string) bool {
		return strings.Contains(key, word)
	})
}

// add takes each line by itself too, since output may be cut or indented.
func (s *secrets) add(value string) {
	quoted := string(yamlio.AppendJSONString(nil, value))
	spellings := []string{quoted[1 : len(quoted)-1], base64.StdEncoding.EncodeToString([]byte(value))}
	for _, spelling := range slices.AppendSeq(spellings, strings.Lines(value)) {
		if spelling = strings.TrimSpace(spelling); len(spelling) >= shortestSecret {
			s.spellings, s.replacer = append(s.spellings, spelling), nil
		}
	}
}

func (s *secrets) mask(d *diag.Diagnostic) {
	if s.replacer == nil {
		// The longest go first, or the end of one that starts as another does would show.
		slices.SortFunc(s.spellings, func(a, b string) int { return len(b) - len(a) })
		pairs := make([]string, 0, 2*len(s.spellings))
		for _, spelling := range s.spellings {
			pairs = append(pairs, spelling, "***")
		}
		s.replacer = strings.NewReplacer(pairs...)
	}
	d.Message, d.Hint = s.replacer.Replace(d.Message), s.replacer.Replace(d.Hint)
}
