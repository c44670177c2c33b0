package main

import (
	"fmt"
	"math"
	"slices"
	"sync"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// Squared distances are never negative, so they order as their bits do. The
// kernels compare them as integers, which leaves the FMA pipes free and ranks
// NaN last.

const nearestSignature = "func(distance []float32, index []int32, panel, targets []float32, dim int, candidates []int32)"

// The predicates of VPCMPUD.
const less, notLess = 1, 5

// nearestOne keeps each lane's nearest candidate in registers, with no branch on the data.
func nearestOne() {
	signature("nearestOne", nearestSignature)
	s := floatScan()
	best, winner := loadAll(at(base("distance"), 0), s.parts()), loadAll(at(base("index"), 0), s.parts())
	for _, v := range best {
		s.worst = append(s.worst, v)
	}
	while("groups", s.next, s.end, func() {
		least := slices.Clone(best)
		var candidate VecVirtual
		s.tile(func(_, part int, sum VecVirtual, id Mem) {
			if avx512 {
				nearer := K()
				VPCMPUD(U8(less), least[part], sum, nearer)
				VPMINUD(sum, least[part], sum)
				VPBROADCASTD(id, nearer, winner[part])
			} else {
				if part == 0 {
					candidate = broadcast(id)
				}
				kept := register()
				VPMINUD(sum, least[part], sum)
				VPCMPEQD(sum, least[part], kept)
				VBLENDVPS(kept, winner[part], candidate, winner[part])
			}
			least[part] = sum
		})
		for part := range best {
			VMOVAPS(least[part], best[part])
		}
	})
	storeAll(best, at(base("distance"), 0))
	storeAll(winner, at(base("index"), 0))
	leave()
}

const (
	// A batch is as long as all before it, within these bounds, so that the
	// lists are renewed often while they still change quickly.
	firstBatch, longestBatch = 16, 64
	// together is the number of candidates that one pass over the lists inserts.
	together = 4
)

func nearestFew() {
	declare("nearestFew", 0, nearestSignature)
	keepFew(floatScan())
}

// keepFew works in batches. It stores a batch's distances and marks, without
// a branch, the candidates that beat the last slot of some lane. Then it inserts
// only those, into each register of lanes on its own.
func keepFew(s *scan) {
	found, slot := GP64(), 4*s.lanes
	LEAQ(AllocLocal((longestBatch+2)*slot).Offset(slot-1), found)
	ANDQ(I8(-slot), found)
	// The entry past the longest batch fills a short pass and never wins.
	storeAll(slices.Repeat([]VecVirtual{broadcast(infinity())}, s.parts()), at(found, longestBatch*slot))
	foundAt, batchAt, stopAt := AllocLocal(8), AllocLocal(8), AllocLocal(8)
	MOVQ(found, foundAt)
	while("batches", s.next, s.end, func() {
		MOVQ(s.next, batchAt)
		MOVQ(batchEnd(s), stopAt)
		marks := measureBatch(s, foundAt, stopAt)
		alignMarks(s, marks, batchAt, stopAt)
		for part, marked := range marks {
			insertMarked(s, part, marked, foundAt, batchAt)
		}
	})
	leave()
}

var infinity = sync.OnceValue(func() Mem { return ConstData("infinity", U32(math.Float32bits(float32(math.Inf(1))))) })

// batchEnd returns the address at which the next batch stops.
func batchEnd(s *scan) Register {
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

// measureBatch stores the distances up to stop. For each register of lanes it
// shifts a bit for each candidate into the top of a word, set if some lane would take it.
func measureBatch(s *scan, found, stop Mem) []GPVirtual {
	lastSlot, slot := length("distance"), 4*s.lanes
	LEAQ(indexed(base("distance"), lastSlot, 4).Offset(-slot), lastSlot)
	worst := make([]Op, s.parts())
	for part := range worst {
		// A tile of four parts leaves no registers over.
		if worst[part] = at(lastSlot, part*vector); s.parts() < 4 {
			worst[part] = load(at(lastSlot, part*vector))
		}
	}
	s.worst = worst
	marks, dst := times(s.parts(), zero), clone(found)
	repeat("groups", s.next, stop, func() {
		s.tile(func(c, part int, sum VecVirtual, _ Mem) {
			VMOVAPS(sum, at(dst, c*slot+part*vector))
			if avx512 {
				further := K()
				VPCMPUD(U8(notLess), worst[part], sum, further)
				KORTESTW(further, further)
			} else {
				nearer := GP32()
				VPSUBD(worst[part], sum, sum)
				VMOVMSKPS(sum, nearer)
				NEGL(nearer)
			}
			RCRQ(U8(1), marks[part])
		})
		ADDQ(U32(s.group*slot), dst)
	})
	for _, marked := range marks {
		if avx512 {
			NOTQ(marked) // KORTESTW carries where no lane would take it
		}
	}
	return marks
}

// alignMarks moves the batch's first candidate to bit 0 and clears the padding.
func alignMarks(s *scan, marks []GPVirtual, batch, stop Mem) {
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

func insertMarked(s *scan, part int, marked Register, foundAt, batchAt Mem) {
	name := fmt.Sprint("insert", part)
	TESTQ(marked, marked)
	JZ(LabelRef(name + "_done"))
	Label(name)
	found, batch := GP64(), GP64()
	MOVQ(foundAt, found)
	MOVQ(batchAt, batch)
	entries := times(together, func() entry { return takeMarked(marked, at(found, part*vector), 4*s.lanes, batch) })

	distance, index, slot, size := base("distance"), base("index"), zero(), length("distance")
	repeat(name+"_slots", slot, size, func() {
		distanceAt, indexAt := indexed(distance, slot, 4).Offset(part*vector), indexed(index, slot, 4).Offset(part*vector)
		held, holder := load(distanceAt), load(indexAt)
		for _, e := range entries {
			held, holder = e.exchange(held, holder)
		}
		VMOVUPS(held, distanceAt)
		VMOVUPS(holder, indexAt)
		ADDQ(U8(s.lanes), slot)
	})
	TESTQ(marked, marked)
	JNZ(LabelRef(name))
	Label(name + "_done")
}

// takeMarked loads and unmarks the first marked candidate, or the filler if there is none.
func takeMarked(marked Register, found Mem, slot int, batch Register) entry {
	place, offset := GP64(), GP64()
	TZCNTQ(marked, place)
	BLSRQ(marked, marked)
	IMUL3Q(U32(slot), place, offset)
	ANDQ(U8(longestBatch-1), place)
	e := entry{load(found.Idx(offset, 1)), register(), broadcast(indexed(batch, place, 4))}
	VPMINUD(found.Offset(longestBatch*slot), e.distance, e.distance)
	VMOVAPS(e.distance, e.carried)
	return e
}

// exchange passes one slot and returns its new contents. Comparing the entry's
// own distance, and not the carried one, keeps equal distances in order.
func (e entry) exchange(held, holder VecVirtual) (distance, index VecVirtual) {
	distance, index = register(), register()
	swap := register()
	blend := func(from, or, to VecVirtual) { VBLENDVPS(swap, from, or, to) }
	if avx512 {
		mask := K()
		VPCMPGTD(e.distance, held, mask)
		blend = func(from, or, to VecVirtual) { VPBLENDMD(from, or, mask, to) }
	} else {
		VPCMPGTD(e.distance, held, swap)
	}
	VPMINUD(e.carried, held, distance)
	VPMAXUD(e.carried, held, e.carried)
	blend(e.index, holder, index)
	blend(holder, e.index, e.index)
	return distance, index
}
