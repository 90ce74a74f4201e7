package edit

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/yamlio"
)

// A textFile is a file as UTF-8, which remembers how it was saved.
type textFile struct {
	*diag.File
	path  string // resolved
	saved string
}

func (f *File) readText(name string) (textFile, error) {
	folder := f.folder
	folder.Unrestricted = true
	path, err := folder.ResolveFile(name)
	if err != nil {
		return textFile{}, err
	}
	saved, err := folder.Read(path)
	if err != nil {
		return textFile{}, err
	}
	file, err := yamlio.Decode(saved)
	return textFile{file, path, saved.Text}, err
}

// encode gives text the file's encoding and byte order mark.
func (t textFile) encode(text string) string {
	const mark = "\uFEFF"
	var order binary.AppendByteOrder
	switch {
	case strings.HasPrefix(t.saved, mark):
		return mark + text
	case strings.HasPrefix(t.saved, "\xFF\xFE"):
		order = binary.LittleEndian
	case strings.HasPrefix(t.saved, "\xFE\xFF"):
		order = binary.BigEndian
	default:
		return text
	}
	var encoded []byte
	for _, unit := range utf16.Encode([]rune(mark + text)) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return string(encoded)
}
