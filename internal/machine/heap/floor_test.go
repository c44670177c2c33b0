package heap

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
)

func read(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

var sink []byte

func TestCollectionWaitsForTheFloorAndThenResumes(t *testing.T) {
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	defer debug.SetGCPercent(debug.SetGCPercent(80))
	runtime.GC()
	DelayCollection()
	cycles := read("/gc/cycles/total:gc-cycles")
	for range floor / 2 >> 20 {
		sink = make([]byte, 1<<20)
	}
	if read("/gc/cycles/total:gc-cycles") != cycles {
		t.Error("a collection ran below the floor")
	}
	for read("/gc/gomemlimit:bytes") != math.MaxInt64 {
		sink = make([]byte, 1<<20)
	}
	if percent := read("/gc/gogc:percent"); percent != 80 {
		t.Errorf("GOGC is %d afterwards, want 80", percent)
	}
}

func TestUserSettingsStand(t *testing.T) {
	t.Setenv("GOGC", "50")
	limit := read("/gc/gomemlimit:bytes")
	DelayCollection()
	if got := read("/gc/gomemlimit:bytes"); got != limit {
		t.Errorf("the memory limit became %d", got)
	}
}
