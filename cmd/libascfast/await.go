package main

// #include "bridge.h"
import "C"

import (
	"context"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/ascfast/ascfast"
)

// patience is how long a signal or a cancellation may go unnoticed.
const patience = 10 * time.Millisecond

// await is report for a call that may be long. The body runs on Go's threads,
// while the caller's thread takes the host's signals and watches for ascfast_cancel.
func await(out *C.ascfast_error, handle *C.ascfast_options, body func(context.Context, ascfast.Options) error) C.ascfast_status {
	return report(out, func() error {
		opts, err := optionsOf(handle)
		if err != nil {
			return err
		}
		C.bridge_guard_sigchld()
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		done := make(chan error, 1)
		go func() { done <- guarded(func() error { return body(ctx, opts) }) }()
		ticker := time.NewTicker(patience)
		defer ticker.Stop()
		for {
			select {
			case err := <-done:
				return spelled(err, opts)
			case <-ticker.C:
				if C.bridge_deliver_signals(); cancelled(handle) {
					cancel()
				}
			}
		}
	})
}

func cancelled(handle *C.ascfast_options) bool {
	return handle != nil && atomic.LoadInt32((*int32)(unsafe.Pointer(&header(handle).cancelled))) != 0
}
