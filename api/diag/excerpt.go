package diag

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const maxExcerptWidth = 120

var (
	secretMarker = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\bkind["']?\s*:\s*["']?Secret(List)?\b|secretGenerator|\bstringData\b`)
	})
	urlPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`://[^\s"']+`) })
	leadingKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[\s-]*["']?[\w./-]+["']?:(\s|$)`)
	})
)

// harmlessSections are the top-level keys under which even a document that
// defines a Secret holds no secret value.
var harmlessSections = []string{
	"resources", "bases", "components", "crds", "configurations", "images", "replicas", "labels", "commonLabels", "configMapGenerator",
}

// harmlessLines are the same for keys whose value is one word, so that what follows them may be anything.
var harmlessLines = []string{"apiVersion", "kind", "namespace", "namePrefix", "nameSuffix"}

// A source is a file cut into lines, each marked if it may hold a secret.
type source struct {
	lines  []string
	secret []bool
}

func newSource(file *File) *source {
	s := &source{lines: strings.Split(file.Text, "\n")}
	s.secret = make([]bool, len(s.lines))
	start := 0
	for end := range len(s.lines) + 1 {
		if end < len(s.lines) && !isMarker(s.lines[end]) {
			continue
		}
		if slices.ContainsFunc(s.lines[start:end], mentionsSecret) {
			s.markSecrets(start, end)
		}
		start = end
	}
	return s
}

func isMarker(line string) bool {
	rest, found := strings.CutPrefix(line, "---")
	return found && (rest == "" || strings.ContainsAny(rest[:1], " \t\r#"))
}

func mentionsSecret(line string) bool {
	return (strings.Contains(line, "ecret") || strings.Contains(line, "stringData")) && secretMarker().MatchString(line)
}

// markSecrets works on text, not on a tree, since the document may be the very
// one that failed to parse.
func (s *source) markSecrets(start, end int) {
	harmless := false
	for i := start; i < end; i++ {
		key, _, _ := strings.Cut(s.lines[i], ":")
		if key != "" && !strings.ContainsAny(key[:1], " \t\r-#") {
			harmless = slices.Contains(harmlessSections, key)
		}
		s.secret[i] = !harmless && !slices.Contains(harmlessLines, key)
	}
}

// excerpt returns the line to show for d, and the columns to underline.
func (s *source) excerpt(d *Diagnostic) (text string, start, width int) {
	index := int(d.Pos.Line) - 1
	if index >= len(s.lines) || d.Pos.File.Sensitive {
		return "", 0, 0
	}
	text = strings.TrimRight(s.lines[index], "\r ")
	if d.Sensitive || s.secret[index] {
		text = masked(text)
	}
	line := []rune(Printable(withoutCredentials(text)))
	start = int(d.Pos.Column) - 1
	if start < 0 || start >= len(line) {
		return string(line[:min(len(line), maxExcerptWidth)]), 0, 0
	}
	if hidden := start - maxExcerptWidth/2; hidden > 0 && len(line) > maxExcerptWidth {
		line, start = line[hidden:], start-hidden
		line[0] = '…'
	}
	if len(line) > maxExcerptWidth {
		line = append(line[:maxExcerptWidth], '…')
	}
	return string(line), start, tokenWidth(line[start:])
}

// masked keeps only the key of a line, and nothing of a line without one.
func masked(line string) string {
	key := leadingKey().FindString(line)
	if key == "" || key == line {
		return key
	}
	return key + "***"
}

// withoutCredentials hides the user, the password and any token of each URL in a line.
func withoutCredentials(line string) string {
	return urlPattern().ReplaceAllStringFunc(line, func(url string) string {
		url, query, hasQuery := strings.Cut(url, "?")
		if at := strings.LastIndexByte(url, '@'); at >= 0 && !strings.HasSuffix(url[:at], "://git") {
			url = "://***" + url[at:]
		}
		if !hasQuery {
			return url
		}
		parameters := strings.Split(query, "&")
		for i, parameter := range parameters {
			if name, _, _ := strings.Cut(parameter, "="); !slices.Contains([]string{"ref", "version", "timeout", "submodules"}, name) {
				parameters[i] = "***"
			}
		}
		return url + "?" + strings.Join(parameters, "&")
	})
}

// tokenWidth guesses how far the key or value at the start of text reaches.
func tokenWidth(text []rune) int {
	if quote := text[0]; quote == '"' || quote == '\'' {
		if end := slices.Index(text[1:], quote); end >= 0 {
			return end + 2
		}
	}
	for i := 1; i < len(text); i++ {
		endsWord := i+1 == len(text) || text[i+1] == ' '
		if endsWord && strings.ContainsRune(":,", text[i]) || text[i] == ' ' && !endsWord && text[i+1] == '#' {
			return i
		}
	}
	return len(text)
}
