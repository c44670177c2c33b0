package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These repeat the constants of simd/bytes.go.
const (
	byteLanes, byteGroup, quad = 2 * lanes, 8, 4
	pointRange, pointZero      = 63, 64
	leastExtent, inflation     = 1e-15, 1 + 0x1p-18
	rounder                    = 3 << 22
	termBytes                  = 12
)

// quantize passes over a panel twice: for each lane's extent, and then for its codes.
func quantize() {
	signature("quantize", "func(codes []uint8, step, norm, panel, centre []float32)")
	magnitude, least := ConstData("magnitude", U32(math.MaxInt32)), constant("leastExtent", leastExtent)
	steps, shift, inflate := constant("pointRange", pointRange), constant("rounder", rounder+pointZero), constant("inflation", inflation)
	// This is what the rounder's own bits add up to when four sums are shifted into one word.
	bits := math.Float32bits(rounder)
	excess := ConstData("excess", U32(bits+bits<<8))
	for part := range lanes / floats {
		// eachQuad hands body the differences from the centre.
		eachQuad := func(name string, body func(differences []VecVirtual)) {
			panel, centre, dim, j := base("panel"), base("centre"), length("centre"), zero()
			repeat(fmt.Sprint(name, part), j, dim, func() {
				differences := make([]VecVirtual, quad)
				for c := range differences {
					differences[c] = load(at(panel, c*column+part*vector))
					VSUBPS(broadcast(indexed(centre, j, 4).Offset(4*c)), differences[c], differences[c])
				}
				body(differences)
				ADDQ(U32(quad*column), panel)
				ADDQ(U8(quad), j)
			})
		}
		extent, unsigned := broadcast(least), broadcast(magnitude)
		eachQuad("extent", func(d []VecVirtual) {
			for _, v := range d {
				VANDPS(unsigned, v, v)
			}
			VPMAXUD(pairwise(VPMAXUD, d), extent, extent)
		})
		gain, step := broadcast(steps), register()
		VDIVPS(gain, extent, step)
		VDIVPS(extent, gain, gain)
		codes, squares, round, surplus := base("codes"), times(quad, zeroVector), broadcast(shift), broadcast(excess)
		eachQuad("codes", func(d []VecVirtual) {
			for c, v := range d {
				whole := register()
				VMULPS(gain, v, v)
				VADDPS(round, v, v)
				VSUBPS(round, v, whole)
				VFMADD231PS(whole, whole, squares[c])
				if c > 0 {
					VPSLLD(U8(8*c), v, v)
				}
			}
			word := pairwise(VPADDD, d)
			VPSUBD(surplus, word, word)
			VMOVUPS(word, at(codes, part*vector))
			ADDQ(U32(quad*byteLanes), codes)
		})
		norm := pairwise(VADDPS, squares)
		for _, factor := range []VecVirtual{step, step, broadcast(inflate)} {
			VMULPS(factor, norm, norm)
		}
		VMOVUPS(step, at(base("step"), part*vector))
		VMOVUPS(norm, at(base("norm"), part*vector))
	}
	leave()
}

// shortlist is nearestFew on codes. VNNI's tile is 32 points by a whole group; AVX2 has registers for two targets.
func shortlist() {
	declare("shortlist", 0, "func(distance []float32, index []int32, panel []uint8, step, norm []float32, "+
		"targets []int8, terms []struct{offset int32; gain, norm float32}, candidates []int32)")
	together, ones := byteGroup, Mem{}
	if !avx512 {
		together, ones = 2, ConstData("ones", U32(0x10001))
	}
	s, codes, terms := newScan(byteLanes, byteGroup), base("targets"), base("terms")
	s.tile = func(visit visitor) {
		var next Register
		for first := 0; first < byteGroup; first += together {
			var dots [][]VecVirtual
			for c := range together {
				dots = append(dots, times(s.parts(), func() VecVirtual { return broadcast(at(terms, (first+c)*termBytes)) }))
			}
			next = addDots(fmt.Sprint("quads", first), dots, at(codes, first*quad), ones)
			steps, norms := base("step"), base("norm")
			for c, parts := range dots {
				gain, norm := broadcast(at(terms, (first+c)*termBytes+4)), broadcast(at(terms, (first+c)*termBytes+8))
				for part, dot := range parts {
					sum := register()
					VCVTDQ2PS(dot, dot)
					VMULPS(gain, dot, dot)
					VADDPS(at(norms, part*vector), norm, sum)
					VFMADD231PS(at(steps, part*vector), dot, sum)
					visit(first+c, part, sum, at(s.next, (first+c)*4))
				}
			}
		}
		MOVQ(next, codes)
		ADDQ(U8(byteGroup*termBytes), terms)
		ADDQ(U8(byteGroup*4), s.next)
	}
	keepFew(s)
}

// addDots adds the products of the panel with the targets at codes, and returns the address of the next group.
func addDots(label string, dots [][]VecVirtual, codes, ones Mem) Register {
	panel, end, group := base("panel"), length("panel"), clone(codes.Base)
	ADDQ(panel, end)
	multiplyAdd := func(target, points, dot VecVirtual) { VPDPBUSD(target, points, dot) }
	if !avx512 {
		one := broadcast(ones)
		multiplyAdd = func(target, points, dot VecVirtual) {
			pairs := register()
			VPMADDUBSW(target, points, pairs)
			VPMADDWD(one, pairs, pairs)
			VPADDD(pairs, dot, dot)
		}
	}
	repeat(label, panel, end, func() {
		points := loadAll(at(panel, 0), len(dots[0]))
		for c, parts := range dots {
			target := broadcast(at(group, codes.Disp+c*quad))
			for part, dot := range parts {
				multiplyAdd(target, points[part], dot)
			}
		}
		ADDQ(U8(byteGroup*quad), group)
		ADDQ(U32(byteLanes*quad), panel)
	})
	return group
}
