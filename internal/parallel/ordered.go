package parallel

import (
	"iter"
	"runtime"
	"sync"
)

// Ordered yields fn(0) to fn(n-1) in order, computing them on all cores. It runs
// only a few calls ahead of the consumer, so few results are held at once. If
// the consumer stops early, it waits for the calls that have started.
func Ordered[T any](n int, fn func(i int) (T, error)) iter.Seq2[T, error] {
	type outcome struct {
		value T
		err   error
	}
	run := func(i int) (value T, err error) {
		defer Recover(&err)
		return fn(i)
	}
	return func(yield func(T, error) bool) {
		if n == 1 {
			yield(run(0))
			return
		}
		workers := min(n, runtime.GOMAXPROCS(0))
		pending := make([]chan outcome, n)
		window := 4 * workers
		work := make(chan int, window)
		var running sync.WaitGroup
		defer func() {
			close(work)
			for range work { // what has not started need not
			}
			running.Wait()
		}()
		for range workers {
			running.Go(func() {
				for i := range work {
					value, err := run(i)
					pending[i] <- outcome{value, err}
				}
			})
		}
		for i, next := 0, 0; i < n; i++ {
			for ; next < min(n, i+window); next++ {
				pending[next] = make(chan outcome, 1)
				work <- next
			}
			if o := <-pending[i]; !yield(o.value, o.err) {
				return
			}
		}
	}
}
