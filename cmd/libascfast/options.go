package main

// #include "bridge.h"
import "C"

import (
	"context"
	"encoding/json"
	"errors"
	"unsafe"

	"github.com/ascfast/ascfast"
)

func defaultOptions() *ascfast.Options {
	return &ascfast.Options{Runtime: ascfast.Runtime{Spelling: ascfast.CSpelling}}
}

// spelled words an error in an option for the language of the caller.
func spelled(err error, opts ascfast.Options) error {
	if option, ok := errors.AsType[*ascfast.OptionError](err); ok {
		return badCall("%s", option.Spelled(opts.Spelling))
	}
	return err
}

// optionsOf returns the options of a call that is about to start.
func optionsOf(handle *C.ascfast_options) (ascfast.Options, error) {
	if handle == nil {
		return *defaultOptions(), nil
	}
	opts, err := valueOf[*ascfast.Options]("options", handle)
	if err != nil {
		return ascfast.Options{}, err
	}
	if cancelled(handle) {
		return ascfast.Options{}, context.Canceled
	}
	return *opts, nil
}

//export goOptionsNew
func goOptionsNew(handle **C.ascfast_options, out *C.ascfast_error) C.ascfast_status {
	return report(out, func() error { return putHandle("options", handle, defaultOptions()) })
}

//export goOptionsSet
func goOptionsSet(handle *C.ascfast_options, name, value *C.char, out *C.ascfast_error) C.ascfast_status {
	return using(out, "options", handle, func(opts *ascfast.Options) error {
		if name == nil || value == nil {
			return isNull("name or value")
		}
		return spelled(opts.Set(C.GoString(name), C.GoString(value)), *opts)
	})
}

//export goOptionsSetNames
func goOptionsSetNames(handle *C.ascfast_options, first **C.char, count C.int64_t, out *C.ascfast_error) C.ascfast_status {
	return using(out, "options", handle, func(opts *ascfast.Options) (err error) {
		opts.ColumnNames, err = stringsAt("names", first, count)
		return err
	})
}

//export goOptionsSetClasses
func goOptionsSetClasses(handle *C.ascfast_options, first *C.int32_t, count C.int64_t, out *C.ascfast_error) C.ascfast_status {
	return using(out, "options", handle, func(opts *ascfast.Options) (err error) {
		opts.LearnFrom, err = copyOf[int32]("classes", first, count)
		return err
	})
}

//export goOptionsSetFills
func goOptionsSetFills(handle *C.ascfast_options, first *C.double, count C.int64_t, out *C.ascfast_error) C.ascfast_status {
	return using(out, "options", handle, func(opts *ascfast.Options) (err error) {
		opts.ColumnFills, err = copyOf[float64]("fills", first, count)
		return err
	})
}

// copyOf copies the caller's array. An empty one is nil.
func copyOf[T, E any](name string, first *E, count C.int64_t) ([]T, error) {
	if count < 0 || count > maxElements {
		return nil, badCall("count is %d", count)
	}
	values, err := buffer[T](name, first, int(count))
	return append([]T(nil), values...), err
}

//export goOptionsSetProgress
func goOptionsSetProgress(handle *C.ascfast_options, callback *C.ascfast_progress, user C.uintptr_t, out *C.ascfast_error) C.ascfast_status {
	return using(out, "options", handle, func(opts *ascfast.Options) error {
		if opts.Progress = nil; callback != nil {
			opts.Progress = func(p ascfast.Progress) {
				stage := []byte(p.Stage + "\x00")
				C.bridge_progress(callback, user, (*C.char)(unsafe.Pointer(&stage[0])), C.int64_t(p.Done), C.int64_t(p.Total))
			}
		}
		return nil
	})
}

//export goOptionsSetTrace
func goOptionsSetTrace(handle *C.ascfast_options, callback *C.ascfast_trace, user C.uintptr_t, out *C.ascfast_error) C.ascfast_status {
	return using(out, "options", handle, func(opts *ascfast.Options) error {
		if opts.KMeansTrace = nil; callback != nil {
			opts.KMeansTrace = func(run, step int, inertia float64) {
				C.bridge_trace(callback, user, C.int64_t(run), C.int64_t(step), C.double(inertia))
			}
		}
		return nil
	})
}

//export goInfo
func goInfo(text *C.char, size *C.size_t, out *C.ascfast_error) C.ascfast_status {
	return report(out, func() error {
		info, err := ascfast.Describe(ascfast.Runtime{})
		if err != nil {
			return err
		}
		return putJSON(text, size, map[string]any{
			"version": ascfast.Version, "backend": info.Backend, "blas": info.BLAS, "simd": info.SIMD, "threads": info.Threads,
		})
	})
}

func putJSON(text *C.char, size *C.size_t, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return putBytes(unsafe.Pointer(text), size, append(data, 0))
}
