package e2e

import (
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/strake-dev/strake/api"
)

// TestFilesAsPeopleSaveThem saves each kind of file in each way, one at a time.
func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := map[string]string{
		"kustomization.yaml": "resources: [données/app.yaml]\npatches:\n- path: merge.yaml\n- path: ops.yaml\n  target: {name: b}\n" +
			"configMapGenerator:\n- name: c\n  envs: [settings.env]\n",
		"données/app.yaml": "kind: A\nmetadata: &m\n  name: a\ncopy: *m\ntext: |\n  é\n  two\n---\nkind: A\nmetadata:\n  name: b\n",
		"merge.yaml":       "kind: A\nmetadata:\n  name: a\nadded: 1\n---\nkind: A\nmetadata:\n  name: b\nadded: 2\n",
		"ops.yaml":         "- op: add\n  path: /more\n  value: 3\n",
		"settings.env":     "A=é\nB=2\n",
	}
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			return encoded
		}
	}
	ways := map[string]func(string) string{
		"BOM":              func(text string) string { return "\ufeff" + text },
		"CRLF":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
		"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
		"comments":         func(text string) string { return "# above\n\n" + text + "\n# below\n" },
		"YAML: markers":    func(text string) string { return "%YAML 1.1\n--- # first\n" + text + "...\n" },
		"YAML: empty":      func(text string) string { return "---\n---\n# nothing\n---\n" + text + "---\n---# end\n" },
	}

	build := func(t *testing.T, changed, text string) string {
		fsys := fstest.MapFS{}
		for name, content := range clean {
			if name == changed {
				content = text
			}
			fsys[name] = &fstest.MapFile{Data: []byte(content)}
		}
		result, err := api.Build(t.Context(), ".", api.Options{FS: api.FromFS(fsys), FailOnWarning: true})
		if err != nil {
			t.Fatal(err)
		}
		return string(result.YAML())
	}
	want := build(t, "", "")
	for name, text := range clean {
		for way, save := range ways {
			if strings.HasPrefix(way, "YAML") && !strings.HasSuffix(name, ".yaml") {
				continue
			}
			t.Run(name+"/"+way, func(t *testing.T) {
				if got := build(t, name, save(text)); got != want {
					t.Errorf("got:\n%s\nwant:\n%s", got, want)
				}
			})
		}
	}
}
