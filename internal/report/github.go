package report

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/strake-dev/strake/api/diag"
)

// writeAnnotations prints GitHub Actions' workflow commands, one a line. The
// escapes keep a user's text from starting a command of its own.
func writeAnnotations(w io.Writer, list diag.List) error {
	escapeProperty := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	commands := map[diag.Severity]string{diag.Error: "error", diag.Warning: "warning", diag.Info: "notice"}
	var out strings.Builder
	for _, d := range list {
		out.WriteString("::" + commands[d.Severity] + " title=strake")
		if d.Pos.IsValid() {
			out.WriteString(",file=" + escapeProperty.Replace(diag.Printable(filepath.ToSlash(d.Pos.FileName()))))
		}
		if d.Pos.Line > 0 {
			fmt.Fprintf(&out, ",line=%d", d.Pos.Line)
		}
		if d.Pos.Column > 0 {
			fmt.Fprintf(&out, ",col=%d", d.Pos.Column)
		}
		lines := strings.Split(strings.ReplaceAll(fullText(d), "%", "%25"), "\n")
		for i, line := range lines {
			lines[i] = diag.Printable(line)
		}
		out.WriteString("::" + strings.Join(lines, "%0A") + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}
