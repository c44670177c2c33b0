package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
)

// heapFloor is the memory that a run may take before the first collection. Most runs end below it.
const heapFloor = 160 << 20

// tuneMemory keeps the garbage collector out of short runs, unless the user has tuned it.
func tuneMemory() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	percent := debug.SetGCPercent(-1)
	debug.SetMemoryLimit(heapFloor)
	// The first collection frees this object, and that restores the usual pacing.
	runtime.AddCleanup(new([64]byte), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, percent)
}
