// Package treetest lets tests write trees, and what they expect of them, as YAML.
package treetest

import (
	"strings"
	"testing"

	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
)

// Documents parses text as the file test.yaml.
func Documents(t testing.TB, text string) []*tree.Node {
	t.Helper()
	docs, err := yamlio.ParseString("test.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	return docs
}

// Parse returns the first document of text, or nil if it has none.
func Parse(t testing.TB, text string) *tree.Node {
	t.Helper()
	if docs := Documents(t, text); len(docs) > 0 {
		return docs[0]
	}
	return nil
}

// JSON returns n on one line, or "absent".
func JSON(n *tree.Node) string {
	if n == nil {
		return "absent"
	}
	text, err := yamlio.AppendJSON(nil, n)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

// Expect checks an outcome against want, which is YAML, or "error: " and a part of the message.
func Expect(t testing.TB, got *tree.Node, err error, want string) {
	t.Helper()
	part, wantsError := strings.CutPrefix(want, "error: ")
	switch {
	case err != nil && (!wantsError || !strings.Contains(err.Error(), part)):
		t.Errorf("got the error %v\nwant %s", err, want)
	case err == nil && (wantsError || JSON(got) != JSON(Parse(t, want))):
		t.Errorf("got  %s\nwant %s", JSON(got), want)
	}
}
