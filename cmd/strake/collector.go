package main

import (
	"os"
	"runtime/debug"
)

func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(800)
	}
}
