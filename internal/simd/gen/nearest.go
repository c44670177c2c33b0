package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// Squared distances are never negative, so they order as their bits do. The
// kernels compare them as integers, which leaves the FMA pipes free and ranks
// NaN last.

const nearestSignature = "func(distance []float32, index []int32, panel, targets []float32, dim int, candidates []int32)"

// nearestOne keeps each lane's nearest candidate in registers, with no branch on the data.
func nearestOne() {
	signature("nearestOneAsm", nearestSignature)
	s, distance, index := newScan(), base("distance"), base("index")
	var best, winner [halves]VecVirtual
	for half := range halves {
		best[half], winner[half] = load(at(distance, half*vector)), load(at(index, half*vector))
	}
	while("groups", s.next, s.end, func() {
		ids := s.take()
		least := best
		for c, sums := range s.measure(ids) {
			id := broadcast(at(ids, c*4))
			for half, sum := range sums {
				kept := YMM()
				VPMINUD(sum, least[half], sum)
				VPCMPEQD(sum, least[half], kept)
				VBLENDVPS(kept, winner[half], id, winner[half])
				least[half] = sum
			}
		}
		for half := range halves {
			VMOVAPS(least[half], best[half])
		}
	})
	for half := range halves {
		VMOVUPS(best[half], at(distance, half*vector))
		VMOVUPS(winner[half], at(index, half*vector))
	}
	leave()
}

const (
	// A batch is as long as all before it, within these bounds, so that the
	// lists are renewed often while they still change quickly.
	firstBatch, longestBatch = 16, 64
	// together is the number of candidates that one pass over the lists inserts.
	together = 4
)

// nearestFew works in batches. It stores a batch's distances and marks, without
// a branch, the candidates that beat the last slot of some lane. Then it inserts
// only those, into each half of the panel on its own.
func nearestFew() {
	TEXT("nearestFewAsm", 0, nearestSignature)
	s := newScan()
	found := GP64()
	LEAQ(AllocLocal((longestBatch+2)*column).Offset(column-1), found)
	ANDQ(I8(-column), found)
	// The entry past the longest batch fills a short pass and never wins.
	infinity := broadcast(ConstData("infinity", U32(math.Float32bits(float32(math.Inf(1))))))
	for half := range halves {
		VMOVAPS(infinity, at(found, longestBatch*column+half*vector))
	}
	foundAt, batchAt, stopAt := AllocLocal(8), AllocLocal(8), AllocLocal(8)
	MOVQ(found, foundAt)
	while("batches", s.next, s.end, func() {
		MOVQ(s.next, batchAt)
		MOVQ(batchEnd(s), stopAt)
		marks := measureBatch(s, foundAt, stopAt)
		alignMarks(s, marks, batchAt, stopAt)
		for half, marked := range marks {
			insertMarked(half, marked, foundAt, batchAt)
		}
	})
	leave()
}

// batchEnd returns the address at which the next batch stops.
func batchEnd(s scan) Register {
	size, bound := clone(s.next), GP64()
	SUBQ(base("candidates"), size)
	MOVQ(U32(firstBatch*4), bound)
	CMOVQEQ(bound, size)
	MOVQ(U32(longestBatch*4), bound)
	atMost(size, bound)
	ADDQ(s.next, size)
	atMost(size, s.end)
	return size
}

// measureBatch stores the distances up to stop. For each half it shifts a bit
// for each candidate into the top of a word, set if some lane would take it.
func measureBatch(s scan, found, stop Mem) []GPVirtual {
	lastSlot := length("distance")
	LEAQ(indexed(base("distance"), lastSlot, 4).Offset(-column), lastSlot)
	worst := [halves]VecVirtual{load(at(lastSlot, 0)), load(at(lastSlot, vector))}
	marks, dst := times(halves, zero), GP64()
	MOVQ(found, dst)
	repeat("groups", s.next, stop, func() {
		for c, sums := range s.measure(s.take()) {
			for half, sum := range sums {
				VMOVAPS(sum, at(dst, c*column+half*vector))
				nearer := GP32()
				VPSUBD(worst[half], sum, sum)
				VMOVMSKPS(sum, nearer)
				NEGL(nearer)
				RCRQ(U8(1), marks[half])
			}
		}
		ADDQ(U32(group*column), dst)
	})
	return marks
}

// alignMarks moves the batch's first candidate to bit 0 and clears the padding.
func alignMarks(s scan, marks []GPVirtual, batch, stop Mem) {
	shift, count := GP64(), GP64()
	MOVQ(batch, shift)
	MOVQ(stop, count)
	SUBQ(shift, count)
	SHRQ(U8(2), count)
	SUBQ(s.next, shift)
	SARQ(U8(2), shift)
	for _, marked := range marks {
		SHRXQ(shift, marked, marked)
		BZHIQ(count, marked, marked)
	}
}

// entry is a candidate on its way down the lists. It carries along whatever it displaces.
type entry struct{ distance, carried, index VecVirtual }

func insertMarked(half int, marked Register, foundAt, batchAt Mem) {
	name := fmt.Sprint("insert", half)
	TESTQ(marked, marked)
	JZ(LabelRef(name + "_done"))
	Label(name)
	found, batch := GP64(), GP64()
	MOVQ(foundAt, found)
	MOVQ(batchAt, batch)
	entries := times(together, func() entry { return takeMarked(marked, at(found, half*vector), batch) })

	distance, index, slot, size := base("distance"), base("index"), zero(), length("distance")
	repeat(name+"_slots", slot, size, func() {
		distanceAt, indexAt := indexed(distance, slot, 4).Offset(half*vector), indexed(index, slot, 4).Offset(half*vector)
		held, holder := load(distanceAt), load(indexAt)
		for _, e := range entries {
			held, holder = e.exchange(held, holder)
		}
		VMOVUPS(held, distanceAt)
		VMOVUPS(holder, indexAt)
		ADDQ(U8(lanes), slot)
	})
	TESTQ(marked, marked)
	JNZ(LabelRef(name))
	Label(name + "_done")
}

// takeMarked loads and unmarks the first marked candidate, or the filler if there is none.
func takeMarked(marked Register, found Mem, batch Register) entry {
	place, offset := GP64(), GP64()
	TZCNTQ(marked, place)
	BLSRQ(marked, marked)
	IMUL3Q(U8(column), place, offset)
	ANDQ(U8(longestBatch-1), place)
	e := entry{load(found.Idx(offset, 1)), YMM(), broadcast(indexed(batch, place, 4))}
	VPMINUD(found.Offset(longestBatch*column), e.distance, e.distance)
	VMOVAPS(e.distance, e.carried)
	return e
}

// exchange passes one slot and returns its new contents. Comparing the entry's
// own distance, and not the carried one, keeps equal distances in order.
func (e entry) exchange(held, holder VecVirtual) (distance, index VecVirtual) {
	distance, index = YMM(), YMM()
	swap := YMM()
	VPCMPGTD(e.distance, held, swap)
	VPMINUD(e.carried, held, distance)
	VPMAXUD(e.carried, held, e.carried)
	VBLENDVPS(swap, e.index, holder, index)
	VBLENDVPS(swap, holder, e.index, e.index)
	return distance, index
}
