//go:build unix

package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func TestKeepsLinksAndPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("real/sub", 0o777))
	must(t, os.Symlink("real/sub", "folder"))
	must(t, os.Symlink("../file", "folder/link"))
	must(t, Write("folder/link", strings.NewReader("made")))
	expect(t, "real/file", "made")

	must(t, os.Chmod("real/file", 0o772))
	must(t, Write("folder/link", strings.NewReader("replaced")))
	expect(t, "real/file", "replaced")
	if info, _ := os.Stat("real/file"); info.Mode().Perm() != 0o772 {
		t.Errorf("the mode became %v", info.Mode())
	}
}

type failing struct{}

func (failing) WriteTo(w io.Writer) (int64, error) {
	n, _ := io.WriteString(w, "half")
	return int64(n), io.ErrUnexpectedEOF
}

func TestFailureChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("old", []byte("whole"), 0o666))
	for _, name := range []string{"old", "new"} {
		if err := Write(name, failing{}); !errors.Is(err, io.ErrUnexpectedEOF) || !strings.Contains(err.Error(), name) {
			t.Errorf("got %v", err)
		}
	}
	expect(t, "old", "whole")
	if entries, _ := os.ReadDir("."); len(entries) != 1 {
		t.Errorf("left %v", entries)
	}
}

func TestWritesToOpenDescriptors(t *testing.T) {
	reader, writer, err := os.Pipe()
	must(t, err)
	defer reader.Close()
	must(t, Write(fmt.Sprint("/dev/fd/", writer.Fd()), strings.NewReader("piped")))
	writer.Close()
	if got, _ := io.ReadAll(reader); string(got) != "piped" {
		t.Errorf("the pipe gave %q", got)
	}

	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	defer log.Close()
	fmt.Fprint(log, "earlier, ")
	must(t, Write(fmt.Sprint("/dev/fd/", log.Fd()), strings.NewReader("later")))
	expect(t, log.Name(), "earlier, later")
}
