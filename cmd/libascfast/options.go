package main

// #include "bridge.h"
import "C"

import (
	"context"
	"encoding/json"
	"strconv"
	"unsafe"

	"github.com/ascfast/ascfast"
)

// optionsOf returns the options of a call that is about to start.
func optionsOf(handle *C.ascfast_options) (ascfast.Options, error) {
	if handle == nil {
		return ascfast.Options{}, nil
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
	return report(out, func() error { return putHandle("options", handle, new(ascfast.Options)) })
}

//export goOptionsSet
func goOptionsSet(handle *C.ascfast_options, name, value *C.char, out *C.ascfast_error) C.ascfast_status {
	return using(out, "options", handle, func(opts *ascfast.Options) error {
		if name == nil || value == nil {
			return isNull("name or value")
		}
		return setOption(opts, C.GoString(name), C.GoString(value))
	})
}

func setOption(o *ascfast.Options, name, value string) error {
	fields := map[string]*string{
		"method": (*string)(&o.Method), "affinity": (*string)(&o.Affinity), "metric": (*string)(&o.Metric),
		"scale": (*string)(&o.Scale), "eigen": (*string)(&o.Eigen), "backend": (*string)(&o.Backend),
		"cut": (*string)(&o.Graph.Cut), "assign": (*string)(&o.Graph.Assign),
	}
	counts := map[string]*int{
		"anchors": &o.Anchors, "neighbors": &o.Neighbors, "max-k": &o.MaxK, "restarts": &o.Restarts,
		"dimensions": &o.Graph.Dimensions, "threads": &o.Threads,
	}
	reals := map[string]*float64{"sigma": &o.Sigma, "tolerance": &o.Graph.Tolerance, "regularization": &o.Graph.Regularization}
	var err error
	switch {
	case fields[name] != nil:
		*fields[name] = value
	case counts[name] != nil:
		err = setNumber(counts[name], value, strconv.Atoi)
	case name == "regularization" && (value == "none" || value == "0"):
		o.Graph.Regularization = ascfast.Unregularized
	case reals[name] != nil:
		err = setNumber(reals[name], value, func(s string) (float64, error) { return strconv.ParseFloat(s, 64) })
	case name == "seed":
		err = setNumber(&o.Seed, value, func(s string) (uint64, error) { return strconv.ParseUint(s, 10, 64) })
	case name == "simd":
		return setSwitch(&o.NoSIMD, name, value, "auto", "none")
	case name == "landmarks":
		return setSwitch(&o.RandomLandmarks, name, value, "kmeans", "random")
	default:
		return badCall("there is no option %q", name)
	}
	if err != nil {
		return badCall("%s must be auto or a number in its range, not %q", name, value)
	}
	return nil
}

func setNumber[T any](field *T, value string, parse func(string) (T, error)) (err error) {
	var number T
	if value != "auto" {
		if number, err = parse(value); err != nil {
			return err
		}
	}
	*field = number
	return nil
}

func setSwitch(field *bool, name, value, off, on string) error {
	if value != off && value != on {
		return badCall("%s must be %s or %s, not %q", name, off, on, value)
	}
	*field = value == on
	return nil
}

//export goOptionsSetNames
func goOptionsSetNames(handle *C.ascfast_options, first **C.char, count C.int64_t, out *C.ascfast_error) C.ascfast_status {
	return using(out, "options", handle, func(opts *ascfast.Options) error {
		if count < 0 {
			return badCall("count is %d", count)
		}
		pointers, err := buffer[*C.char]("names", first, int(count))
		if err != nil {
			return err
		}
		opts.ColumnNames = nil
		for _, name := range pointers {
			opts.ColumnNames = append(opts.ColumnNames, C.GoString(name))
		}
		return nil
	})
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
