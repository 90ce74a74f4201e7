package selector

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/tree/treetest"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

func TestSelect(t *testing.T) {
	resources, err := resource.FromDocuments(treetest.Documents(t, `
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, labels: {tier: front}}}
---
{apiVersion: v1, kind: Service, metadata: {name: web-2, namespace: prod, annotations: {weight: "5"}}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: prod}}`))
	if err != nil {
		t.Fatal(err)
	}
	resources[0] = resources[0].Remembered().WithString("renamed", diag.Pos{}, "metadata", "name")
	m, _ := resmap.New(resources...)
	for text, want := range map[string]string{
		"{}": "[0 1 2]", "name: web": "[0]", "name: renamed": "[0]", "name: web.*": "[0 1]", "name: web.2": "[1]", "name: eb": "[]",
		"kind: Service|Namespace": "[1 2]", "{group: apps, version: v2}": "[]", "namespace: default": "[0]", "namespace: prod": "[1]",
		"labelSelector: tier notin (front)": "[1 2]", "annotationSelector: weight>4": "[1]",
		"name: '*'":                 "test.yaml:1:7: \"*\" is not a regular expression",
		"labelSelector: tier=fr*":   "test.yaml:1:16: \"tier=fr*\" is not a selector",
		"labelSelector: 'tier: x'":  "is not a selector",
		"labelSelector: tier in (a": "is not a selector",
	} {
		var spec kustomization.Selector
		if err := (kustomization.Decoder{}).Decode(treetest.Parse(t, text), &spec); err != nil {
			t.Fatal(err)
		}
		s, err := New(spec)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(s.Select(m))
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func FuzzRequirements(f *testing.F) {
	for _, text := range []string{
		"", " ", "a", "!a", "a=1", "a==1,b!=x", "a=", "a!=,b", "a in (1,x)", "a notin ()", "a in (,1,)", "a>0", "b < 2", "in in (in)", "x.io/a = b", "a,", "a=1=2",
	} {
		f.Add(text, "1")
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		ours, err := ParseRequirements(text)
		theirs, theirErr := labels.Parse(text)
		if theirErr != nil || strings.Contains(text, "\x00") { // apimachinery takes that for the end of the text
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		requirements, _ := theirs.Requirements()
		sets := []labels.Set{{}, {}, {}}
		for _, r := range requirements {
			sets[1][r.Key()], sets[2][r.Key()] = value, append(r.ValuesUnsorted(), "")[0]
			sets = append(sets, labels.Set{r.Key(): value})
		}
		for _, set := range sets {
			if got := ours.Match(kustomization.Source{}.Strings(set)); got != theirs.Matches(set) {
				t.Errorf("%q on %q: got %t", text, set, got)
			}
		}
	})
}

func FuzzPattern(f *testing.F) {
	for _, pair := range [][2]string{{"a.c", "abc"}, {"a.c", "aéc"}, {"a.c", "a\nc"}, {"a..c", "aéc"}, {"b", "abc"}, {"a|b", "ab"}, {"(", ""}} {
		f.Add(pair[0], pair[1])
	}
	f.Fuzz(func(t *testing.T, expression, text string) {
		for plain, compile := range map[string]func(string) (Pattern, error){"^(?:" + expression + ")$": Whole, expression: Anywhere} {
			p, err := compile(expression)
			want, wantErr := regexp.MatchString(plain, text)
			if (err != nil) != (wantErr != nil) || err == nil && p.Match(text) != (want || expression == "") {
				t.Errorf("%q on %q: got %t, %v", plain, text, p.Match(text), err)
			}
			if exact := p.Exact(); exact != "" && want != (text == exact) {
				t.Errorf("%q claims to match only %q", plain, exact)
			}
		}
	})
}
