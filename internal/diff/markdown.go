package diff

import (
	"fmt"
	"io"
	"strings"

	"github.com/strake-dev/strake/api/diag"
)

const (
	// maxMarkdown leaves room under the 65,536 characters of a comment on GitHub.
	maxMarkdown = 60_000

	// maxChange keeps one large object, such as a new CRD, from crowding out all others.
	maxChange = 8_000
)

// WriteMarkdown prints the report as a comment for a pull request, and says what did not
// fit in one. All of the users' text is inside code, where no markup, link or mention takes effect.
func (r *Report) WriteMarkdown(w io.Writer) error {
	m := markdown{}
	m.text.WriteString("**" + r.summary() + "**\n")
	var errs []string
	for _, d := range diag.From(r.Diagnostics.Err()) {
		errs = append(errs, diag.Printable(d.Error()))
	}
	if errs != nil {
		m.add(fenced("text", errs))
	}
	for _, s := range r.sections() {
		heading := "\n### " + s.title(codeSpan) + "\n"
		if len(s.changes) == 0 {
			m.add(heading)
		}
		for _, change := range s.changes {
			var texts []string
			for _, l := range change.lines() {
				texts = append(texts, l.String())
			}
			if m.add(heading + fenced("diff", texts)) {
				heading = ""
			}
		}
	}
	if m.leftOut > 0 {
		fmt.Fprintf(&m.text, "\n**%s did not fit here.** Run `strake diff` to see them all.\n", counted(m.leftOut, "more change"))
	}
	_, err := io.WriteString(w, m.text.String())
	return err
}

type markdown struct {
	text    strings.Builder
	leftOut int
}

func (m *markdown) add(block string) (fits bool) {
	if fits = m.text.Len()+len(block) <= maxMarkdown; fits {
		m.text.WriteString(block)
	} else {
		m.leftOut++
	}
	return fits
}

func fenced(language string, lines []string) string {
	var body strings.Builder
	for i, text := range lines {
		if body.Len()+len(text) > maxChange {
			fmt.Fprintf(&body, "  (%s left out; run strake diff to see them)\n", counted(len(lines)-i, "more line"))
			break
		}
		body.WriteString(text + "\n")
	}
	fence := backticksAround(body.String(), 3)
	return "\n" + fence + language + "\n" + body.String() + fence + "\n"
}

func codeSpan(text string) string {
	text = diag.Printable(text)
	ticks := backticksAround(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// backticksAround returns a run longer than any in text, which text therefore cannot close.
func backticksAround(text string, least int) string {
	for run := range strings.FieldsFuncSeq(text, func(char rune) bool { return char != '`' }) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
