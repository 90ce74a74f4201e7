package diag

import (
	"strings"
	"testing"
	"unicode"
)

func printed(t *testing.T, d *Diagnostic) string {
	t.Helper()
	var out strings.Builder
	if err := (Printer{}).Print(&out, List{d}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestExcerpt(t *testing.T) {
	long := strings.Repeat("x", 200)
	for _, c := range []struct {
		text         string
		line, column int32
		want         string
	}{
		{"a: 1\r\nb: \"x y\" # why\r\n", 2, 4, "  2 | b: \"x y\" # why\n    |    ^^^^^\n"},
		{"é:\tvalue # why", 1, 4, "  1 | é: value # why\n    |    ^^^^^\n"},
		{"key: value", 1, 0, "  1 | key: value\n"},
		{"key: value", 7, 1, ""},
		{long + " a, " + long, 1, 202, "  1 | …" + long[:58] + " a, " + long[:57] + "…\n    | " + strings.Repeat(" ", 60) + "^\n"},
		{"kind: Secret\ndata:\n  key: value", 3, 3, "  3 |   key: ***\n    |   ^^^\n"},
		{"kind: Secret\n---\ndata:\n  key: value", 4, 8, "  4 |   key: value\n    |        ^^^^^\n"},
		{"secretGenerator: []\nresources:\n- a.yaml", 3, 3, "  3 | - a.yaml\n    |   ^^^^^^\n"},
	} {
		_, got, _ := strings.Cut(printed(t, Errorf(Pos{&File{Name: "f", Text: c.text}, c.line, c.column}, "m")), "\n")
		if got != c.want {
			t.Errorf("%q: got\n%swant\n%s", c.text, got, c.want)
		}
	}
}

func TestNoLineShowsASecret(t *testing.T) {
	check := func(name string, file *File, sensitive bool) {
		for line := range int32(strings.Count(file.Text, "\n") + 1) {
			d := Errorf(Pos{file, line + 1, 1}, "m")
			d.Sensitive = sensitive
			if got := printed(t, d); strings.Contains(got, "hunter2") {
				t.Errorf("%s:\n%s", name, got)
			}
		}
	}
	for name, text := range map[string]string{
		"data":                  "kind: Secret\ndata:\n  a: hunter2",
		"kind last":             "data:\n  a: hunter2\nkind: 'Secret'",
		"no kind":               "stringData:\n  a: hunter2",
		"block":                 "kind: Secret\nstringData:\n  a: |\n    hunter2\n    user: hunter2\n    - hunter2",
		"flow":                  "{kind: Secret, data: {a: hunter2}}",
		"JSON":                  "{\n\"kind\": \"Secret\",\n\"data\": {\n\"a\":\"hunter2\"}}",
		"CRLF":                  "kind: Secret\r\ndata:\r\n  a: hunter2\r\n",
		"in a list":             "kind: List\nitems:\n- kind: Secret\n  data:\n    a: hunter2",
		"annotation":            "kind: Secret\nmetadata:\n  annotations:\n    last-applied: hunter2",
		"no space":              "kind: Secret\ndata:\n  a:hunter2",
		"literal":               "secretGenerator:\n- name: s\n  literals:\n  - a=hunter2\n  - 'b=hunter2: x'\n- {literals: [a=hunter2]}",
		"generator":             "kind: SecretGenerator\nliterals:\n- a=hunter2",
		"inline patch":          "patches:\n- target: {kind: Secret}\n  patch: |\n    - op: add\n      value: hunter2",
		"unindented key":        "kind: Secret\nstringData:\n  key: |\n-----BEGIN KEY-----\nhunter2\n-----END KEY-----",
		"unindented type":       "kind: Secret\nstringData:\n  config: |\ntype: basic\n  password: hunter2",
		"password in URL":       "resources:\n- https://user:hunter2@example.com/repo//base",
		"token as user":         "resources: [\"git::https://hunter2@example.com/repo\"]",
		"token in query":        "resources:\n- https://example.com/a.yaml?token=hunter2",
		"URL beside a Secret":   "secretGenerator: []\ncomponents:\n- ssh://user:hunter2@example.com/repo",
		"URL of a chart's repo": "helmCharts:\n- repo: oci://user:hunter2@example.com/charts",
	} {
		check(name, &File{Text: text}, false)
	}
	check("sensitive file", &File{Text: "hunter2: hunter2", Sensitive: true}, false)
	check("sensitive diagnostic", &File{Text: "- op: add\n  value: hunter2"}, true)
}

func FuzzPrintIsOnlyText(f *testing.F) {
	for _, text := range []string{"\x1b[2J\x1b]0;title\a", "a\rb\b", "\u009b31m", "\u202eright to left", "\x00\xff", "a\nf:1:1: error: forged", "'"} {
		f.Add(text, uint8(1), uint8(1))
	}
	f.Fuzz(func(t *testing.T, text string, line, column uint8) {
		d := Errorf(Pos{&File{Name: text, Text: text}, int32(line), int32(column)}, "%s", text).WithNote("%s", text).WithHint("%s", text)
		d.Resource, d.Field = text, text
		for i, got := range strings.Split(strings.TrimSuffix(printed(t, d), "\n"), "\n") {
			if strings.ContainsFunc(got, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
				t.Errorf("a control character got through: %q", got)
			}
			if i > 0 && !strings.HasPrefix(got, "  ") {
				t.Errorf("a line could pass for another diagnostic: %q", got)
			}
		}
	})
}
