package main

import (
	"fmt"
	"strings"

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

var precisions = []precision{
	{4, func(from, to Op) { VBROADCASTSS(from, to) }, VMULPS, VSUBPS, VFMADD231PS},
	{8, func(from, to Op) { VBROADCASTSD(from, to) }, VMULPD, VSUBPD, VFMADD231PD},
}

// declare starts a function in whose signature T stands for the precision.
func (p precision) declare(name, parameters string) {
	bits := fmt.Sprint(8 * p.size)
	declare(name+bits, NOSPLIT, "func"+strings.ReplaceAll(parameters, "T", "float"+bits))
}

func (p precision) broadcast(from Op) VecVirtual {
	v := register()
	p.spread(from, v)
	return v
}

func (p precision) parameter(name string) VecVirtual { return p.broadcast(Load(Param(name), XMM())) }

// piece is the width of the columns that a kernel takes at once, in units of 32
// bytes. AVX-512 holds two units in a register, and an odd one in half of one.
type piece int

func (w piece) registers() int { return (32*int(w) + vector - 1) / vector }

// cut returns as much of a register as the piece's part v fills.
func (w piece) cut(v int, r VecVirtual) Register {
	if (v+1)*vector > 32*int(w) {
		return r.AsY()
	}
	return r
}

func (w piece) load(m Mem) []VecVirtual {
	all := times(w.registers(), register)
	for v, r := range all {
		VMOVUPS(m.Offset(v*vector), w.cut(v, r))
	}
	return all
}

func (w piece) store(all []VecVirtual, m Mem) {
	for v, r := range all {
		VMOVUPS(w.cut(v, r), m.Offset(v*vector))
	}
}

// byWidth emits a body for each piece, and runs the one that the parameter
// "units" names. AVX2 has registers for narrow ones only.
func (p precision) byWidth(narrow piece, body func(w piece, label string)) {
	most, step := narrow, piece(1)
	if avx512 {
		// Eight float64 columns are always a whole register.
		most, step = 8, piece(p.size/4)
	}
	for w := step; w <= most; w += step {
		label := fmt.Sprint("width", w)
		if w < most {
			CMPQ(integer("units"), U8(w))
			JNE(LabelRef(label + "_skip"))
		}
		body(w, label)
		leave()
		if w < most {
			Label(label + "_skip")
		}
	}
}

// diffuse keeps a node's own values and its sums in registers.
// If ahead is not zero, it prefetches the row of the link that far ahead.
func (p precision) diffuse() {
	p.declare("diffuse", "(dst, x, z *T, rowBytes int, offsets *int64, indices *int32, weights, ground *T, ka, kx, kz T, lo, hi, units, ahead int)")
	p.byWidth(6, func(w piece, label string) {
		x, rowBytes, indices, weights := integer("x"), integer("rowBytes"), integer("indices"), integer("weights")
		i, hi, offsets := integer("lo"), integer("hi"), integer("offsets")
		repeat(label+"_rows", i, hi, func() {
			row, entry, end := clone(i), GP64(), GP64()
			IMULQ(rowBytes, row)
			MOVQ(indexed(offsets, i, 8), entry)
			MOVQ(indexed(offsets, i, 8).Offset(8), end)
			own, sums := w.load(indexed(x, row, 1)), times(w.registers(), register)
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
					difference := register()
					p.sub(indexed(x, other, 1).Offset(v*vector), w.cut(v, own[v]), w.cut(v, difference))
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
				for line := range int(w)/2 + 1 {
					PREFETCHT0(indexed(x, other, 1).Offset(min(64*line, 32*int(w)-1)))
				}
				link()
			})
			JMP(LabelRef(label + "_links_done"))
			Label(label + "_near")
			while(label+"_links", entry, end, link)
			z, ka, kx, kz := integer("z"), p.parameter("ka"), p.parameter("kx"), p.parameter("kz")
			for v, sum := range sums {
				p.mul(ka, sum, sum)
				p.fused(own[v], kx, sum)
				p.fused(indexed(z, row, 1).Offset(v*vector), w.cut(v, kz), w.cut(v, sum))
			}
			w.store(sums, indexed(integer("dst"), row, 1))
			INCQ(i)
		})
	})
}

// gemmTile adds a product to a tile of as many rows as the registers hold, up to eight.
// Missing rows repeat the last one, and so store the same values over it.
func (p precision) gemmTile() {
	p.declare("gemmTile", "(dst, a, b *T, dstRow, aRow, aDepth, bRow, depth, rows, units int) int")
	p.byWidth(3, func(w piece, label string) {
		height := min(8, 12*vector/32/w.registers())
		var sums [][]VecVirtual
		for _, dst := range clampedRows("dst", "dstRow", height) {
			sums = append(sums, w.load(at(dst, 0)))
		}
		a := clampedRows("a", "aRow", height)
		b, bRow, aDepth, offset, depth := integer("b"), integer("bRow"), integer("aDepth"), zero(), integer("depth")
		Label(label)
		right := w.load(at(b, 0))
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
			w.store(sums[i], at(dst, 0))
		}
		MOVQ(U32(height), depth)
		Store(depth, ReturnIndex(0))
	})
}

// clampedRows returns the addresses of height rows, none past the parameter "rows".
func clampedRows(pointer, stride string, height int) []Register {
	addresses, rowBytes, last := []Register{integer(pointer)}, integer(stride), integer("rows")
	DECQ(last)
	IMULQ(rowBytes, last)
	ADDQ(addresses[0], last)
	for i := range height - 1 {
		next := GP64()
		LEAQ(indexed(addresses[i], rowBytes, 1), next)
		atMost(next, last)
		addresses = append(addresses, next)
	}
	return addresses
}

// eachVector runs body on every register's worth of a block as wide as the slice row.
// It is given the row's weight, the offset within a row, and that within the block.
func (p precision) eachVector(row string, body func(weight VecVirtual, column, offset Register)) {
	weights, rowBytes, rows, i, offset := base("weights"), length(row), length("weights"), zero(), zero()
	IMUL3Q(U8(p.size), rowBytes, rowBytes)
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
	p.declare("combine", "(dst, x, y, a, b, weights []T)")
	dst, x, y, a, b := base("dst"), base("x"), base("y"), base("a"), base("b")
	p.eachVector("a", func(weight VecVirtual, column, offset Register) {
		sum := load(indexed(x, offset, 1))
		p.mul(indexed(a, column, 1), sum, sum)
		p.fused(indexed(b, column, 1), load(indexed(y, offset, 1)), sum)
		p.mul(weight, sum, sum)
		VMOVUPS(sum, indexed(dst, offset, 1))
	})
}

func (p precision) columnDots() {
	p.declare("columnDots", "(sums, x, y, weights []T)")
	sums, x, y := base("sums"), base("x"), base("y")
	p.eachVector("sums", func(weight VecVirtual, column, offset Register) {
		term, sum := register(), load(indexed(sums, column, 1))
		p.mul(indexed(x, offset, 1), weight, term)
		p.fused(indexed(y, offset, 1), term, sum)
		VMOVUPS(sum, indexed(sums, column, 1))
	})
}
