package simd

// Lanes is the number of points in a panel.
const Lanes = 16

// Pack transposes the rows points[ids[lane]*dim:][:dim] into a panel.
// It takes 1 to Lanes ids; spare lanes repeat the last one.
func (l Level) Pack(panel, points []float32, dim int, ids []int32) {
	require(dim > 0 && len(panel) >= dim*Lanes && len(ids) > 0 && len(ids) <= Lanes)
	if len(ids) < Lanes {
		var full [Lanes]int32
		for lane := range full {
			full[lane] = ids[min(lane, len(ids)-1)]
		}
		ids = full[:]
	}
	require(tables[l].pack(lend(panel), lend(points), dim, lend(ids)))
}

func packGo(panel, points []float32, dim int, ids []int32) bool {
	for lane, id := range ids {
		for j, x := range points[int(id)*dim : int(id)*dim+dim : len(points)] {
			panel[j*Lanes+lane] = x
		}
	}
	return true
}

// Unpack writes the first len(ids) lanes of an s × Lanes state out as rows:
//
//	dst[ids[lane]*s+slot] = state[slot*Lanes+lane]
func Unpack[T float32 | int32](dst, state []T, ids []int32) {
	s, slot := len(state)/Lanes, 0
	for ; slot+3 <= s; slot += 3 {
		unpackThree(dst[slot:], (*[3 * Lanes]T)(state[slot*Lanes:]), ids, s)
	}
	for ; slot < s; slot++ {
		unpackOne(dst[slot:], (*[Lanes]T)(state[slot*Lanes:]), ids, s)
	}
}

// The two loops stay out of line, because inlined they spill their counters.
//
//go:noinline
func unpackThree[T float32 | int32](dst []T, slots *[3 * Lanes]T, ids []int32, s int) {
	for lane, x := range slots[:len(ids):Lanes] {
		at := int(ids[lane]) * s
		dst[at+2], dst[at+1], dst[at] = slots[2*Lanes+lane], slots[Lanes+lane], x
	}
}

//go:noinline
func unpackOne[T float32 | int32](dst []T, slot *[Lanes]T, ids []int32, s int) {
	for lane, x := range slot[:len(ids)] {
		dst[int(ids[lane])*s] = x
	}
}
