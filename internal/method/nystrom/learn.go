package nystrom

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/internal/method/affinity"
	"github.com/ascfast/ascfast/kernel"
)

const (
	// ridge, times A's largest row sum, is added to its diagonal. Close landmarks
	// make A nearly singular, and its inverse would magnify the rounding in C.
	ridge = 1e-5
	// faint is the affinity, at 3.7σ, below which a point is out of another's reach.
	faint = 1e-3
)

// Basis is the top eigenvectors of the normalised affinity, as functions of a row of C.
type Basis struct {
	// Pairs has a row of Vectors for each landmark: the eigenvectors are D^-1/2·C·Vectors.
	*eigen.Pairs
	Landmarks kernel.Points
	Sigma     float64
}

// Learn returns count eigenpairs for points with the given weights, which may
// be nil, and the listed landmarks. It drops a landmark that reaches no other
// point, which would have an eigenvector to itself.
func Learn(solver eigen.Solver, points kernel.Points, weights []float32, landmarks []int32, sigma float64, count int) (*Basis, error) {
	l := learner{Engine: affinity.Engine(solver), sigma: sigma, weights: weights}
	if weights == nil {
		l.weights = slices.Repeat([]float32{1}, points.Len())
	}
	if err := l.keepLinked(points, landmarks); err != nil {
		return nil, err
	}
	root, err := l.inverseRoot()
	if err != nil {
		return nil, err
	}
	g, err := l.normalizedGram(points, root)
	if err != nil {
		return nil, err
	}
	// With F = D^-1/2·C·root, the normalised affinity is FFᵀ, whose eigenvalues are those of FᵀF.
	m := root.Rows
	half := linalg.NewMatrix[float64](m, m)
	if err := linalg.Mul(l.Engine, half, g, root); err != nil {
		return nil, err
	}
	small, err := linalg.Syrk(l.Engine, root, half, nil)
	if err != nil {
		return nil, err
	}
	pairs, err := affinity.TopDense(solver, small, count)
	if err != nil {
		return nil, err
	}
	v := linalg.Wrap(m, pairs.Count, pairs.Vectors)
	for j, value := range pairs.Values {
		// An eigenvalue below the rounding in FᵀF has a vector of noise, which this leaves small.
		gain := 1 / math.Sqrt(max(value, 1e-6))
		for i := range m {
			v.Row(i)[j] *= gain
		}
	}
	pairs.Vectors = make([]float64, len(v.Values))
	return &Basis{pairs, l.landmarks, sigma}, linalg.Mul(l.Engine, linalg.Wrap(m, v.Columns, pairs.Vectors), root, v)
}

// Trial returns the trial of a width that takes a share of the points, which come in random order, as landmarks.
func Trial(share float64) affinity.Trial {
	return func(solver eigen.Solver, points kernel.Points, sigma float64, k int) (kernel.Points, error) {
		basis, err := Learn(solver, points, nil, kernel.Sequence(max(1, int(share*float64(points.Len())))), sigma, k)
		if err != nil {
			return kernel.Points{}, err
		}
		return basis.Mapper(nil, k).Embed(solver.Pool, solver.SIMD, points)
	}
}

type learner struct {
	linalg.Engine
	sigma     float64
	weights   []float32
	ids       []int32
	landmarks kernel.Points
}

func (l *learner) keepLinked(points kernel.Points, ids []int32) error {
	near, err := kernel.Nearest(l.Pool, l.SIMD, points.Pick(ids), points, 2)
	if err != nil {
		return err
	}
	kernel.Gaussian(l.SIMD, near.Distance, l.sigma)
	for i, id := range ids {
		if near.Distance[(i+1)*near.Count-1] > faint {
			l.ids = append(l.ids, id)
		}
	}
	if l.ids == nil {
		return affinity.ErrUnderflow
	}
	l.landmarks = points.Pick(l.ids)
	return nil
}

// affinities returns a row of C for each point.
func (l *learner) affinities(points kernel.Points) (linalg.Matrix[float32], error) {
	panels := kernel.NewPanels(l.SIMD, l.landmarks, kernel.Sequence(l.landmarks.Len()))
	c := linalg.NewMatrix[float32](points.Len(), panels.Len())
	return c.ColumnRange(0, l.landmarks.Len()), l.Pool.Blocks(c.Rows, kernel.Lanes, func(_, lo, hi int) {
		part := c.Values[lo*c.Stride : hi*c.Stride]
		panels.Rows(part, points.Slice(lo, hi))
		kernel.Gaussian(l.SIMD, part, l.sigma)
		// Products of smaller entries would be subnormal, which is slow.
		least := math.Float32bits(1e-12)
		for at, x := range part {
			bits := math.Float32bits(x)
			part[at] = math.Float32frombits(bits &^ uint32(int32(bits-least)>>31))
		}
	})
}

// inverseRoot returns the R with RRᵀ = A⁻¹.
func (l *learner) inverseRoot() (linalg.Matrix[float64], error) {
	single, err := l.affinities(l.landmarks)
	a := linalg.Converted[float64](single)
	if err != nil {
		return a, err
	}
	var largest float64
	for i := range a.Rows {
		largest = max(largest, floats.Sum(a.Row(i)))
	}
	for i := range a.Rows {
		a.Row(i)[i] += ridge * largest
	}
	ok, err := l.Whiten(a)
	if err == nil && !ok {
		err = errors.New("the landmarks' affinity is not positive definite; try another sigma")
	}
	return a, err
}

// normalizedGram returns CᵀD⁻¹C, where D holds the row sums of C·A⁻¹·Cᵀ.
func (l *learner) normalizedGram(points kernel.Points, root linalg.Matrix[float64]) (linalg.Matrix[float64], error) {
	c, err := l.affinities(points)
	if err != nil {
		return root, err
	}
	sums, err := linalg.Cross(l.Engine, linalg.Wrap(c.Rows, 1, l.weights), c, nil)
	if err != nil {
		return root, err
	}
	// The columns of mix give a row's degree, and the part of it that the landmarks have.
	mix, inner := linalg.NewMatrix[float32](root.Rows, linalg.Padded(2)), make([]float64, root.Rows)
	for j, sum := range sums.Row(0) {
		floats.AddScaled(inner, sum, root.Row(j))
	}
	for j, id := range l.ids {
		mix.Row(j)[0], mix.Row(j)[1] = float32(floats.Dot(root.Row(j), inner)), l.weights[id]
	}
	degrees := linalg.NewMatrix[float32](c.Rows, mix.Columns)
	if err := linalg.Mul(l.Engine, degrees, c, mix); err != nil {
		return root, err
	}
	shares := make([]float32, c.Rows)
	for i := range shares {
		// An estimated degree can come out too small, even negative, but the landmarks' part is exact.
		shares[i] = l.weights[i] / max(degrees.Row(i)[0], degrees.Row(i)[1], 1e-20)
	}
	return linalg.Syrk(l.Engine, c, c, shares)
}
