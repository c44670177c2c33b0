//go:build openblas && cgo

package openblas

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestCallsAreSingleThreadedAndBounded(t *testing.T) {
	before := Threads()
	var inFlight atomic.Int32
	var group sync.WaitGroup
	for range 4 * maxCalls {
		group.Go(func() {
			Call(func() {
				if n := inFlight.Add(1); n > maxCalls || Threads() != 1 {
					t.Errorf("%d calls are in flight, on %d threads each", n, Threads())
				}
				time.Sleep(time.Millisecond)
				inFlight.Add(-1)
			})
		})
	}
	group.Wait()
	if Threads() != before {
		t.Errorf("the host had %d threads, and now has %d", before, Threads())
	}
	if StopWorkers(); Threads() != 1 {
		t.Errorf("%d threads are left", Threads())
	}
}
