package array

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"unsafe"

	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/rows"
)

// Type is a stored number's type, in NumPy's terms.
type Type struct {
	// Kind is 'f', 'i' or 'u'. NumPy's headers may also give the text kinds 'S' and 'U'.
	Kind byte
	Size int
	// Swapped says that the byte order is not the machine's.
	Swapped bool
}

// TypeOf returns the type of a Go number.
func TypeOf[T store.Number]() Type {
	t, one := Type{Kind: 'u', Size: int(unsafe.Sizeof(T(0)))}, T(1)
	if one/2 != 0 {
		t.Kind = 'f'
	} else if -one < 0 {
		t.Kind = 'i'
	}
	return t
}

// LittleEndian returns the type with its low byte first.
func (t Type) LittleEndian() Type {
	t.Swapped = t.Size > 1 && bigEndianMachine()
	return t
}

// FitsFloat32 reports whether float32 holds every value of the type exactly.
func (t Type) FitsFloat32() bool { return t.Size <= 2 || t.Kind == 'f' && t.Size == 4 }

// IsText reports whether the type is one of NumPy's strings.
func (t Type) IsText() bool { return t.Kind == 'S' || t.Kind == 'U' }

// AppendText appends one value as text. NaN adds nothing.
func (t Type) AppendText(dst, value []byte) []byte {
	switch t.Kind {
	case 'U':
		runes := make([]rune, t.Size/4)
		Decode(runes, value, Type{Kind: 'i', Size: 4, Swapped: t.Swapped})
		return append(dst, bytes.TrimRight([]byte(string(runes)), "\x00")...)
	case 'S':
		return append(dst, bytes.TrimRight(value[:t.Size], "\x00")...)
	case 'i':
		return strconv.AppendInt(dst, first[int64](value, t), 10)
	case 'u':
		return strconv.AppendUint(dst, first[uint64](value, t), 10)
	}
	if number := first[float64](value, t); !math.IsNaN(number) {
		return strconv.AppendFloat(dst, number, 'f', -1, 8*max(4, t.Size))
	}
	return dst
}

func first[T store.Number](src []byte, t Type) T {
	var value [1]T
	Decode(value[:], src, t)
	return value[0]
}

func bigEndianMachine() bool { return binary.NativeEndian.Uint16([]byte{0, 1}) == 1 }

// walk is n numbers that lie sourceStep bytes apart and go step places apart.
type walk struct{ n, step, sourceStep int }

// Decode converts len(dst) adjacent numbers.
func Decode[T store.Number](dst []T, src []byte, t Type) {
	decode(dst, src, t, walk{len(dst), 1, t.Size})
}

func decode[T store.Number](dst []T, src []byte, t Type, w walk) {
	if t.Swapped {
		native := make([]byte, w.n*t.Size)
		for i := range w.n {
			value := native[i*t.Size:][:t.Size]
			copy(value, src[i*w.sourceStep:])
			slices.Reverse(value)
		}
		src, w.sourceStep = native, t.Size
	}
	switch int(t.Kind)<<8 | t.Size {
	case 'f'<<8 | 2:
		for i := range w.n {
			dst[i*w.step] = T(rows.Half(binary.NativeEndian.Uint16(src[i*w.sourceStep:])))
		}
	case 'f'<<8 | 4:
		convert[float32](dst, src, w)
	case 'f'<<8 | 8:
		convert[float64](dst, src, w)
	case 'i'<<8 | 1:
		convert[int8](dst, src, w)
	case 'i'<<8 | 2:
		convert[int16](dst, src, w)
	case 'i'<<8 | 4:
		convert[int32](dst, src, w)
	case 'i'<<8 | 8:
		convert[int64](dst, src, w)
	case 'u'<<8 | 1:
		convert[uint8](dst, src, w)
	case 'u'<<8 | 2:
		convert[uint16](dst, src, w)
	case 'u'<<8 | 4:
		convert[uint32](dst, src, w)
	case 'u'<<8 | 8:
		convert[uint64](dst, src, w)
	}
}

func convert[S, T store.Number](dst []T, src []byte, w walk) {
	size := int(unsafe.Sizeof(S(0)))
	if w.n == 0 {
		return
	}
	if w.step == 1 && w.sourceStep == size && TypeOf[S]() == TypeOf[T]() {
		copy(store.Bytes(dst[:w.n]), src[:w.n*size])
		return
	}
	_, _ = dst[(w.n-1)*w.step], src[(w.n-1)*w.sourceStep+size-1]
	to, from, step := unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0]), w.step*int(unsafe.Sizeof(T(0)))
	for i, at, sourceAt := w.n, 0, 0; i > 0; i, at, sourceAt = i-1, at+step, sourceAt+w.sourceStep {
		*(*T)(unsafe.Add(to, at)) = T(*(*S)(unsafe.Add(from, sourceAt)))
	}
}
