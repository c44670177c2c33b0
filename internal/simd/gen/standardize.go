package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	limit = 1e15 // simd.Limit
	// lookAhead is how many bytes ahead the input is prefetched. The processor's
	// own prefetcher stops at the end of each page.
	lookAhead = 2048
)

// standardize handles a multiple of lanes values of the given size in bits.
func standardize(bits int) {
	name := fmt.Sprint("standardize", bits)
	signature(name, "func(dst []float32, src []float%d, centre, gain []float64) bool", bits)
	dst, src, centre, gain := base("dst"), base("src"), base("centre"), base("gain")
	period, end, j, restart := length("centre"), length("src"), zero(), zero()
	size := bits / 8
	LEAQ(indexed(src, end, uint8(size)), end)
	high, low := broadcast(constant(name+"High", limit)), broadcast(constant(name+"Low", -limit))
	faults := zeroVector()
	while("values", src, end, func() {
		for line := 0; line < lanes*size; line += 64 {
			PREFETCHT0(at(src, lookAhead+line))
		}
		for first := 0; first < lanes; first += floats {
			halves, doubles := times(2, register), floats/2
			for i, v := range halves {
				widen(bits, at(src, (first+doubles*i)*size), v, faults)
				VSUBPD(indexed(centre, j, 8).Offset((first+doubles*i)*8), v, v)
				VMULPD(indexed(gain, j, 8).Offset((first+doubles*i)*8), v, v)
			}
			v := narrow(halves[0], halves[1])
			VMINPS(high, v, v)
			VMAXPS(low, v, v)
			VMOVUPS(v, at(dst, first*4))
		}
		ADDQ(U32(lanes*size), src)
		ADDQ(U8(lanes*4), dst)
		ADDQ(U8(lanes), j)
		CMPQ(j, period)
		CMOVQEQ(restart, j)
	})
	if avx512 {
		some := K()
		VPTESTMD(faults, faults, some)
		KORTESTW(some, some)
	} else {
		VPTEST(faults, faults)
	}
	finite := GP8()
	SETEQ(finite)
	Store(finite, ReturnIndex(0))
	leave()
}

// narrow rounds two registers of float64 into one of float32.
func narrow(low, high VecVirtual) VecVirtual {
	if avx512 {
		VCVTPD2PS(low, low.AsY())
		VCVTPD2PS(high, high.AsY())
		VINSERTF32X8(U8(1), high.AsY(), low, low)
	} else {
		VCVTPD2PSY(low, low.AsX())
		VCVTPD2PSY(high, high.AsX())
		VINSERTF128(U8(1), high.AsX(), low, low)
	}
	return low
}

// widen loads a register of values as float64. x - x has a bit set only if x is not finite.
func widen(bits int, src Mem, v, faults VecVirtual) {
	if bits == 32 {
		VCVTPS2PD(src, v)
	} else {
		VMOVUPD(src, v)
	}
	residue := register()
	VSUBPD(v, v, residue)
	VORPS(residue, faults, faults)
}
