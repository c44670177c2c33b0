package main

// #include "bridge.h"
import "C"

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/parallel"
)

// statusError is an error whose status is known where it arises.
type statusError struct {
	status C.ascfast_status
	error
}

func badCall(format string, args ...any) error {
	return statusError{C.ASCFAST_BAD_CALL, fmt.Errorf(format, args...)}
}

func isNull(name string) error { return badCall("%s is NULL", name) }

func badData(err error) error { return statusError{C.ASCFAST_BAD_DATA, err} }

// report runs the body of a short call, and turns its error or panic into a status and a message.
func report(out *C.ascfast_error, body func() error) C.ascfast_status {
	err := guarded(body)
	if err == nil {
		return C.ASCFAST_OK
	}
	if out != nil {
		describe(out, err)
	}
	return statusOf(err)
}

func guarded(body func() error) (err error) {
	defer parallel.Recover(&err)
	return body()
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func statusOf(err error) C.ascfast_status {
	switch {
	case errors.Is(err, context.Canceled):
		return C.ASCFAST_CANCELLED
	case errors.Is(err, ascfast.ErrNotModel), errors.Is(err, ascfast.ErrDamagedModel), errors.Is(err, ascfast.ErrNewerModel):
		return C.ASCFAST_BAD_MODEL
	case is[*ascfast.OptionError](err):
		return C.ASCFAST_BAD_CALL
	case is[*ascfast.DataError](err), errors.Is(err, ascfast.ErrTooLarge):
		return C.ASCFAST_BAD_DATA
	}
	if known, ok := errors.AsType[statusError](err); ok {
		return known.status
	}
	return C.ASCFAST_INTERNAL
}

func (e statusError) Unwrap() error { return e.error }

func describe(out *C.ascfast_error, err error) {
	out.row, out.column = -1, -1
	text := err.Error()
	if fault, ok := errors.AsType[*ascfast.DataError](err); ok {
		out.row, out.column = C.int64_t(fault.Row), C.int64_t(fault.Column)
		text = place(fault) + fault.Err.Error()
		if errors.Is(err, ascfast.ErrNotFinite) {
			text += " (NaN or infinity)"
		}
	}
	message := unsafe.Slice((*byte)(unsafe.Pointer(&out.message)), len(out.message))
	text = strings.ToValidUTF8(text[:min(len(text), len(message)-1)], "")
	message[copy(message, text)] = 0
}

// place counts from 0, as callers in C and Python do.
func place(fault *ascfast.DataError) string {
	switch {
	case fault.Row >= 0 && fault.Column >= 0:
		return fmt.Sprintf("row %d, column %d (counting from 0): ", fault.Row, fault.Column)
	case fault.Row >= 0:
		return fmt.Sprintf("row %d (counting from 0): ", fault.Row)
	case fault.Column >= 0:
		return fmt.Sprintf("column %d (counting from 0): ", fault.Column)
	}
	return ""
}
