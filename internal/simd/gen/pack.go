package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// pack transposes eight rows at a time, and reports whether all of them exist.
func pack() {
	signature("pack", "func(panel, points []float32, dim int, ids []int32) bool")
	dim, lane := integer("dim"), zero()
	repeat("halves", lane, U8(lanes), func() {
		rows := locateRows(dim, lane)
		panel := base("panel")
		LEAQ(indexed(panel, lane, 4), panel)
		j := zero()
		CMPQ(dim, U8(4))
		JGE(LabelRef("wide"))
		repeat("narrow", j, dim, func() {
			VMOVUPS(gatherColumn(rows, j), at(panel, 0))
			ADDQ(U8(column), panel)
			INCQ(j)
		})
		JMP(LabelRef("next_half"))
		repeat("wide", j, dim, func() {
			// The last four columns may overlap those before them.
			dst := GP64()
			LEAQ(at(dim, -4), dst)
			atMost(j, dst)
			IMUL3Q(U8(column), j, dst)
			for c, v := range transposeFour(rows, j) {
				VMOVUPS(v, indexed(panel, dst, 1).Offset(c*column))
			}
			ADDQ(U8(4), j)
		})
		Label("next_half")
		ADDQ(U8(floats), lane)
	})
	returnBool(1)
	Label("out_of_range")
	returnBool(0)
}

func locateRows(dim, lane Register) []GPVirtual {
	ids, points, last := base("ids"), base("points"), length("points")
	SUBQ(dim, last)
	JLT(LabelRef("out_of_range"))
	rows := times(floats, GP64)
	for i, row := range rows {
		MOVLQSX(indexed(ids, lane, 4).Offset(i*4), row)
		IMULQ(dim, row)
		CMPQ(row, last)
		JHI(LabelRef("out_of_range"))
		LEAQ(indexed(points, row, 4), row)
	}
	return rows
}

// gatherColumn blends broadcasts, which beats VGATHERDPS on AMD processors.
func gatherColumn(rows []GPVirtual, j Register) VecVirtual {
	v := broadcast(indexed(rows[0], j, 4))
	for lane := 1; lane < len(rows); lane++ {
		VPBLENDD(U8(1<<lane), broadcast(indexed(rows[lane], j, 4)), v, v)
	}
	return v
}

// transposeFour returns columns j to j+3 of eight rows.
func transposeFour(rows []GPVirtual, j Register) []VecVirtual {
	in, pairs, out := times(4, YMM), times(4, YMM), times(4, YMM)
	for i, v := range in {
		VMOVUPS(indexed(rows[i], j, 4), v.AsX())
		VINSERTF128(U8(1), indexed(rows[i+4], j, 4), v, v)
	}
	for i := range 2 {
		VUNPCKLPS(in[2*i+1], in[2*i], pairs[i])
		VUNPCKHPS(in[2*i+1], in[2*i], pairs[i+2])
	}
	for i := range 2 {
		VUNPCKLPD(pairs[2*i+1], pairs[2*i], out[2*i])
		VUNPCKHPD(pairs[2*i+1], pairs[2*i], out[2*i+1])
	}
	return out
}
