// Package heap tunes the memory of a short-lived process. Only main packages may
// call it: a library leaves such things to its caller.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// floor is how large the heap may grow before collecting it is worth the time.
	floor = 128 << 20

	// minPercent is GOGC for a heap that is large already.
	minPercent = 300

	// shortRun is how long the smallest builds take, which huge pages would only slow.
	shortRun = time.Millisecond
)

// Tune trades memory for time, unless the user has chosen with GOGC or GOMEMLIMIT.
func Tune() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	time.AfterFunc(shortRun, pace)
}

// pace makes room for the heap to grow until the next collection, and does so again after each one.
func pace() {
	const runtimeFloor = 4 << 20 // which the runtime scales by GOGC too
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := int(max(sample[0].Value.Uint64(), runtimeFloor))
	percent := max(minPercent, floor/(live/100)-100)
	useHugePages(live / 100 * percent)
	debug.SetGCPercent(percent)

	type garbage struct{ _ *byte } // with a pointer, so that it shares its block with nothing
	runtime.AddCleanup(new(garbage), func(struct{}) { pace() }, struct{}{})
}
