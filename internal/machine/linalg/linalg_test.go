package linalg

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/mat"

	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/parallel"
)

func engines(ctx context.Context) (all []Engine) {
	for _, backend := range Available() {
		for _, level := range simd.Available() {
			all = append(all, NewEngine(parallel.New(ctx, 2), backend, level))
		}
	}
	return all
}

func (e Engine) label() string { return e.Backend.Name() + "/" + e.SIMD.String() }

func random[T Float](rows, columns int) Matrix[T] {
	source, m := rand.New(rand.NewPCG(uint64(rows), uint64(columns))), NewMatrix[T](rows, columns)
	for i := range m.Values {
		m.Values[i] = T(source.NormFloat64())
	}
	return m
}

func dense[T Float](m Matrix[T]) *mat.Dense {
	return mat.NewDense(m.Rows, m.Columns, Converted[float64](m).Values)
}

func product(factors ...mat.Matrix) *mat.Dense {
	var p mat.Dense
	p.Product(factors...)
	return &p
}

func identity(n int) mat.Matrix { return mat.NewDiagDense(n, slices.Repeat([]float64{1}, n)) }

func randomSymmetric(n int) Matrix[float64] {
	a := random[float64](n, n)
	for i := range n {
		for j := range i {
			a.Row(i)[j] = a.Row(j)[i]
		}
	}
	return a
}

func TestNew(t *testing.T) {
	for _, backend := range Available() {
		if got, err := New(backend.Name()); err != nil || got.Name() != backend.Name() || got.Build() == "" {
			t.Errorf("New(%q) = %v, %v", backend.Name(), got, err)
		}
	}
	if _, err := New("openblas"); (err == nil) != (Backend{}).Native() {
		t.Errorf("asking for OpenBLAS gave the error %v", err)
	}
	if _, err := New("mkl"); err == nil {
		t.Error("an unknown backend was accepted")
	}
}

// OpenBLAS picks its kernels as it loads, so each case is a process.
func TestAutoLeavesAnOpenBLASThatFellBack(t *testing.T) {
	if !linked || simd.Best().VectorBits() < 256 {
		t.Skip("this needs OpenBLAS and AVX2")
	}
	if want := os.Getenv("WANT_BACKEND"); want != "" {
		auto, _ := New("auto")
		asked, _ := New("openblas")
		if auto.Name() != want || !asked.Native() {
			t.Errorf("auto is %s and openblas is %s on %s", auto.Name(), asked.Name(), asked.Build())
		}
		return
	}
	for core, want := range map[string]string{"Prescott": "go", "Haswell": "openblas"} {
		child := exec.Command(os.Args[0], "-test.run", t.Name())
		child.Env = append(os.Environ(), "OPENBLAS_CORETYPE="+core, "WANT_BACKEND="+want)
		if output, err := child.CombinedOutput(); err != nil {
			t.Errorf("%s: %v: %s", core, err, output)
		}
	}
}

func TestABackendCountsItsOwnCalls(t *testing.T) {
	for _, available := range Available() {
		backend, _ := New(available.Name())
		idle, _ := New(available.Name())
		e := NewEngine(parallel.New(t.Context(), 1), backend, simd.None)
		for range 2 {
			if _, _, err := e.Lowest(randomSymmetric(5), 2); err != nil {
				t.Fatal(err)
			}
		}
		Gemm(e, random[float32](3, 3), blas.NoTrans, random[float32](3, 3), random[float32](3, 3))
		want := map[string]int{"ql": 2}
		if backend.Native() {
			want = map[string]int{"dsyevr": 2, "sgemm": 1}
		}
		if !maps.Equal(backend.Calls(), want) || len(idle.Calls()) > 0 {
			t.Errorf("%s counted %v, want %v; an idle one counted %v", backend.Name(), backend.Calls(), want, idle.Calls())
		}
	}
}

func TestProductsGoToTheLibraryOnlyWhereItKeepsUp(t *testing.T) {
	for _, c := range []struct {
		theirs, ours, rows, columns int
		t                           blas.Transpose
		want                        bool
	}{
		{128, 256, 96, 1024, blas.NoTrans, false}, {256, 512, 96, 1024, blas.NoTrans, false}, {0, 256, 96, 1021, blas.NoTrans, false},
		{128, 0, 96, 16, blas.NoTrans, true}, {0, 0, 96, 16, blas.NoTrans, true}, {512, 256, 96, 16, blas.NoTrans, true},
		{256, 256, 96, 128, blas.NoTrans, true}, {256, 256, 96, 24, blas.NoTrans, false},
		{512, 512, 24, 48, blas.Trans, true}, {256, 256, 24, 48, blas.Trans, false},
	} {
		if got := libraryKeepsUp(c.theirs, c.ours, Matrix[float32]{Rows: c.rows, Columns: c.columns}, c.t, chunkRows); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestProductsMatchGonum(t *testing.T) {
	for _, e := range engines(t.Context()) {
		for _, shape := range [][3]int{{1, 1, 1}, {700, 8, 8}, {300, 33, 40}, {270, 200, 13}, {9, 197, 200}} {
			checkProducts[float32](t, e, shape[0], shape[1], shape[2], 1e-3)
			checkProducts[float64](t, e, shape[0], shape[1], shape[2], 1e-11)
		}
	}
}

func checkProducts[T Float](t *testing.T, e Engine, n, p, q int, within float64) {
	check := func(name string, got *mat.Dense, err error, want *mat.Dense) {
		if err != nil || !mat.EqualApprox(got, want, within) {
			t.Errorf("%s: %s of %d × %d × %d in %T is wrong (error %v)", e.label(), name, n, p, q, T(0), err)
		}
	}
	a, b, c := random[T](n, p+3).ColumnRange(1, p+1), random[T](n, q), random[T](p, q)
	weights := random[T](n, 1)
	diagonal := mat.NewDiagDense(n, Converted[float64](weights).Values)
	dst := random[T](n, q)
	err := Mul(e, dst, a, c)
	check("Mul", dense(dst), err, product(dense(a), dense(c)))
	got, err := Cross(e, a, b, nil)
	check("Cross", dense(got), err, product(dense(a).T(), dense(b)))
	got, err = Syrk(e, a, a, weights.Values)
	check("Syrk", dense(got), err, product(dense(a).T(), diagonal, dense(a)))
}

func TestLowestMatchesGonum(t *testing.T) {
	for _, n := range []int{1, 2, 3, 15, 16, 17, 50, 270} {
		a := randomSymmetric(n)
		var oracle mat.EigenSym
		oracle.Factorize(mat.NewSymDense(n, a.Values), false)
		for _, e := range engines(t.Context()) {
			for _, count := range []int{1 + n/8, n} {
				values, vectors, err := e.Lowest(Converted[float64](a), count)
				if err != nil {
					t.Fatal(err)
				}
				v := dense(vectors)
				if !mat.EqualApprox(mat.NewVecDense(count, values), mat.NewVecDense(count, oracle.Values(nil)[:count]), 1e-11) ||
					!mat.EqualApprox(product(v.T(), v), identity(count), 1e-11) ||
					!mat.EqualApprox(product(dense(a), v), product(v, mat.NewDiagDense(count, values)), 1e-11) {
					t.Errorf("%s: the lowest %d pairs of %d are wrong", e.label(), count, n)
				}
			}
		}
	}
}

func TestFactorizationsRefuseWhatIsNotFinite(t *testing.T) {
	for _, e := range engines(t.Context()) {
		for _, bad := range []float64{math.NaN(), math.Inf(1)} {
			a := randomSymmetric(9)
			a.Row(4)[4] = bad
			_, _, errLowest := e.Lowest(a, 9)
			if _, errWhiten := e.Whiten(a); !errors.Is(errLowest, ErrNotFinite) || !errors.Is(errWhiten, ErrNotFinite) {
				t.Errorf("%s: %v gave the errors %v and %v", e.label(), bad, errLowest, errWhiten)
			}
		}
	}
}

func TestWhiten(t *testing.T) {
	for _, e := range engines(t.Context()) {
		for _, n := range []int{1, 7, 40, 130} {
			x := random[float64](2*n, n)
			w, _ := Syrk(e, x, x, nil)
			ok, err := e.Whiten(w)
			if q := product(dense(x), dense(w)); !ok || err != nil || !mat.EqualApprox(product(q.T(), q), identity(n), 1e-10) {
				t.Errorf("%s: order %d was not whitened (error %v)", e.label(), n, err)
			}
		}
		if ok, _ := e.Whiten(Wrap(2, 2, []float64{1, 2, 2, 1})); ok {
			t.Errorf("%s: an indefinite matrix was whitened", e.label())
		}
	}
}

func TestLowestStopsWhenCancelled(t *testing.T) {
	for _, backend := range Available() {
		ctx, cancel := context.WithCancel(t.Context())
		a := randomSymmetric(900)
		time.AfterFunc(time.Millisecond, cancel)
		if _, _, err := NewEngine(parallel.New(ctx, 1), backend, simd.None).Lowest(a, 200); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got the error %v", backend.Name(), err)
		}
	}
}

func BenchmarkLowest(b *testing.B) {
	for _, n := range []int{24, 64, 256, 1000} {
		a, work := randomSymmetric(n), NewMatrix[float64](n, n)
		for _, backend := range Available() {
			for _, count := range []int{10, n} {
				b.Run(fmt.Sprintf("n=%d/pairs=%d/%s", n, count, backend.Name()), func(b *testing.B) {
					e := NewEngine(parallel.New(b.Context(), 0), backend, simd.Best())
					for b.Loop() {
						work.CopyFrom(a)
						if _, _, err := e.Lowest(work, count); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		}
		b.Run(fmt.Sprintf("n=%d/pairs=%d/gonum-dsyev", n, n), func(b *testing.B) {
			for b.Loop() {
				new(mat.EigenSym).Factorize(mat.NewSymDense(n, a.Values), true)
			}
		})
	}
}

func BenchmarkWhiten(b *testing.B) {
	for _, n := range []int{24, 64, 1000} {
		for _, backend := range Available() {
			b.Run(fmt.Sprintf("n=%d/%s", n, backend.Name()), func(b *testing.B) {
				e, x, work := NewEngine(parallel.New(b.Context(), 0), backend, simd.None), random[float64](2*n, n), NewMatrix[float64](n, n)
				gram, _ := Syrk(e, x, x, nil)
				for b.Loop() {
					work.CopyFrom(gram)
					if ok, err := e.Whiten(work); !ok {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// BenchmarkGemm times the products that one task makes: a tall block by a
// square, rows by a basis, and a transposed chunk by a block. The kernel
// and OpenBLAS take turns, and the best turn of each counts.
func BenchmarkGemm(b *testing.B) {
	for _, shape := range [][3]int{
		{2048, 16, 16}, {1024, 24, 24}, {448, 48, 48}, {96, 96, 96}, {96, 128, 128}, {96, 256, 256}, {96, 512, 512}, {96, 1184, 1184},
		{96, 784, 40}, {96, 2048, 16}, {96, 256, 144}, {48, 48, 48},
	} {
		benchGemm[float32](b, blas.NoTrans, shape[0], shape[1], shape[2])
		benchGemm[float64](b, blas.NoTrans, shape[0], shape[1], shape[2])
	}
	for _, shape := range [][2]int{{16, 16}, {24, 48}, {24, 96}, {24, 192}, {192, 40}, {192, 192}} {
		benchGemm[float32](b, blas.Trans, shape[0], chunkRows, shape[1])
		benchGemm[float64](b, blas.Trans, shape[0], chunkRows, shape[1])
	}
}

func benchGemm[T Float](b *testing.B, t blas.Transpose, rows, depth, columns int) {
	dst, x, y := random[T](rows, columns), random[T](rows, depth), random[T](depth, columns)
	if t == blas.Trans {
		x = x.Transposed()
	}
	b.Run(fmt.Sprintf("%T/%c/%dx%dx%d", T(0), t, rows, depth, columns), func(b *testing.B) {
		ways := map[string]func(){Backend{}.Name(): func() { gemmByLibrary(Backend{}.library(), dst, t, x, y) }}
		for _, level := range simd.Available()[1:] {
			ways[level.String()] = func() { gemmByKernel(level, dst, t, x, y) }
		}
		best := map[string]float64{}
		for b.Loop() {
			for name, gemm := range ways {
				start := time.Now()
				gemm()
				best[name] = max(best[name], float64(2*rows*depth*columns)/float64(time.Since(start)))
			}
		}
		b.ReportMetric(0, "ns/op")
		for name, rate := range best {
			b.ReportMetric(rate, name+"-GFLOP/s")
		}
	})
}
