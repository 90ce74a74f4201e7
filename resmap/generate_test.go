package resmap

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"sigs.k8s.io/kustomize/api/ifc"
	"sigs.k8s.io/kustomize/api/kv"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/tree/treetest"
	"github.com/strake-dev/strake/resource"
)

// generated absorbs what one entry of a generator makes into the resources in base.
func generated(t *testing.T, kind, base, entry string) (*resource.Node, error) {
	load := FSLoader(fstest.MapFS{
		"base.yaml": {Data: []byte(base)},
		"dir/a.txt": {Data: []byte("\ufeffkept\r\n")},
		"binary":    {Data: []byte{0xff}},
		"a.env":     {Data: []byte("\ufeff# comment\r\n  A='x' \r\nB\n\nC=1=2")},
		"utf16.env": {Data: []byte("\xff\xfeA\x00=\x001\x00")},
		"latin.env": {Data: []byte("A=1\nB=\xe9")},
	})
	var args kustomization.SecretArgs
	if err := (kustomization.Decoder{}).Decode(treetest.Parse(t, "{name: x, "+entry+"}"), &args); err != nil {
		t.Fatal(err)
	}
	m, err := FromFiles(load, "base.yaml")
	if err != nil {
		t.Fatal(err)
	}
	made, err := FromConfigMapArgs(load, nil, args.ConfigMapArgs)
	if kind == "Secret" {
		made, err = FromSecretArgs(load, nil, args)
	}
	if err == nil {
		m, err = MergeWithOverride(m, made)
	}
	if err != nil {
		return nil, err
	}
	return m.At(0).Root().Without("apiVersion").Without("kind").Without("metadata"), nil
}

func TestGenerators(t *testing.T) {
	const configMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: x}, data: {a: 1, binary: text}}"
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: x}, type: kubernetes.io/tls, stringData: {a: b}}"
	for _, c := range []struct{ kind, base, entry, want string }{
		{"ConfigMap", "", `literals: ['a="b=c"', "d='"]`, `data: {a: b=c, d: "'"}`},
		{"ConfigMap", "", "files: [dir/a.txt, b=binary]", `{data: {a.txt: "\ufeffkept\r\n"}, binaryData: {b: /w==}}`},
		{"ConfigMap", "", "envs: [a.env]", `data: {A: "'x' ", B: "", C: 1=2}`},
		{"ConfigMap", "", "env: utf16.env, options: {immutable: true}", `{data: {A: "1"}, immutable: true}`},
		{"ConfigMap", "", "envs: [latin.env]", "error: latin.env:2:1: this line is not valid UTF-8"},
		{"ConfigMap", "", "envs: [a.env], literals: [B=1]", `error: the key "B" is set twice in "x" (it is first set at a.env:3:1)`},
		{"ConfigMap", "", "literals: [novalue]", "error: 1:22: a literal must be KEY=VALUE"},
		{"ConfigMap", "", "files: [a=b=c]", "error: PATH or KEY=PATH"},
		{"ConfigMap", "", "behavior: merge", `error: there is no ConfigMap "x" in the build to merge`},
		{"ConfigMap", configMap, "literals: [b=2]", "error: already exists"},
		{"ConfigMap", configMap, "behavior: replace, literals: [b=2]", `data: {b: "2"}`},
		{"ConfigMap", configMap, "behavior: merge, files: [binary]", `{data: {a: "1"}, binaryData: {binary: /w==}}`},
		{"Secret", "", "literals: [a=b]", "{type: Opaque, data: {a: Yg==}}"},
		{"Secret", secret, "behavior: merge, literals: [c=d]", "{type: kubernetes.io/tls, data: {a: Yg==, c: ZA==}}"},
		{"Secret", secret, "behavior: merge, type: Opaque", "{type: Opaque, data: {a: Yg==}}"},
	} {
		t.Run(c.entry, func(t *testing.T) {
			got, err := generated(t, c.kind, c.base, c.entry)
			treetest.Expect(t, got, err, c.want)
		})
	}
}

func TestEncodeJoinsItsPiecesInOrder(t *testing.T) {
	docs := make([]string, 100)
	for i := range docs {
		docs[i] = fmt.Sprintf("kind: A\nmetadata:\n  name: a%d\n", i)
	}
	want := strings.Join(docs, "---\n")
	m, err := FromFiles(FSLoader(fstest.MapFS{"all": {Data: []byte(want)}}), "all")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := m.EncodeAsYAML(); string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

type oneFile struct {
	ifc.Loader
	text string
}

func (f oneFile) Load(string) ([]byte, error) { return []byte(f.text), nil }

func FuzzEnvFile(f *testing.F) {
	for _, text := range []string{"A=1\nB\n#C=3\n", "\ufeffA='1'\r\n", " \tA = 1 \n=2\n", "A=\xff", "A=1\r\r\nB\r", "\u00a0A==", "A=1\n\ufeffB=2"} {
		f.Add(text)
	}
	validator := provider.NewDepProvider().GetFieldValidator()
	f.Fuzz(func(t *testing.T, text string) {
		fields, err := appendEnvFile(nil, &diag.File{Text: text})
		pairs, theirErr := kv.NewLoader(oneFile{text: text}, validator).Load(types.KvPairSources{EnvSources: []string{"file"}})
		const theirLongestLine = 64 << 10 // kustomize drops the rest of the file there
		if isUTF16 := strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff"); isUTF16 || len(text) >= theirLongestLine {
			return
		}
		if (err != nil) != (theirErr != nil) {
			t.Fatalf("got %v, but kustomize %v", err, theirErr)
		}
		got, want := map[string]string{}, map[string]string{}
		for _, field := range fields {
			got[field.Key] = field.Value.Value
		}
		for _, pair := range pairs {
			want[pair.Key] = pair.Value
		}
		if !maps.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
