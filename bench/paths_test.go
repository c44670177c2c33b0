package bench

import (
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/lab/synth"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// path is one way to run, both as the root package and as the stages take it.
type path struct {
	runtime ascfast.Runtime
	solver  eigen.Solver
	pool    *parallel.Pool
	simd    kernel.SIMD
}

// onEveryPath names its benchmarks so that `benchstat -col /path` compares them.
func onEveryPath(b *testing.B, run func(b *testing.B, p path)) {
	for _, choice := range []struct {
		name    string
		runtime ascfast.Runtime
	}{
		{"plain", ascfast.Runtime{Backend: ascfast.PureGo, NoSIMD: true}},
		{"simd", ascfast.Runtime{Backend: ascfast.PureGo}},
		{"openblas", ascfast.Runtime{Backend: ascfast.OpenBLAS}},
	} {
		b.Run("path="+choice.name, func(b *testing.B) {
			backend, err := eigen.NewBackend(string(choice.runtime.Backend))
			if err != nil {
				b.Skip(err)
			}
			p := path{runtime: choice.runtime, pool: parallel.New(b.Context(), 0)}
			if !choice.runtime.NoSIMD {
				p.simd = kernel.BestSIMD()
			}
			p.solver = eigen.Solver{Pool: p.pool, Backend: backend, SIMD: p.simd}
			run(b, p)
		})
	}
}

func pointsOf(data *synth.Data) kernel.Points {
	_, dim := data.Dims()
	return kernel.Points{Dim: dim, Values: data.Values()}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
