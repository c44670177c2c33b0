package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// addWidened takes four values at a time, and the rest singly.
func addWidened() {
	signature("addWidened", "func(dst []float64, src []float32, weight float64)")
	dst, src, n, i, weight := base("dst"), base("src"), length("src"), zero(), double.parameter("weight")
	while("vectors", i, roundDown(n, 4), func() {
		v := register()
		VCVTPS2PD(indexed(src, i, 4), v)
		VFMADD213PD(indexed(dst, i, 8), weight, v)
		VMOVUPD(v, indexed(dst, i, 8))
		ADDQ(U8(4), i)
	})
	while("rest", i, n, func() {
		v := XMM()
		VCVTSS2SD(indexed(src, i, 4), weight.AsX(), v)
		VFMADD213SD(indexed(dst, i, 8), weight.AsX(), v)
		VMOVSD(v, indexed(dst, i, 8))
		INCQ(i)
	})
	leave()
}

func savings() {
	signature("savings", "func(now, weights, offered []float32, stride int) float32")
	now, weights, offered, step, n, i := base("now"), base("weights"), base("offered"), stride("stride"), length("now"), zero()
	sums, none := times(lanes/floats, zeroVector), zeroVector()
	while("panels", i, n, func() {
		for part, saved := range loadAll(indexed(now, i, 4), len(sums)) {
			VSUBPS(at(offered, part*vector), saved, saved)
			VMAXPS(none, saved, saved)
			VFMADD231PS(indexed(weights, i, 4).Offset(part*vector), saved, sums[part])
		}
		ADDQ(step, offered)
		ADDQ(U8(lanes), i)
	})
	for _, sum := range sums[1:] {
		VADDPS(sum, sums[0], sums[0])
	}
	returnFloat(sumOfLanes(sums[0]))
}

func returnFloat(value Register) {
	VZEROUPPER()
	Store(value, ReturnIndex(0))
	RET()
}
