package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// firstAbove looks at whole groups of 32 values, and returns their end if none is above the floor.
func firstAbove() {
	const registers, greater = 4, 0x1e
	signature("firstAbove", "func(values []float32, floor float32) int")
	values, i, floor := base("values"), zero(), broadcast(Load(Param("floor"), XMM()))
	while("groups", i, roundDown(length("values"), 8*registers), func() {
		above, some, bits := times(registers, YMM), YMM(), GP64()
		for r, v := range above {
			VCMPPS(U8(greater), floor, load(indexed(values, i, 4).Offset(r*vector)), v)
		}
		VORPS(above[0], above[1], some)
		VORPS(above[2], some, some)
		VORPS(above[3], some, some)
		VTESTPS(some, some)
		JEQ(LabelRef("next"))
		ADDQ(lowestLane(above, bits), i)
		JMP(LabelRef("groups_done"))
		Label("next")
		ADDQ(U8(8*registers), i)
	})
	Store(i, ReturnIndex(0))
	leave()
}

// lowestLane sets dst to the first lane that is set in the masks.
func lowestLane(masks []VecVirtual, dst GPVirtual) Register {
	bits := zero()
	for r, mask := range masks {
		VMOVMSKPS(mask, dst.As32())
		SHLQ(U8(8*r), dst)
		ORQ(dst, bits)
	}
	BSFQ(bits, dst)
	return dst
}
