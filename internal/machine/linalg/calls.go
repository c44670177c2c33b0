package linalg

import "sync/atomic"

// routine is a call that a backend counts.
type routine uint8

const (
	callDsyevr routine = iota
	callDpotrf
	callSgemm
	callDgemm
	callQL
	routines
)

var routineNames = [routines]string{"dsyevr", "dpotrf", "sgemm", "dgemm", "ql"}

// tally counts calls by routine. A nil one counts nothing.
type tally [routines]atomic.Int64

func (t *tally) add(r routine) {
	if t != nil {
		t[r].Add(1)
	}
}

// Calls returns how often each routine has run for a backend that [New] made,
// its copies included: OpenBLAS's dsyevr, dpotrf, sgemm and dgemm, or ql, the
// Go backend's eigensolver. Routines that never ran are left out.
func (b Backend) Calls() map[string]int {
	calls := map[string]int{}
	for r, name := range routineNames {
		if b.calls != nil && b.calls[r].Load() > 0 {
			calls[name] = int(b.calls[r].Load())
		}
	}
	return calls
}
