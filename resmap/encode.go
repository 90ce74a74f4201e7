package resmap

import (
	"bytes"
	"io"
	"runtime"

	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
)

// EncodeAsYAML returns the resources as kustomize prints them, separated by ---.
func (m *ResMap) EncodeAsYAML() ([]byte, error) {
	pieces, err := m.Encode()
	return pieces.Bytes(), err
}

// Encoded is YAML in pieces, which can be written without joining them first.
type Encoded [][]byte

// Bytes returns the whole text.
func (pieces Encoded) Bytes() []byte { return bytes.Join(pieces, nil) }

// WriteTo writes the whole text.
func (pieces Encoded) WriteTo(w io.Writer) (written int64, err error) {
	for i := 0; i < len(pieces) && err == nil; i++ {
		var n int
		n, err = w.Write(pieces[i])
		written += int64(n)
	}
	return written, err
}

// Encode is [ResMap.EncodeAsYAML] in pieces, which are printed side by side.
func (m *ResMap) Encode() (Encoded, error) {
	// Several runs for each core, since resources of one kind, and so of one size, tend to stand together.
	const minRun, runsPerCore = 16, 16
	resources := m.Resources()
	run := max(minRun, len(resources)/(runsPerCore*runtime.GOMAXPROCS(0)))
	pieces := make([][]byte, (len(resources)+run-1)/run)
	err := parallel.For(len(pieces), func(piece int) (err error) {
		start, end := piece*run, min(len(resources), (piece+1)*run)
		size := 0
		for _, r := range resources[start:end] {
			size += printedSize(r.Root(), 0)
		}
		buf := make([]byte, 0, size)
		for i := start; i < end; i++ {
			if i > 0 {
				buf = append(buf, "---\n"...)
			}
			if buf, err = yamlio.AppendYAML(buf, resources[i].Root()); err != nil {
				return resources[i].Explain(err)
			}
		}
		pieces[piece] = buf
		return nil
	})
	if err != nil {
		return nil, err
	}
	return pieces, nil
}

// printedSize estimates generously, since a buffer that has to grow costs more than the printing.
func printedSize(n *tree.Node, indent int) int {
	const charsPerLine, punctuation = 32, 6
	size := len(n.Value) + len(n.Value)/charsPerLine*indent + punctuation
	for _, item := range n.Items {
		size += indent + printedSize(item, indent)
	}
	for i := range n.Fields {
		size += indent + len(n.Fields[i].Key) + printedSize(n.Fields[i].Value, indent+2)
	}
	return size
}
