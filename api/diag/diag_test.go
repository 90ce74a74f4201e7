package diag

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"testing"
)

func TestFromKeepsEveryDiagnosticAndCause(t *testing.T) {
	file := &File{Name: "a.yaml"}
	first := Errorf(Pos{file, 2, 3}, "cannot read: %w", fs.ErrNotExist).WithNote("a note").WithHint("a hint")
	list := From(errors.Join(fmt.Errorf("wrapped: %w", first), List{Errorf(Pos{File: file}, "whole file")}, fs.ErrClosed))

	if want := "a.yaml:2:3: cannot read: file does not exist (a note) (a hint)\na.yaml: whole file\nfile already closed"; list.Error() != want {
		t.Errorf("got:\n%s", list)
	}
	if !errors.Is(list, fs.ErrNotExist) || !errors.Is(list, fs.ErrClosed) {
		t.Error("a cause was lost")
	}
	if From(nil) != nil || At(Pos{File: file}, nil) != nil || (List{Warnf(Pos{}, "only a warning")}).Err() != nil {
		t.Error("an error came of nothing")
	}
}

func TestAtLeavesTheOriginalAlone(t *testing.T) {
	shared, file := Errorf(Pos{}, "shared"), &File{Name: "a.yaml"}
	placed := At(Pos{file, 9, 9}, At(Pos{file, 1, 0}, shared))
	if placed.Error() != "a.yaml:1: shared" || shared.Pos.IsValid() {
		t.Errorf("got %v from %v", placed, shared)
	}
}

func TestLogSortsAndDropsRepeats(t *testing.T) {
	var log Log
	for _, pos := range []Pos{{&File{Name: "b"}, 1, 1}, {&File{Name: "a"}, 10, 1}, {&File{Name: "a"}, 9, 1}, {&File{Name: "b"}, 1, 1}} {
		log.Add(Warnf(pos, "w"))
	}
	if got := log.List().Error(); got != "a:9:1: w\na:10:1: w\nb:1:1: w" {
		t.Errorf("got:\n%s", got)
	}
}

func TestJSON(t *testing.T) {
	d := Errorf(Pos{&File{Name: "a.yaml", Text: "never shown"}, 6, 13}, "wrong")
	d.Resource, d.Field = "Pod", "spec"
	got, err := json.Marshal(d)
	if want := `{"severity":"error","message":"wrong","resource":"Pod","field":"spec","file":"a.yaml","line":6,"column":13}`; string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestSuggesting(t *testing.T) {
	for word, want := range map[string]string{
		"resorces": "did you mean `resources`?", "IMAGES": "did you mean `images`?", "images": "", "patches": "", "": "",
	} {
		if got := Errorf(Pos{}, "").Suggesting(word, []string{"replicas", "resources", "images"}).Hint; got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}
