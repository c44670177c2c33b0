package linalg

import (
	"math"

	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/parallel"
)

// parallelOrder is the order from which a reflection is worth sharing out.
const parallelOrder = 256

// tridiagonalize reduces a/scale to tridiagonal form by reflections I - uuᵀ.
// It leaves in row k of a the kth u, which is zero up to column k.
func tridiagonalize(e Engine, a Matrix[float64]) (t tridiagonal, scale float64, err error) {
	const width = simd.StripColumns
	n := a.Rows
	strips, scale := toStrips(a)
	t = tridiagonal{make([]float64, n), make([]float64, n)}
	// The strips always lack the update -vwᵀ - wvᵀ of the latest reflection.
	padded := len(strips) * width
	u, v, w, au := make([]float64, padded), make([]float64, padded), make([]float64, padded), make([]float64, padded)
	var next int
	update := func(_, task int) {
		s := next/width + task
		part := func(x []float64) *simd.StripRow { return (*simd.StripRow)(x[s*width:]) }
		e.SIMD.Reflect(strips[s][next:], part(au), part(w), part(v), v[next:], w[next:], u[next:])
	}
	for k := range n {
		next = k + 1
		for j := k; j < n; j++ {
			u[j] = strips[j/width][k][j%width] - v[k]*w[j] - w[k]*v[j]
		}
		t.diagonal[k] = u[k]
		clear(u[:next])
		t.beside[k] = householder(u[next:n])
		copy(a.Row(k), u)
		if tasks := len(strips) - next/width; n-k < parallelOrder {
			for task := range tasks {
				update(0, task)
			}
		} else if err := e.Pool.For(tasks, update); err != nil {
			return t, 0, err
		}
		var energy float64
		for j := next; j < n; j++ {
			energy += u[j] * au[j]
		}
		for j := next; j < n; j++ {
			w[j] = au[j] - energy/2*u[j]
		}
		u, v = v, u
	}
	return t, scale, nil
}

// toStrips copies a/scale into strips, where the scale is a power of two near its largest entry.
func toStrips(a Matrix[float64]) (strips [][]simd.StripRow, scale float64) {
	var largest float64
	for i := range a.Rows {
		for _, v := range a.Row(i)[i:] {
			if math.Abs(v) > largest {
				largest = math.Abs(v)
			}
		}
	}
	_, exponent := math.Frexp(largest)
	scale = math.Ldexp(1, min(max(exponent, -1000), 1000))
	strips = make([][]simd.StripRow, parallel.BlockCount(a.Columns, simd.StripColumns))
	for s := range strips {
		strips[s] = make([]simd.StripRow, a.Rows)
		for i := range a.Rows {
			for j, v := range a.Row(i)[s*simd.StripColumns : min((s+1)*simd.StripColumns, a.Columns)] {
				strips[s][i][j] = v * (1 / scale)
			}
		}
	}
	return strips, scale
}

// householder overwrites x with the u for which I - uuᵀ takes x to a multiple
// of the first axis, and returns that multiple.
func householder(x []float64) float64 {
	var squares float64
	for _, v := range x {
		squares += v * v
	}
	if squares < 1e-200 {
		clear(x)
		return 0
	}
	length := math.Copysign(math.Sqrt(squares), x[0])
	x[0] += length
	gain := 1 / math.Sqrt(length*x[0])
	for i := range x {
		x[i] *= gain
	}
	return -length
}

// reflectBack applies the reflections that tridiagonalize left in a to the strip, last first.
func reflectBack(level simd.Level, strip []simd.StripRow, a Matrix[float64]) {
	var along, none simd.StripRow
	for k := a.Rows - 1; k >= 0; k-- {
		u := a.Row(k)[k:]
		level.Reflect(strip[k:], &along, &along, &none, u, u, a.Row(max(k-1, 0))[k:])
	}
}
