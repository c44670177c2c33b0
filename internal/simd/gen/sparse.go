package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// precision is the instructions that differ between float32 and float64.
type precision struct {
	size            uint8
	spread          func(from, to Op)
	mul, sub, fused func(...Op)
}

// blockKernels writes the kernels of the eigensolvers.
func blockKernels() {
	for _, p := range []precision{
		{4, func(from, to Op) { VBROADCASTSS(from, to) }, VMULPS, VSUBPS, VFMADD231PS},
		{8, func(from, to Op) { VBROADCASTSD(from, to) }, VMULPD, VSUBPD, VFMADD231PD},
	} {
		p.diffuse()
		p.gemmTile()
		p.combine()
		p.columnDots()
	}
	reflectStrip()
	rotateStrip()
}

func (p precision) declare(name, parameters string) {
	signature(fmt.Sprintf("%s%dAsm", name, 8*p.size), "func(%s)", parameters)
}

func (p precision) broadcast(m Mem) VecVirtual {
	v := YMM()
	p.spread(m, v)
	return v
}

// loadAll loads n registers from consecutive memory.
func loadAll(m Mem, n int) []VecVirtual {
	all := make([]VecVirtual, n)
	for i := range all {
		all[i] = load(m.Offset(i * vector))
	}
	return all
}

func storeAll(all []VecVirtual, m Mem) {
	for i, v := range all {
		VMOVUPS(v, m.Offset(i*vector))
	}
}

// byWidth emits a body for each number of registers up to most, and runs the
// one that the parameter "vectors" names.
func byWidth(most int, body func(vectors int, label string)) {
	for vectors := 1; vectors <= most; vectors++ {
		label := fmt.Sprint("width", vectors)
		if vectors < most {
			CMPQ(integer("vectors"), U8(vectors))
			JNE(LabelRef(label + "_skip"))
		}
		body(vectors, label)
		leave()
		if vectors < most {
			Label(label + "_skip")
		}
	}
}

// diffuse keeps a node's own values and its sums in registers, six of each at
// most. If ahead is not zero, it prefetches the row of the link that far ahead.
func (p precision) diffuse() {
	p.declare("diffuse", "dst, x, z *byte, rowBytes int, offsets *int64, indices *int32, weights, ground, k *byte, lo, hi, vectors, ahead int")
	byWidth(6, func(vectors int, label string) {
		x, rowBytes, indices, weights := integer("x"), integer("rowBytes"), integer("indices"), integer("weights")
		i, hi, offsets := integer("lo"), integer("hi"), integer("offsets")
		repeat(label+"_rows", i, hi, func() {
			row, entry, end := clone(i), GP64(), GP64()
			IMULQ(rowBytes, row)
			MOVQ(indexed(offsets, i, 8), entry)
			MOVQ(indexed(offsets, i, 8).Offset(8), end)
			own, sums := loadAll(indexed(x, row, 1), vectors), times(vectors, YMM)
			ground := p.broadcast(indexed(integer("ground"), i, p.size))
			for v, sum := range sums {
				p.mul(ground, own[v], sum)
			}
			link := func() {
				other := GP64()
				MOVL(indexed(indices, entry, 4), other.As32())
				IMULQ(rowBytes, other)
				weight := p.broadcast(indexed(weights, entry, p.size))
				for v, sum := range sums {
					difference := YMM()
					p.sub(indexed(x, other, 1).Offset(v*vector), own[v], difference)
					p.fused(difference, weight, sum)
				}
				INCQ(entry)
			}
			CMPQ(integer("ahead"), U8(0))
			JEQ(LabelRef(label + "_near"))
			future := integer("ahead")
			LEAQ(indexed(indices, future, 4), future)
			while(label+"_far", entry, end, func() {
				other := GP64()
				MOVL(indexed(future, entry, 4), other.As32())
				IMULQ(rowBytes, other)
				for line := range vectors/2 + 1 {
					PREFETCHT0(indexed(x, other, 1).Offset(min(64*line, vectors*vector-1)))
				}
				link()
			})
			JMP(LabelRef(label + "_links_done"))
			Label(label + "_near")
			while(label+"_links", entry, end, link)
			k, z := integer("k"), integer("z")
			ka, kx, kz := p.broadcast(at(k, 0)), p.broadcast(at(k, int(p.size))), p.broadcast(at(k, 2*int(p.size)))
			for v, sum := range sums {
				p.mul(ka, sum, sum)
				p.fused(own[v], kx, sum)
				p.fused(indexed(z, row, 1).Offset(v*vector), kz, sum)
			}
			storeAll(sums, indexed(integer("dst"), row, 1))
			INCQ(i)
		})
	})
}

// gemmTile adds a product to a tile of 8 × 1, 6 × 2 or 4 × 3 registers.
// Missing rows repeat the last one, and so store the same values over it.
func (p precision) gemmTile() {
	p.declare("gemmTile", "dst, a, b *byte, dstRow, aRow, aDepth, bRow, depth, rows, vectors int")
	byWidth(3, func(vectors int, label string) {
		height := 10 - 2*vectors
		var sums [][]VecVirtual
		for _, dst := range clampedRows("dst", "dstRow", height) {
			sums = append(sums, loadAll(at(dst, 0), vectors))
		}
		a := clampedRows("a", "aRow", height)
		b, bRow, aDepth, offset, depth := integer("b"), integer("bRow"), integer("aDepth"), zero(), integer("depth")
		Label(label)
		right := loadAll(at(b, 0), vectors)
		for i, row := range a {
			left := p.broadcast(indexed(row, offset, 1))
			for v, sum := range sums[i] {
				p.fused(left, right[v], sum)
			}
		}
		ADDQ(bRow, b)
		ADDQ(aDepth, offset)
		DECQ(depth)
		JNZ(LabelRef(label))
		for i, dst := range clampedRows("dst", "dstRow", height) {
			storeAll(sums[i], at(dst, 0))
		}
	})
}

func clampedRows(pointer, rowBytes string, height int) []Register {
	return rowsFrom(integer(pointer), integer(rowBytes), height)
}

// eachVector runs body on every register's worth of a block, a row at a time.
// It is given the row's weight, the offset within a row, and that within the block.
func (p precision) eachVector(body func(weight VecVirtual, column, offset Register)) {
	weights, rowBytes, rows, i, offset := integer("weights"), integer("rowBytes"), integer("rows"), zero(), zero()
	repeat("rows", i, rows, func() {
		weight, column := p.broadcast(indexed(weights, i, p.size)), zero()
		repeat("columns", column, rowBytes, func() {
			body(weight, column, offset)
			ADDQ(U8(vector), column)
			ADDQ(U8(vector), offset)
		})
		INCQ(i)
	})
	leave()
}

func (p precision) combine() {
	p.declare("combine", "dst, x, y, a, b, weights *byte, rowBytes, rows int")
	dst, x, y, a, b := integer("dst"), integer("x"), integer("y"), integer("a"), integer("b")
	p.eachVector(func(weight VecVirtual, column, offset Register) {
		sum := load(indexed(x, offset, 1))
		p.mul(indexed(a, column, 1), sum, sum)
		p.fused(indexed(b, column, 1), load(indexed(y, offset, 1)), sum)
		p.mul(weight, sum, sum)
		VMOVUPS(sum, indexed(dst, offset, 1))
	})
}

func (p precision) columnDots() {
	p.declare("columnDots", "sums, x, y, weights *byte, rowBytes, rows int")
	sums, x, y := integer("sums"), integer("x"), integer("y")
	p.eachVector(func(weight VecVirtual, column, offset Register) {
		term, sum := YMM(), load(indexed(sums, column, 1))
		p.mul(indexed(x, offset, 1), weight, term)
		p.fused(indexed(y, offset, 1), term, sum)
		VMOVUPS(sum, indexed(sums, column, 1))
	})
}

// stripVectors is the number of registers in a row of a strip.
const stripVectors = 4

func broadcastDouble(m Mem) VecVirtual {
	v := YMM()
	VBROADCASTSD(m, v)
	return v
}

func reflectStrip() {
	signature("reflectStripAsm", "func(strip [][16]float64, sum, x, y *[16]float64, p, q, next []float64)")
	row, rows, p, q, next, i := base("strip"), length("strip"), base("p"), base("q"), base("next"), zero()
	x, y := loadAll(at(integer("x"), 0), stripVectors), loadAll(at(integer("y"), 0), stripVectors)
	sums := times(stripVectors, zeroVector)
	while("rows", i, rows, func() {
		pi, qi, ni := broadcastDouble(indexed(p, i, 8)), broadcastDouble(indexed(q, i, 8)), broadcastDouble(indexed(next, i, 8))
		for v, sum := range sums {
			entry := load(at(row, v*vector))
			VFNMADD231PD(pi, x[v], entry)
			VFNMADD231PD(qi, y[v], entry)
			VMOVUPS(entry, at(row, v*vector))
			VFMADD231PD(ni, entry, sum)
		}
		ADDQ(U32(stripVectors*vector), row)
		INCQ(i)
	})
	storeAll(sums, at(integer("sum"), 0))
	leave()
}

// rotateStrip carries the row that two successive rotations share in registers.
func rotateStrip() {
	signature("rotateStripAsm", "func(strip [][16]float64, rotations [][2]float64)")
	row, rotation, count, i := base("strip"), base("rotations"), length("rotations"), zero()
	carried := loadAll(at(row, 0), stripVectors)
	while("rotations", i, count, func() {
		cosine, sine := broadcastDouble(at(rotation, 0)), broadcastDouble(at(rotation, 8))
		for v, upper := range carried {
			lower, done := load(at(row, (stripVectors+v)*vector)), YMM()
			VMULPD(sine, lower, done)
			VFMADD231PD(cosine, upper, done)
			VMOVUPS(done, at(row, v*vector))
			VMULPD(cosine, lower, lower)
			VFNMADD213PD(lower, sine, upper)
		}
		ADDQ(U32(stripVectors*vector), row)
		ADDQ(U8(16), rotation)
		INCQ(i)
	})
	storeAll(carried, at(row, 0))
	leave()
}
