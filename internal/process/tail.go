package process

import (
	"bytes"
	"strings"
	"sync"
)

// tailSize is how many bytes a [Tail] shows.
const tailSize = 4 << 10

// A Tail keeps the end of a program's output, for an error message. The zero
// value is ready, and safe for concurrent use.
type Tail struct {
	mu   sync.Mutex
	kept []byte // one byte more than is shown, which tells that there was more
}

// Write never fails.
func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = lastBytes(append(t.kept, lastBytes(p)...))
	return len(p), nil
}

func lastBytes(p []byte) []byte { return p[max(0, len(p)-tailSize-1):] }

// String returns the last lines, without the space around them.
func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := bytes.TrimSpace(t.kept)
	if len(t.kept) <= tailSize {
		return string(text)
	}
	return "..." + strings.ToValidUTF8(string(text[max(0, bytes.IndexByte(text, '\n')):]), "")
}
