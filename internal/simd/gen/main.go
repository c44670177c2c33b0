package main

import (
	"flag"
	"fmt"

	"github.com/mmcloughlin/avo/attr"
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	lanes  = 16        // points in a panel
	column = lanes * 4 // bytes in a panel's column
)

// The level that is being written.
var (
	level    = flag.String("level", "AVX2", "AVX2 or AVX512")
	avx512   bool
	register = YMM
	vector   = 32 // bytes in a register
	floats   = 8  // float32 values in a register
)

func main() {
	flag.Parse()
	if avx512 = *level == "AVX512"; avx512 {
		register, vector, floats = ZMM, 64, 16
	}
	ConstraintExpr("!noasm")
	distances()
	nearestOne()
	nearestFew()
	quantize()
	shortlist()
	standardize(32)
	standardize(64)
	squaredNorms()
	squaredDistance()
	addScaled()
	exp()
	reflectStrip()
	for _, p := range precisions {
		p.diffuse()
		p.gemmTile()
	}
	// These measure little or no faster in wider registers.
	if !avx512 {
		pack()
		firstAbove()
		addWidened()
		savings()
		rotateStrip()
		for _, p := range precisions {
			p.combine()
			p.columnDots()
		}
	}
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

func clone(r Op) GPVirtual {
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
	v := register()
	VXORPS(v, v, v)
	return v
}

func load(m Mem) VecVirtual {
	v := register()
	VMOVUPS(m, v)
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

// pairwise folds four registers into the first, as (a ∘ b) ∘ (c ∘ d).
func pairwise(fold func(...Op), v []VecVirtual) VecVirtual {
	fold(v[1], v[0], v[0])
	fold(v[3], v[2], v[2])
	fold(v[2], v[0], v[0])
	return v[0]
}

func broadcast(m Op) VecVirtual {
	v := register()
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
	declare(name, NOSPLIT, fmt.Sprintf(format, args...))
}

func declare(name string, attributes attr.Attribute, signature string) {
	TEXT(name+*level, attributes, signature)
	Pragma("noescape")
}
