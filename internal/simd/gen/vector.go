package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// tail reads only the values that follow the last whole register of a slice.
type tail struct{ mask Register }

func newTail(n Register) tail {
	if avx512 {
		mask, count, bits := K(), clone(n), GP64()
		ANDQ(U8(floats-1), count)
		MOVQ(I32(-1), bits)
		BZHIQ(count, bits, bits)
		KMOVW(bits.As32(), mask)
		return tail{mask}
	}
	if window.Symbol.Name == "" {
		window = GLOBL("window", RODATA|NOPTR)
		for i, bits := range []uint64{math.MaxUint64, 0} {
			for j := range 4 {
				DATA(i*vector+j*8, U64(bits))
			}
		}
	}
	table, back := GP64(), clone(n)
	LEAQ(window, table)
	ANDQ(U8(7), back)
	NEGQ(back)
	return tail{load(indexed(table, back, 4).Offset(vector))}
}

func (t tail) load(m Mem) VecVirtual {
	v := register()
	if avx512 {
		VMOVUPS_Z(m, t.mask, v)
	} else {
		VMASKMOVPS(m, t.mask, v)
	}
	return v
}

// window is eight set lanes and then eight clear ones.
var window Mem

// roundDown returns n less its remainder by a power of two.
func roundDown(n Register, multiple int) Register {
	r := clone(n)
	ANDQ(I8(-multiple), r)
	return r
}

// sumOfSquares adds up the squares of n terms. term makes a register of them, reading
// the operands that start at element i through the given function.
func sumOfSquares(n Register, rest tail, term func(read func(Register) VecVirtual) VecVirtual) Register {
	i, sums := zero(), times(4, zeroVector)
	add := func(sum VecVirtual, read func(Mem) VecVirtual) {
		v := term(func(operand Register) VecVirtual { return read(indexed(operand, i, 4)) })
		VFMADD231PS(v, v, sum)
	}
	for _, unroll := range []int{4, 1} {
		while(fmt.Sprint("vectors", unroll), i, roundDown(n, unroll*floats), func() {
			for u, sum := range sums[:unroll] {
				add(sum, func(m Mem) VecVirtual { return load(m.Offset(u * vector)) })
			}
			ADDQ(U8(unroll*floats), i)
		})
	}
	CMPQ(i, n)
	JEQ(LabelRef("total"))
	add(sums[1], rest.load)
	Label("total")
	return sumOfLanes(pairwise(VADDPS, sums))
}

func sumOfLanes(sum VecVirtual) Register {
	if avx512 {
		upper := YMM()
		VEXTRACTF32X8(U8(1), sum, upper)
		VADDPS(upper, sum.AsY(), sum.AsY())
	}
	total, upper := sum.AsX(), XMM()
	VEXTRACTF128(U8(1), sum.AsY(), upper)
	VADDPS(upper, total, total)
	VMOVHLPS(total, total, upper)
	VADDPS(upper, total, total)
	VMOVSHDUP(total, upper)
	VADDSS(upper, total, total)
	return total
}

func squaredNorms() {
	signature("squaredNorms", "func(dst, points []float32, dim int)")
	dst, n, point, dim := base("dst"), length("dst"), base("points"), integer("dim")
	rest, i := newTail(dim), zero()
	while("rows", i, n, func() {
		norm := sumOfSquares(dim, rest, func(read func(Register) VecVirtual) VecVirtual { return read(point) })
		VMOVSS(norm, indexed(dst, i, 4))
		LEAQ(indexed(point, dim, 4), point)
		INCQ(i)
	})
	leave()
}

func squaredDistance() {
	signature("squaredDistance", "func(a, b []float32) float32")
	a, b, n := base("a"), base("b"), length("a")
	total := sumOfSquares(n, newTail(n), func(read func(Register) VecVirtual) VecVirtual {
		v := read(a)
		VSUBPS(read(b), v, v)
		return v
	})
	returnFloat(total)
}

// update replaces each element of a slice, a register at a time and then the
// rest by the same instructions, so that an element's place does not matter.
func update(slice string, value func(read func(Register) VecVirtual, old VecVirtual) VecVirtual) {
	dst, n, i := base(slice), length(slice), zero()
	step := func(count uint8, get func(Mem) VecVirtual, put func(VecVirtual, Mem)) {
		read := func(operand Register) VecVirtual { return get(indexed(operand, i, 4)) }
		put(value(read, read(dst)), indexed(dst, i, 4))
		ADDQ(U8(count), i)
	}
	while("vectors", i, roundDown(n, floats), func() {
		step(uint8(floats), load, func(v VecVirtual, m Mem) { VMOVUPS(v, m) })
	})
	while("rest", i, n, func() {
		if avx512 {
			rest := newTail(n)
			step(uint8(floats), rest.load, func(v VecVirtual, m Mem) { VMOVUPS(v, rest.mask, m) })
			return
		}
		step(1, func(m Mem) VecVirtual { return broadcast(m) }, func(v VecVirtual, m Mem) { VMOVSS(v.AsX(), m) })
	})
	leave()
}

func scalar(name string) VecVirtual { return broadcast(Load(Param(name), XMM())) }

func addScaled() {
	signature("addScaled", "func(dst, src []float32, weight float32)")
	src, weight := base("src"), scalar("weight")
	update("dst", func(read func(Register) VecVirtual, sum VecVirtual) VecVirtual {
		VFMADD231PS(read(src), weight, sum)
		return sum
	})
}

// exp splits a power into n ln 2 + r, and scales Taylor's series in r by 2ⁿ.
func exp() {
	const (
		floor   = -87         // simd.expFloor
		ln2High = 355.0 / 512 // short, so that its product with n is exact
		degree  = 7
	)
	signature("exp", "func(x []float32, scale float32)")
	scale, least := scalar("scale"), broadcast(constant("expFloor", floor))
	log2E := broadcast(constant("log2E", math.Log2E))
	ln2 := []VecVirtual{broadcast(constant("ln2High", ln2High)), broadcast(constant("ln2Low", math.Ln2-ln2High))}
	terms := []Mem{constant("taylor0", 1)}
	for k := 1; k <= degree; k++ {
		terms = append(terms, constant(fmt.Sprint("taylor", k), float32(1/math.Gamma(float64(k+1)))))
	}
	update("x", func(_ func(Register) VecVirtual, r VecVirtual) VecVirtual {
		const greaterOrEqual = 0x1d
		normal, n := Register(register()), register()
		round := func(mode, from, to Op) { VROUNDPS(mode, from, to) }
		if avx512 {
			normal, round = K(), func(mode, from, to Op) { VRNDSCALEPS(mode, from, to) }
		}
		VMULPS(scale, r, r)
		VCMPPS(U8(greaterOrEqual), least, r, normal)
		VMULPS(log2E, r, n)
		round(U8(0), n, n)
		for _, part := range ln2 {
			VFNMADD231PS(part, n, r)
		}
		sum := broadcast(terms[degree])
		for k := degree - 1; k >= 0; k-- {
			VFMADD213PS(broadcast(terms[k]), r, sum)
		}
		VCVTPS2DQ(n, n)
		VPSLLD(U8(23), n, n)
		if avx512 {
			VPADDD_Z(n, sum, normal, sum)
		} else {
			VPADDD(n, sum, sum)
			VPAND(normal, sum, sum)
		}
		return sum
	})
}
