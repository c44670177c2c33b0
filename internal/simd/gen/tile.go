package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// scan is what all search kernels share. It walks a list of candidates, a group at a time.
type scan struct {
	lanes, group int
	// next and end are addresses within the candidates.
	next Register
	end  Mem
	// tile measures the panel against the next group, and moves past it.
	tile func(visitor)
}

// visitor is handed the squared distances from one register of lanes to the
// group's candidate c, whose row number is at id. It may overwrite them.
type visitor func(c, part int, sum VecVirtual, id Mem)

func newScan(lanes, group int) *scan {
	s, end := &scan{lanes: lanes, group: group, next: base("candidates"), end: AllocLocal(8)}, length("candidates")
	LEAQ(indexed(s.next, end, 4), end)
	MOVQ(end, s.end)
	return s
}

// parts returns the number of registers that hold a value for each lane.
func (s *scan) parts() int { return s.lanes / floats }

// floatScan has tiles of eight registers: the independent sums that two FMA pipes of latency four need.
func floatScan() *scan {
	s := newScan(lanes, 8*floats/lanes)
	s.tile = func(visit visitor) {
		ids := s.take()
		for c, sums := range s.measure(ids) {
			for part, sum := range sums {
				visit(c, part, sum, at(ids, c*4))
			}
		}
	}
	return s
}

// take returns the address of the next group's row numbers and moves past it.
// A short group is filled with repeats of the last candidate.
func (s *scan) take() Register {
	ids, padded := clone(s.next), AllocLocal(s.group*4)
	ADDQ(U8(s.group*4), s.next)
	CMPQ(s.next, s.end)
	JLE(LabelRef("whole_group"))
	last, id := clone(s.end), GP32()
	SUBQ(U8(4), last)
	for c := range s.group {
		MOVL(at(ids, 0), id)
		MOVL(id, padded.Offset(c*4))
		ADDQ(U8(4), ids)
		atMost(ids, last)
	}
	LEAQ(padded, ids)
	Label("whole_group")
	return ids
}

// measure computes the tile of a group. Each sum runs through the columns in
// order, so its bits depend neither on its place in the tile nor on the registers' width.
func (s *scan) measure(ids Register) (sums [][]VecVirtual) {
	rows, rowBytes, targets := times(s.group, GP64), stride("dim"), base("targets")
	for c, row := range rows {
		MOVL(at(ids, c*4), row.As32())
		IMULQ(rowBytes, row)
		ADDQ(targets, row)
		sums = append(sums, times(s.parts(), register))
	}
	panel, offset := base("panel"), zero()
	advance := func(columns int, accumulate func(...Op)) {
		for j := range columns {
			points := loadAll(at(panel, j*column), s.parts())
			for c, row := range rows {
				for part, difference := range subtract(points, indexed(row, offset, 1).Offset(j*4)) {
					accumulate(difference, difference, sums[c][part])
				}
			}
		}
		ADDQ(U32(columns*column), panel)
		ADDQ(U8(columns*4), offset)
	}
	advance(1, VMULPS)
	TESTQ(U32(4), rowBytes)
	JNZ(LabelRef("pairs_remain"))
	advance(1, VFMADD231PS)
	Label("pairs_remain")
	while("columns", offset, rowBytes, func() { advance(2, VFMADD231PS) })
	return sums
}

// subtract returns a column of points less one value. Both of AVX2's
// differences come before both products, which measures 6% faster.
func subtract(points []VecVirtual, value Mem) []VecVirtual {
	differences := times(len(points), register)
	if avx512 {
		VSUBPS_BCST(value, points[0], differences[0])
		return differences
	}
	target := broadcast(value)
	for part, difference := range differences {
		VSUBPS(target, points[part], difference)
	}
	return differences
}

func distances() {
	signature("distances", "func(dst, panel, targets []float32, dim int, candidates []int32)")
	s, dst := floatScan(), base("dst")
	while("groups", s.next, s.end, func() {
		var surplus Register
		s.tile(func(c, part int, sum VecVirtual, _ Mem) {
			if surplus == nil {
				surplus = clone(s.next)
				SUBQ(s.end, surplus)
			} else if part == 0 {
				CMPQ(surplus, U8((s.group-c)*4))
				JGE(LabelRef("groups_done"))
			}
			VMOVUPS(sum, at(dst, c*column+part*vector))
		})
		ADDQ(U32(s.group*column), dst)
	})
	leave()
}
