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
	l.pack(panel, points, dim, (*[Lanes]int32)(ids))
}

func packGo(panel, points []float32, dim int, ids *[Lanes]int32) {
	for lane, id := range ids {
		for j, x := range points[int(id)*dim : int(id)*dim+dim : len(points)] {
			panel[j*Lanes+lane] = x
		}
	}
}

// Unpack writes the first len(ids) lanes of an s × Lanes state out as rows:
//
//	dst[ids[lane]*s+slot] = state[slot*Lanes+lane]
func Unpack[T float32 | int32](dst, state []T, ids []int32) {
	s := len(state) / Lanes
	for lane, id := range ids {
		row := dst[int(id)*s:][:s]
		for slot := range row {
			row[slot] = state[slot*Lanes+lane]
		}
	}
}
