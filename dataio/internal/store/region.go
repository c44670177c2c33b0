package store

import (
	"errors"
	"io"
	"os"
	"runtime/debug"
	"unsafe"
)

// ErrChanged reports a file that was cut short or rewritten after it was opened.
var ErrChanged = errors.New("the file changed while it was read; run again once it is complete")

// Region is a range of bytes in memory or in a file. It is safe for concurrent use.
type Region struct {
	memory []byte
	mapped *mapping
	file   *os.File
	base   int64
}

// Memory returns a region over the given bytes.
func Memory(data []byte) Region { return Region{memory: data} }

// InMemory reports whether View returns bytes without copying them.
func (r *Region) InMemory() bool { return r.file == nil }

// View returns n bytes, in place if it can and otherwise in room(n).
//
// Touching a mapped file that has shrunk raises a signal, so View has the
// calling goroutine panic on faults rather than end the process.
func (r *Region) View(offset int64, n int, room func(int) []byte) ([]byte, error) {
	if r.file != nil {
		data := room(n)
		_, err := r.file.ReadAt(data, r.base+offset)
		if err == io.EOF {
			err = ErrChanged
		}
		return data, err
	}
	if r.mapped != nil {
		debug.SetPanicOnFault(true)
		r.mapped.touch(offset, n)
	}
	return r.memory[offset : offset+int64(n)], nil
}

// Resident returns all bytes of a region that may be in memory at once, and otherwise nil.
func (r *Region) Resident() []byte {
	if r.mapped != nil {
		if debug.SetPanicOnFault(true); r.mapped.bounded() {
			return nil
		}
	}
	return r.memory
}

// Copy fills dst with the bytes from offset on.
func (r *Region) Copy(dst []byte, offset int64) error {
	data, err := r.View(offset, len(dst), func(int) []byte { return dst })
	if r.InMemory() {
		copy(dst, data)
	}
	return err
}

// ReadAt serves an [io.SectionReader] that lies within the region.
func (r *Region) ReadAt(dst []byte, offset int64) (int, error) {
	if err := r.Copy(dst, offset); err != nil {
		return 0, err
	}
	return len(dst), nil
}

// Put writes to a region that [Store.Reserve] gave.
func (r *Region) Put(data []byte, offset int64) error {
	if r.InMemory() {
		copy(r.memory[offset:], data)
		return nil
	}
	_, err := r.file.WriteAt(data, r.base+offset)
	return spoolError(err)
}

// Number is a type whose memory holds nothing but its value.
type Number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Bytes returns the memory of values.
func Bytes[T Number](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(T(0))))
}

// Values returns data as numbers in the machine's byte order.
func Values[T Number](data []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(T(0))))
}
