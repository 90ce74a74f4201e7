package heap

import (
	"os"
	"syscall"
	"unsafe"
)

// blockSize is a power of two, as the size of a stack is.
const blockSize = 64 << 20

// useHugePages has about the next size bytes of the heap come in huge pages, where the
// kernel gives those only on request. Faults on small ones take a quarter of a build's time.
//
// The runtime has no such option, but it reuses what it has mapped. So this has it map
// blocks, marks them, and lets them go. Each is the stack of a goroutine, since that is
// freed when it ends: anything else would wait for a collection, which costs more than
// a small build gains. What is never touched takes no memory.
func useHugePages(size int) {
	if size < blockSize/2 {
		return
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		markOwnStack()
		useHugePages(size - blockSize)
	}()
	<-done
}

func markOwnStack() {
	var top byte
	growStack(false)
	size := unsafe.Sizeof(frame{})
	end := uintptr(unsafe.Pointer(&top)) &^ uintptr(os.Getpagesize()-1)
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, end-size, size, syscall.MADV_HUGEPAGE) // it is only advice
}

// A frame is a block, less room for the callers of a function that has one.
type frame [blockSize - 128<<10]byte

// growStack needs room for an argument, but never writes it.
//
//go:noinline
func growStack(never bool) {
	if never {
		take(frame{})
	}
}

//go:noinline
func take(frame) {}
