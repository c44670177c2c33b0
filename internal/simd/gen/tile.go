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
	// worst, if set, has each lane's distance from which a candidate is of no use.
	worst []Op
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
	if s.worst == nil {
		while("columns", offset, rowBytes, func() { advance(2, VFMADD231PS) })
		return sums
	}
	// Sums only grow, so a tile whose partial sums are all too far is left unfinished.
	// The looks at them come at doubling intervals, and none in the last third.
	stop, end, latest := rowBytes, AllocLocal(8), AllocLocal(8)
	MOVQ(rowBytes, end)
	IMUL3Q(U32(2<<10/3+1), rowBytes, stop)
	SHRQ(U8(10), stop)
	MOVQ(stop, latest)
	MOVQ(U32(4*firstLook), stop)
	Label("run")
	CMPQ(stop, latest)
	CMOVQGT(end, stop)
	while("columns", offset, stop, func() { advance(2, VFMADD231PS) })
	CMPQ(offset, end)
	JGE(LabelRef("measured"))
	ADDQ(stop, stop)
	s.jumpIfNearer(sums, "run")
	Label("measured")
	return sums
}

// firstLook is the number of columns after which a tile may first be abandoned.
const firstLook = 16

// jumpIfNearer jumps if some sum is below its lane's worst.
func (s *scan) jumpIfNearer(sums [][]VecVirtual, label LabelRef) {
	var below []VecVirtual
	for part, worst := range s.worst {
		least := register()
		VPMINUD(sums[0][part], sums[1][part], least)
		for _, parts := range sums[2:] {
			VPMINUD(parts[part], least, least)
		}
		if avx512 {
			nearer := K()
			VPCMPUD(U8(less), worst, least, nearer)
			KORTESTW(nearer, nearer)
			JNE(label)
			return
		}
		VPSUBD(worst, least, least)
		below = append(below, least)
	}
	VORPS(below[0], below[1], below[0])
	VTESTPS(below[0], below[0])
	JNE(label)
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
