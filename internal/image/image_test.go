package image

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/api/pkg/util"
)

var references = []string{
	"", "nginx", "nginx:1.27", "nginx:", "nginx:{TAG}", "nginx@sha256:abc", "nginx:1@multihash+base58:abc", "nginx@a..b:c", "nginx@sha256", "nginx:a:b",
	"my-nginx", "example.com/nginx", "exampleXcom/nginx:1", "localhost:5000/nginx:1", "localhost:5000", "/a:b", "a@b/c:d", "nginx:${TAG}", "exampleécom/nginx",
}

func FuzzParse(f *testing.F) {
	for _, text := range references {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		name, tag, digest := util.SplitImageName(text)
		got := Parse(text)
		if want := (Reference{name, tag, digest}); got != want {
			t.Errorf("%q: got %#v, want %#v", text, got, want)
		}
		if tag != "" && digest != "" && got.String() != text {
			t.Errorf("%q came back as %q", text, got)
		}
	})
}

func FuzzMatcher(f *testing.F) {
	for _, text := range references {
		f.Add("nginx example.com/nginx .*nginx [ localhost localhost:5000/nginx nginx:1.27 a|nginx nginx.  nginx", text)
	}
	f.Fuzz(func(t *testing.T, list, reference string) {
		names := strings.Split(list, " ")
		var got, want []int
		for i, name := range names {
			const tag, digest = `(:[\w.{}-]*)?`, `(@[a-zA-Z0-9]+([.+_-][a-zA-Z0-9]+)*:[\w.{}-]*)?`
			if matches, _ := regexp.MatchString("^"+name+tag+digest+"$", reference); matches {
				want = append(want, i)
			}
		}
		m := NewMatcher(names)
		for i := m.Next(reference, 0); i >= 0; i = m.Next(reference, i+1) {
			got = append(got, i)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q among %q: got %v, want %v", reference, names, got, want)
		}
	})
}
