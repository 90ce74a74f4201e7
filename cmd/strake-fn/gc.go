package main

import (
	"os"
	"runtime/debug"
)

// tuneCollector trades memory for time in a program whose life is short, unless the user has chosen.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
}
