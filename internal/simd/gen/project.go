package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// projectRows is the height of a product's tile: twelve sums, with four registers to spare.
const projectRows = 6

// projectTile multiplies up to projectRows points by lanes columns of the basis.
// Missing rows repeat the last one, and so store the same values over it.
func projectTile() {
	signature("projectTileAsm", "func(dst, points []float32, dim int, basis []float32, width, rows int)")
	rowBytes, basis, widthBytes := stride("dim"), base("basis"), stride("width")
	points := rowAddresses("points", rowBytes)
	sums := times(projectRows, func() []VecVirtual { return times(halves, zeroVector) })
	offset := zero()
	repeat("columns", offset, rowBytes, func() {
		direction := [halves]VecVirtual{load(at(basis, 0)), load(at(basis, vector))}
		for i, point := range points {
			x := broadcast(indexed(point, offset, 1))
			for half, sum := range sums[i] {
				VFMADD231PS(x, direction[half], sum)
			}
		}
		ADDQ(widthBytes, basis)
		ADDQ(U8(4), offset)
	})
	for i, dst := range rowAddresses("dst", widthBytes) {
		for half, sum := range sums[i] {
			VMOVUPS(sum, at(dst, half*vector))
		}
	}
	leave()
}

func rowAddresses(slice string, rowBytes Register) []Register {
	return rowsFrom(base(slice), rowBytes, projectRows)
}

// rowsFrom returns the addresses of height rows, none past the parameter "rows".
func rowsFrom(first, rowBytes Register, height int) []Register {
	addresses := []Register{first}
	last := integer("rows")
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
