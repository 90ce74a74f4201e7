package parallel

import (
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"
)

func TestNestedLoopsCallEachIndexOnce(t *testing.T) {
	for _, n := range []int{0, 1, 7, 64} {
		calls := make([]atomic.Int32, n*n)
		err := For(n, func(i int) error {
			return Batches(n, 3, func(j int) error { calls[i*n+j].Add(1); return nil })
		})
		for i := range calls {
			if calls[i].Load() != 1 || err != nil {
				t.Fatalf("of %d, index %d was called %d times: %v", n, i, calls[i].Load(), err)
			}
		}
	}
}

func TestLowestErrorWinsThoughItComesLast(t *testing.T) {
	others := make(chan struct{})
	err := Workers(4, 4, func(i int) error {
		switch i {
		case 0:
			return nil
		case 1:
			<-others
		case 2:
			defer close(others)
		}
		return fmt.Errorf("index %d", i)
	})
	if fmt.Sprint(err) != "index 1" {
		t.Error(err)
	}
}

func TestPanicsBecomeErrors(t *testing.T) {
	errs := []error{Workers(1, 3, func(int) error { panic("oops") }), Workers(3, 3, func(int) error { panic("oops") })}
	for _, err := range Ordered(1, func(int) (int, error) { panic("oops") }) {
		errs = append(errs, err)
	}
	for i := range 3 {
		if p, ok := errors.AsType[*PanicError](errs[i]); !ok || p.Reason != "oops" {
			t.Errorf("%d: got %v", i, errs[i])
		}
	}
}

func TestOrderedStaysCloseToItsConsumer(t *testing.T) {
	const stopAt = 200
	var started, finished atomic.Int64
	next, window := 0, 4*runtime.GOMAXPROCS(0)
	for value, err := range Ordered(100_000, func(i int) (int, error) {
		started.Add(1)
		defer finished.Add(1)
		runtime.Gosched()
		return i, map[int]error{3: errors.ErrUnsupported}[i]
	}) {
		if value != next || (err != nil) != (next == 3) || started.Load() > int64(next+window) {
			t.Fatalf("at %d: got %d, %v, with %d started", next, value, err, started.Load())
		}
		if next++; next == stopAt {
			break
		}
	}
	if next != stopAt || started.Load() != finished.Load() {
		t.Errorf("stopped at %d, with %d started and %d finished", next, started.Load(), finished.Load())
	}
}
