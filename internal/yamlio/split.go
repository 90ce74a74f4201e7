package yamlio

import "strings"

// chunkSize is enough text to make a parser of its own worth starting.
const chunkSize = 8 << 10

// A chunk is one or more whole documents. One that may be JSON has a chunk to itself.
type chunk struct {
	text string
	line int // how many lines come before it
}

// split cuts text at document markers, so that the pieces can be parsed side by side.
func split(text string) []chunk {
	var chunks []chunk
	start, line := 0, 0
	for at := 0; ; {
		found := strings.Index(text[at:], "\n---")
		if found < 0 {
			return append(chunks, chunk{text[start:], line})
		}
		marker := at + found + 1
		at = marker + len("---")

		next := marker
		switch {
		case strings.HasPrefix(text[at:], "#"):
			next = at // not a marker in YAML, but kustomize takes it for one
		case at < len(text) && !strings.ContainsAny(text[at:at+1], " \t\r\n"):
			continue
		case marker-start < chunkSize && !mayBeJSON(text[start:marker]) && !mayBeJSON(text[marker:]):
			continue
		case endsInDirective(text[start:marker]):
			continue // a directive belongs to the document below it
		}
		chunks = append(chunks, chunk{text[start:marker], line})
		line += strings.Count(text[start:marker], "\n")
		start = next
	}
}

// endsInDirective reports whether the last line, comments and blank ones aside, starts with %.
func endsInDirective(text string) bool {
	for text != "" {
		start := strings.LastIndexByte(text[:len(text)-1], '\n') + 1
		if line := strings.TrimSpace(text[start:]); line != "" && line[0] != '#' {
			return text[start] == '%'
		}
		text = text[:start]
	}
	return false
}
