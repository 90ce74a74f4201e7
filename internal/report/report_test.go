package report

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/resource"
)

func sample() Report {
	file := &diag.File{Name: "a b,c/x.yaml", Text: "size: 9\n"}
	return Report{
		Diagnostics: diag.List{
			{
				Severity: diag.Error, Pos: diag.Pos{File: file, Line: 1, Column: 7}, Resource: `Thing "a"`, Field: "size",
				Message: "100% wrong\r\n::stop-commands::x", Hint: "less",
			},
			{Severity: diag.Info, Message: "nowhere"},
		},
		Checked: 1, Exempt: 2,
		NoSchema: map[resource.Gvk]int{resource.NewGvk("a.io/v1", "Rare"): 1, resource.NewGvk("b.io/v1", "Common"): 2},
	}
}

func write(t *testing.T, r Report, format Format) (stdout, stderr string) {
	t.Helper()
	var out, errOut strings.Builder
	if err := r.Write(format, &out, &errOut, diag.Printer{}); err != nil {
		t.Fatal(err)
	}
	return out.String(), errOut.String()
}

func TestText(t *testing.T) {
	const summary = `1 object checked: 1 error, 0 warnings; 2 exempt
3 objects had no schema (see --crds, --cluster and --schemas):
     2  b.io/v1 Common
     1  a.io/v1 Rare
`
	if stdout, stderr := write(t, sample(), Text); stdout != "" || !strings.Contains(stderr, "1 | size: 9") || !strings.HasSuffix(stderr, summary) {
		t.Errorf("got %q and\n%s", stdout, stderr)
	}
}

func TestAnnotationsKeepTextAsText(t *testing.T) {
	const want = "::error title=strake,file=a b%2Cc/x.yaml,line=1,col=7::Thing \"a\": size: 100%25 wrong\uFFFD%0A::stop-commands::x%0Ahint: less\n" +
		"::notice title=strake::nowhere\n"
	if stdout, _ := write(t, sample(), GitHub); stdout != want {
		t.Error(cmp.Diff(want, stdout))
	}
}

func TestJSONAndSARIF(t *testing.T) {
	const location = "runs[0].results[0].locations[0].physicalLocation."
	for _, c := range []struct {
		report     Report
		format     Format
		path, want string
	}{
		{Report{}, JSON, "diagnostics", "[]"},
		{sample(), JSON, "diagnostics[0].column", "7"},
		{sample(), JSON, "summary.noSchema", "3"},
		{Report{}, SARIF, "runs[0].results", "[]"},
		{sample(), SARIF, location + "artifactLocation.uri", `"a%20b,c/x.yaml"`},
		{sample(), SARIF, location + "region", `{"startColumn":7,"startLine":1}`},
		{sample(), SARIF, "runs[0].results[1]", `{"level":"note","message":{"text":"nowhere"},"ruleId":"validation"}`},
	} {
		stdout, stderr := write(t, c.report, c.format)
		docs, err := yamlio.ParseString("report", stdout)
		if err != nil || !json.Valid([]byte(stdout)) || stderr != "" {
			t.Fatal(err, stdout, stderr)
		}
		if got, _ := yamlio.AppendJSON(nil, docs[0].Locate(c.path).Node); string(got) != c.want {
			t.Errorf("%s of %s is %s, want %s", c.path, c.format, got, c.want)
		}
	}
}
