package linalg

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/blas"

	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/parallel"
)

// Backend is a library of dense linear algebra. Its zero value is OpenBLAS
// where that is built in, and otherwise pure Go.
type Backend struct {
	pureGo bool
	calls  *tally
}

// New returns the backend called "openblas" or "go", or for "" and "auto" the faster one here.
func New(name string) (Backend, error) {
	switch name {
	case "", "auto":
		return Backend{pureGo: linked && fellBack(native(nil).vectorBits(), simd.Best().VectorBits()), calls: new(tally)}, nil
	case "go":
		return Backend{pureGo: true, calls: new(tally)}, nil
	case "openblas":
		if !linked {
			return Backend{}, errors.New("this build has no OpenBLAS; use the backend go, or build with cgo and -tags openblas")
		}
		return Backend{calls: new(tally)}, nil
	}
	return Backend{}, fmt.Errorf("there is no backend %q; use auto, openblas or go", name)
}

// fellBack reports whether OpenBLAS runs SSE kernels on a processor with wider
// registers, as it does on one that is newer than itself. Go is then faster.
func fellBack(theirs, ours int) bool { return theirs <= 128 && ours > 128 }

// Available lists the backends that are built in.
func Available() []Backend {
	if !linked {
		return []Backend{{}}
	}
	return []Backend{{}, {pureGo: true}}
}

// Native reports whether the backend is OpenBLAS.
func (b Backend) Native() bool { return !b.pureGo && linked }

// Name returns "openblas" or "go".
func (b Backend) Name() string {
	if b.Native() {
		return "openblas"
	}
	return "go"
}

// Eigensolver names the routine behind [Engine.Lowest].
func (b Backend) Eigensolver() string {
	if b.Native() {
		return routineNames[callDsyevr]
	}
	return routineNames[callQL]
}

// Build describes the library behind the backend.
func (b Backend) Build() string { return b.library().build() }

func (b Backend) library() library {
	if b.Native() {
		return native(b.calls)
	}
	return gonumLibrary{}
}

// library is what differs between backends.
type library interface {
	build() string
	// vectorBits returns the width of the registers that its products run in.
	vectorBits() int
	// gemm32 and gemm64 add a·b, or aᵀ·b, to dst.
	gemm32(dst Matrix[float32], t blas.Transpose, a, b Matrix[float32])
	gemm64(dst Matrix[float64], t blas.Transpose, a, b Matrix[float64])
	// inverseCholesky overwrites the upper triangle of a = RᵀR with R⁻¹.
	inverseCholesky(a Matrix[float64]) bool
	// lowest returns the count lowest eigenpairs of a, which it destroys.
	lowest(e Engine, a Matrix[float64], count int) ([]float64, Matrix[float64], error)
}

// Engine is where dense algebra runs. It keeps scratch memory, so only Gemm
// may be called from several goroutines at once.
type Engine struct {
	Pool    *parallel.Pool
	Backend Backend
	SIMD    simd.Level
	scratch *scratch
}

// NewEngine returns an engine with scratch memory of its own.
func NewEngine(pool *parallel.Pool, backend Backend, level simd.Level) Engine {
	return Engine{pool, backend, level, &scratch{workers: make([]workerScratch, pool.Threads())}}
}
