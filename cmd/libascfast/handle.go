package main

// #include "bridge.h"
import "C"

import (
	"runtime/cgo"
	"unsafe"
)

// newHandle returns an opaque C pointer that keeps value alive until bridge_free.
func newHandle[H any](value any) *H {
	handle := (*C.bridge_handle)(C.malloc(C.sizeof_bridge_handle))
	*handle = C.bridge_handle{id: C.uintptr_t(cgo.NewHandle(value))}
	return (*H)(unsafe.Pointer(handle))
}

func header[H any](handle *H) *C.bridge_handle { return (*C.bridge_handle)(unsafe.Pointer(handle)) }

// valueOf returns what a handle holds. Name is the argument's, for the message.
func valueOf[T, H any](name string, handle *H) (value T, err error) {
	if handle == nil {
		return value, isNull(name)
	}
	value, ok := cgo.Handle(header(handle).id).Value().(T)
	if !ok {
		return value, badCall("%s is a handle of another kind", name)
	}
	return value, nil
}

// using is report for a call on the value of a handle.
func using[T, H any](out *C.ascfast_error, name string, handle *H, body func(T) error) C.ascfast_status {
	return report(out, func() error {
		value, err := valueOf[T](name, handle)
		if err != nil {
			return err
		}
		return body(value)
	})
}

//export goRelease
func goRelease(handle *C.bridge_handle) C.ascfast_status {
	return report(nil, func() error {
		cgo.Handle(handle.id).Delete()
		return nil
	})
}

// buffer returns the caller's array of n elements as a slice.
func buffer[T, E any](name string, first *E, n int) ([]T, error) {
	if first == nil && n > 0 {
		return nil, isNull(name)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(first)), n), nil
}

// put stores a value in the caller's variable.
func put[T any](name string, out *T, value T) error {
	if out == nil {
		return isNull(name)
	}
	*out = value
	return nil
}

// putHandle stores a new handle to value in the caller's variable.
func putHandle[H any](name string, out **H, value any) error {
	if out == nil {
		return isNull(name)
	}
	*out = newHandle[H](value)
	return nil
}

// putBytes writes output of unknown length, as ascfast.h describes.
func putBytes(out unsafe.Pointer, size *C.size_t, data []byte) error {
	if size == nil {
		return isNull("size")
	}
	room := *size
	*size = C.size_t(len(data))
	if out == nil {
		return nil
	}
	if room < *size {
		return badCall("the buffer has room for %d bytes, but %d are needed", room, len(data))
	}
	copy(unsafe.Slice((*byte)(out), len(data)), data)
	return nil
}

// putAll copies values to the caller's array.
func putAll[T, E any](name string, first *E, values []T) error {
	out, err := buffer[T](name, first, len(values))
	copy(out, values)
	return err
}

// putSlice is putBytes for an array.
func putSlice[T, E any](first *E, size *C.size_t, values []T) error {
	data := unsafe.SliceData(values)
	return putBytes(unsafe.Pointer(first), size, unsafe.Slice((*byte)(unsafe.Pointer(data)), len(values)*int(unsafe.Sizeof(*data))))
}
