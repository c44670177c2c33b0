package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// group is the number of candidates in a tile. Four give the eight independent
// sums that two FMA pipes of latency four need.
const group = 4

// tile is the squared distances from a panel to a group of candidates.
type tile [group][halves]VecVirtual

// scan is the body that all search kernels share. It walks a list of
// candidates, a tile at a time.
type scan struct {
	panel, targets, rowBytes Register
	next, end                Register // within the candidates
	padded                   Mem      // room for a last, short group
}

func newScan() scan {
	s := scan{base("panel"), base("targets"), stride("dim"), base("candidates"), length("candidates"), AllocLocal(group * 4)}
	LEAQ(indexed(s.next, s.end, 4), s.end)
	return s
}

// take returns the address of the next group's row numbers and moves past it.
// A short group is filled with repeats of the last candidate.
func (s scan) take() Register {
	ids := clone(s.next)
	ADDQ(U8(group*4), s.next)
	CMPQ(s.next, s.end)
	JLE(LabelRef("whole_group"))
	last, id := GP64(), GP32()
	LEAQ(at(s.end, -4), last)
	for c := range group {
		MOVL(at(ids, 0), id)
		MOVL(id, s.padded.Offset(c*4))
		ADDQ(U8(4), ids)
		atMost(ids, last)
	}
	LEAQ(s.padded, ids)
	Label("whole_group")
	return ids
}

// measure computes the tile of a group. Each sum runs through the columns in
// order, so its bits do not depend on its place in the tile.
func (s scan) measure(ids Register) tile {
	var sums tile
	rows := times(group, GP64)
	for c, row := range rows {
		MOVL(at(ids, c*4), row.As32())
		IMULQ(s.rowBytes, row)
		ADDQ(s.targets, row)
		sums[c] = [halves]VecVirtual{YMM(), YMM()}
	}
	panel, offset := clone(s.panel), zero()
	advance := func(columns int, accumulate func(x, y, sum Op)) {
		for j := range columns {
			points := [halves]VecVirtual{load(at(panel, j*column)), load(at(panel, j*column+vector))}
			for c, row := range rows {
				target := broadcast(indexed(row, offset, 1).Offset(j * 4))
				// Both differences come before both products, which measures 6% faster.
				differences := [halves]VecVirtual{YMM(), target}
				for half, difference := range differences {
					VSUBPS(target, points[half], difference)
				}
				for half, difference := range differences {
					accumulate(difference, difference, sums[c][half])
				}
			}
		}
		ADDQ(U32(columns*column), panel)
		ADDQ(U8(columns*4), offset)
	}
	start := func(x, y, sum Op) { VMULPS(x, y, sum) }
	add := func(x, y, sum Op) { VFMADD231PS(x, y, sum) }

	advance(1, start)
	TESTQ(U32(4), s.rowBytes)
	JNZ(LabelRef("pairs_remain"))
	advance(1, add)
	Label("pairs_remain")
	while("columns", offset, s.rowBytes, func() { advance(2, add) })
	return sums
}

func distances() {
	signature("distancesAsm", "func(dst, panel, targets []float32, dim int, candidates []int32)")
	s, dst := newScan(), base("dst")
	while("groups", s.next, s.end, func() {
		left := clone(s.end)
		SUBQ(s.next, left)
		for c, sums := range s.measure(s.take()) {
			CMPQ(left, U8(c*4))
			JLE(LabelRef("groups_done"))
			for half, sum := range sums {
				VMOVUPS(sum, at(dst, c*column+half*vector))
			}
		}
		ADDQ(U32(group*column), dst)
	})
	leave()
}
