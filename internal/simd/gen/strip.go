package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// stripBytes is the size of a row of a strip.
const stripBytes = 16 * 8

var double = precisions[1]

func reflectStrip() {
	signature("reflectStrip", "func(strip [][16]float64, sum, x, y *[16]float64, p, q, next []float64)")
	row, rows, p, q, next, i := base("strip"), length("strip"), base("p"), base("q"), base("next"), zero()
	x, y := loadAll(at(integer("x"), 0), stripBytes/vector), loadAll(at(integer("y"), 0), stripBytes/vector)
	sums := times(stripBytes/vector, zeroVector)
	while("rows", i, rows, func() {
		pi, qi, ni := double.broadcast(indexed(p, i, 8)), double.broadcast(indexed(q, i, 8)), double.broadcast(indexed(next, i, 8))
		for v, sum := range sums {
			entry := load(at(row, v*vector))
			VFNMADD231PD(pi, x[v], entry)
			VFNMADD231PD(qi, y[v], entry)
			VMOVUPS(entry, at(row, v*vector))
			VFMADD231PD(ni, entry, sum)
		}
		ADDQ(U32(stripBytes), row)
		INCQ(i)
	})
	storeAll(sums, at(integer("sum"), 0))
	leave()
}

// rotateStrip carries the row that two successive rotations share in registers.
func rotateStrip() {
	signature("rotateStrip", "func(strip [][16]float64, rotations [][2]float64)")
	row, rotation, count, i := base("strip"), base("rotations"), length("rotations"), zero()
	carried := loadAll(at(row, 0), stripBytes/vector)
	while("rotations", i, count, func() {
		cosine, sine := double.broadcast(at(rotation, 0)), double.broadcast(at(rotation, 8))
		for v, upper := range carried {
			lower, done := load(at(row, stripBytes+v*vector)), register()
			VMULPD(sine, lower, done)
			VFMADD231PD(cosine, upper, done)
			VMOVUPS(done, at(row, v*vector))
			VMULPD(cosine, lower, lower)
			VFNMADD213PD(lower, sine, upper)
		}
		ADDQ(U32(stripBytes), row)
		ADDQ(U8(16), rotation)
		INCQ(i)
	})
	storeAll(carried, at(row, 0))
	leave()
}
