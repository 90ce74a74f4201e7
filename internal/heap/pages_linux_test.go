//go:build !race

package heap

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"unsafe"
)

// mapping returns the lines of /proc/self/smaps for the mapping that holds p.
func mapping(t *testing.T, p *byte) (lines string) {
	t.Helper()
	maps, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Fatal(err)
	}
	address, inside := uintptr(unsafe.Pointer(p)), false
	for line := range strings.Lines(string(maps)) {
		var start, end uintptr
		if _, err := fmt.Sscanf(line, "%x-%x ", &start, &end); err == nil {
			inside = start <= address && address < end
		}
		if inside {
			lines += line
		}
	}
	return lines
}

func residentBytes(t *testing.T) int {
	t.Helper()
	text, err := os.ReadFile("/proc/self/statm")
	var size, resident int
	if err == nil {
		_, err = fmt.Sscan(string(text), &size, &resident)
	}
	if err != nil {
		t.Fatal(err)
	}
	return resident * os.Getpagesize()
}

// This rests on how the runtime handles stacks, which a release of Go may change.
func TestTheHeapGrowsIntoMarkedBlocksThatCostNothingBefore(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("this kernel has no huge pages")
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	before := residentBytes(t)
	useHugePages(4 * blockSize)
	if grown := residentBytes(t) - before; grown > blockSize/2 {
		t.Errorf("marking took %d MiB", grown>>20)
	}
	block := make([]byte, blockSize/4)
	if got := mapping(t, &block[len(block)-1]); !strings.Contains(got, " hg") {
		t.Errorf("a new allocation is not marked:\n%s", got)
	}
	runtime.KeepAlive(block)
}
