package pages

import "unsafe"

// hugeSize is the size of a huge page.
const hugeSize = 2 << 20

// Make is make([]T, n) for an array that will be written in full. A large one
// is spared most of its page faults, and its scattered reads most TLB misses.
func Make[T any](n int) []T {
	values := make([]T, n)
	PreferHuge(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), n*int(unsafe.Sizeof(values[0]))))
	return values
}

// PreferHuge asks for huge pages for as much of memory as they fit in.
func PreferHuge(memory []byte) {
	if len(memory) >= 2*hugeSize {
		memory = memory[-uintptr(unsafe.Pointer(&memory[0]))%hugeSize:]
		adviseHuge(memory[:len(memory)/hugeSize*hugeSize])
	}
}
