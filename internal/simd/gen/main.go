package main

import (
	"flag"
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	lanes  = 16        // points in a panel
	vector = 32        // bytes in a register
	column = lanes * 4 // bytes in a panel's column
	halves = 2         // registers in a panel's column
)

func main() {
	blocks := flag.Bool("blocks", false, "write the kernels that only amd64 has instead")
	flag.Parse()
	ConstraintExpr("!noasm")
	if *blocks {
		blockKernels()
		firstAbove()
		Generate()
		return
	}
	pack()
	distances()
	nearestOne()
	nearestFew()
	projectTile()
	standardize(32)
	standardize(64)
	squaredNorms()
	squaredDistance()
	addScaled()
	exp()
	Generate()
}

func base(slice string) Register   { return Load(Param(slice).Base(), GP64()) }
func length(slice string) Register { return Load(Param(slice).Len(), GP64()) }
func integer(name string) Register { return Load(Param(name), GP64()) }

// stride loads a count of float32 values as a count of bytes.
func stride(name string) Register {
	r := integer(name)
	SHLQ(U8(2), r)
	return r
}

func at(pointer Register, offset int) Mem { return Mem{Base: pointer, Disp: offset} }

func indexed(pointer, index Register, scale uint8) Mem {
	return Mem{Base: pointer, Index: index, Scale: scale}
}

func clone(r Register) GPVirtual {
	c := GP64()
	MOVQ(r, c)
	return c
}

func zero() GPVirtual {
	r := GP64()
	XORL(r.As32(), r.As32())
	return r
}

func zeroVector() VecVirtual {
	v := YMM()
	VXORPS(v, v, v)
	return v
}

func load(m Mem) VecVirtual {
	v := YMM()
	VMOVUPS(m, v)
	return v
}

func broadcast(m Op) VecVirtual {
	v := YMM()
	VBROADCASTSS(m, v)
	return v
}

// atMost lowers r to limit if it is greater.
func atMost(r Register, limit Op) {
	CMPQ(r, limit)
	CMOVQGT(limit, r)
}

// times returns the results of n calls.
func times[T any](n int, next func() T) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = next()
	}
	return all
}

// while emits a loop that runs body as long as a < b. The body must advance a.
func while(name string, a Register, b Op, body func()) {
	CMPQ(a, b)
	JGE(LabelRef(name + "_done"))
	repeat(name, a, b, body)
	Label(name + "_done")
}

// repeat is while for a body that runs at least once.
func repeat(name string, a Register, b Op, body func()) {
	Label(name)
	body()
	CMPQ(a, b)
	JLT(LabelRef(name))
}

func leave() {
	VZEROUPPER()
	RET()
}

func returnBool(value uint8) {
	result := GP8()
	MOVB(U8(value), result)
	Store(result, ReturnIndex(0))
	leave()
}

func constant(name string, value float32) Mem {
	return ConstData(name, F32(value))
}

func signature(name, format string, args ...any) {
	TEXT(name, NOSPLIT, fmt.Sprintf(format, args...))
}
