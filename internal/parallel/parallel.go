// Package parallel spreads a loop over the processor's cores.
//
// The caller's goroutine always takes part, so loops nest without deadlock, and
// a loop that finds every core busy costs little more than a plain one.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// For calls fn for each index below n. It returns the error of the lowest index
// that failed, whatever the scheduling, and may skip the indexes above that one.
// A panic in fn becomes an error.
func For(n int, fn func(i int) error) error {
	return Workers(runtime.GOMAXPROCS(0), n, fn)
}

// Batches is [For] for calls so cheap that each worker should take size of them
// at a time.
func Batches(n, size int, fn func(i int) error) error {
	return For((n+size-1)/size, func(batch int) error {
		for i := batch * size; i < min(n, (batch+1)*size); i++ {
			if err := fn(i); err != nil {
				return err
			}
		}
		return nil
	})
}

// Workers is [For] with a given number of workers, for calls that mostly wait.
func Workers(workers, n int, fn func(i int) error) error {
	if n <= 1 || workers <= 1 {
		for i := range n {
			if err := call(fn, i); err != nil {
				return err
			}
		}
		return nil
	}
	l := &loop{n: int64(n), fn: fn}
	l.failedAt.Store(l.n)
	l.pending.Add(n)
	for range min(workers, n) - 1 {
		go l.work()
	}
	l.work()
	l.pending.Wait()
	return l.err
}

type loop struct {
	n       int64
	fn      func(int) error
	next    atomic.Int64
	pending sync.WaitGroup // counts calls, so that nobody waits for a worker that found nothing to do

	mu       sync.Mutex
	failedAt atomic.Int64
	err      error
}

func (l *loop) work() {
	for i := l.next.Add(1) - 1; i < l.n; i = l.next.Add(1) - 1 {
		if i < l.failedAt.Load() {
			if err := call(l.fn, int(i)); err != nil {
				l.fail(i, err)
			}
		}
		l.pending.Done()
	}
}

func (l *loop) fail(i int64, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i < l.failedAt.Load() {
		l.failedAt.Store(i)
		l.err = err
	}
}

func call(fn func(int) error, i int) (err error) {
	defer Recover(&err)
	return fn(i)
}

// A PanicError is a fault in strake or in a caller's plugin, not in the input.
type PanicError struct {
	Reason string
	Stack  []byte
}

func (e *PanicError) Error() string {
	return fmt.Sprintf("internal error, please report it: %s\n%s", e.Reason, e.Stack)
}

// Recover stores a panic in *err as a [*PanicError]. Defer it.
func Recover(err *error) {
	if reason := recover(); reason != nil {
		*err = &PanicError{Reason: fmt.Sprint(reason), Stack: debug.Stack()}
	}
}
