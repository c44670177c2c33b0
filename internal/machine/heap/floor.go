package heap

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
)

// floor is the memory that a run may take before the first collection. Most runs end below it.
const floor = 160 << 20

// DelayCollection keeps the garbage collector out of short runs, unless the user has tuned it.
func DelayCollection() {
	if tunedByUser() {
		return
	}
	percent := debug.SetGCPercent(-1)
	debug.SetMemoryLimit(floor)
	// The first collection frees this object, and that restores the usual pacing.
	runtime.AddCleanup(new([64]byte), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, percent)
}

func tunedByUser() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }
