package affinity

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/sparse"
)

// ErrUnderflow means that σ is so small that no two points have any affinity.
var ErrUnderflow = errors.New("every affinity underflows")

const (
	// underflow is the exponent below which a degree is too small to divide by.
	underflow = -600
	// negligible is the exponent, against the largest entry of a row, below
	// which an entry is smaller than that one's rounding in float32.
	negligible = -18
	// sparseDensity is the share of entries up to which compressed rows are the smaller form.
	sparseDensity = 0.2
	// sparseOrder is the order up to which the dense form is solved at once.
	sparseOrder = 200
)

// Matrix is W, with Wᵢⱼ = exp(-|xᵢ - xⱼ|²/2σ²) and a zero diagonal. Points
// whose whole row underflows are left out of it.
//
// Under a narrow width nearly all entries are negligible in both their row and
// their column, and only the others are kept.
type Matrix struct {
	solver eigen.Solver
	sigma  float64
	all    kernel.Points
	// linked lists the points that have a row, and points holds them.
	linked []int32
	points kernel.Points
	panels kernel.Panels
	counts []float64
	// reach is the squared distance past which a row's entries are negligible.
	reach []float32
	// roots is the diagonal of D^1/2.
	roots []float64

	// One of these is set: D^-1/2 W D^-1/2, or W.
	dense []float64
	graph *sparse.CSR[float64]
}

// New returns the affinity of distinct points. counts is the number of rows
// that each stands for, or nil; the result is that of so many copies.
func New(solver eigen.Solver, points kernel.Points, counts []float64, sigma float64) (*Matrix, error) {
	m := &Matrix{solver: solver, sigma: sigma, all: points}
	if err := m.link(counts); err != nil {
		return nil, err
	}
	m.points, m.roots = points.Pick(m.linked), make([]float64, len(m.linked))
	m.panels = kernel.NewPanels(solver.SIMD, m.points, kernel.Sequence(m.points.Len()))
	if solver.Method != eigen.Dsyevr && m.points.Len() > sparseOrder && m.density() < sparseDensity {
		return m, m.fillSparse()
	}
	return m, m.fillDense()
}

// Isolated returns the number of points that have no affinity to any other.
func (m *Matrix) Isolated() int { return m.all.Len() - len(m.linked) }

// link lists the points that have a row.
func (m *Matrix) link(counts []float64) error {
	near, err := kernel.Nearest(m.solver.Pool, m.solver.SIMD, m.all, m.all, 2)
	if err != nil {
		return err
	}
	scale := float64(kernel.GaussianScale(m.sigma))
	for i := range m.all.Len() {
		nearest, count := float64(near.Distance[(i+1)*near.Count-1]), 1.0
		if counts != nil {
			count = counts[i]
		}
		if selfAffinity(count) > 0 {
			nearest = 0
		}
		if scale*nearest > underflow {
			m.linked, m.counts = append(m.linked, int32(i)), append(m.counts, count)
			m.reach = append(m.reach, float32(nearest-negligible*2*m.sigma*m.sigma))
		}
	}
	if m.linked == nil {
		return ErrUnderflow
	}
	return nil
}

// selfAffinity returns the affinity between the whole copies of one point.
func selfAffinity(count float64) float64 {
	const rounding = 1e-3
	return count * max(math.Floor(count+rounding)-1, 0)
}

// density estimates, from a few rows, the share of entries that are not negligible.
func (m *Matrix) density() float64 {
	const probes = 32
	n, kept := m.points.Len(), 0
	distance := make([]float32, m.panels.Len())
	for probe := range probes {
		i := probe * n / probes
		m.panels.Rows(distance, m.points.Slice(i, i+1))
		for j, reach := range m.reach {
			if distance[j] <= reach || distance[j] <= m.reach[i] {
				kept++
			}
		}
	}
	return float64(kept) / float64(probes*n)
}

// eachRow visits the squared distances from every point to all. One task has kernel.Lanes rows.
func (m *Matrix) eachRow(visit func(worker, i int, distance []float32)) error {
	n, width := m.points.Len(), m.panels.Len()
	scratch := make([][]float32, m.solver.Pool.Threads())
	return m.solver.Pool.Blocks(n, kernel.Lanes, func(worker, lo, hi int) {
		scratch[worker] = kernel.Resize(scratch[worker], kernel.Lanes*width)
		m.panels.Rows(scratch[worker], m.points.Slice(lo, hi))
		for i := lo; i < hi; i++ {
			visit(worker, i, scratch[worker][(i-lo)*width:][:n])
		}
	})
}

// remote returns an affinity that float32 cannot hold, if it counts for either point.
func (m *Matrix) remote(i, j int, squaredDistance float32) float64 {
	if squaredDistance > m.reach[i] && squaredDistance > m.reach[j] {
		return 0
	}
	return math.Exp(float64(kernel.GaussianScale(m.sigma)) * float64(squaredDistance))
}

func (m *Matrix) fillDense() error {
	n := m.points.Len()
	m.dense = make([]float64, n*n)
	scratch := make([][]float32, m.solver.Pool.Threads())
	err := m.eachRow(func(worker, i int, distance []float32) {
		scratch[worker] = append(scratch[worker][:0], distance...)
		kernel.Gaussian(m.solver.SIMD, scratch[worker], m.sigma)
		row, counts, count := m.dense[i*n:][:n], m.counts[:n], m.counts[i]
		for j, single := range scratch[worker][:n] {
			affinity := float64(single)
			if single == 0 {
				affinity = m.remote(i, j, distance[j])
			}
			row[j] = affinity * (count * counts[j])
		}
		row[i] = selfAffinity(count)
		m.setDegree(i, row)
	})
	if err != nil {
		return err
	}
	gains := make([]float64, n)
	for i, root := range m.roots {
		gains[i] = 1 / root
	}
	return m.solver.Pool.Blocks(n, kernel.Lanes, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			row := m.dense[i*n:][:len(gains)]
			for j, gain := range gains {
				// Entries too small to matter would breed subnormals, which are slow.
				if row[j] *= gains[i] * gain; row[j] < 1e-100 {
					row[j] = 0
				}
			}
		}
	})
}

// setDegree notes the sum of a row. Only a lone point has none, and counts as 1.
func (m *Matrix) setDegree(i int, row []float64) { m.roots[i] = math.Sqrt(cmp.Or(floats.Sum(row), 1)) }

func (m *Matrix) fillSparse() error {
	n := m.points.Len()
	type kept struct {
		columns            []int32
		distance, affinity []float32
	}
	scratch := make([]kept, m.solver.Pool.Threads())
	columns, values := make([][]int32, n), make([][]float64, n)
	err := m.eachRow(func(worker, i int, distance []float32) {
		s := &scratch[worker]
		s.columns, s.distance = within(kernel.Resize(s.columns, n), distance, m.reach, m.reach[i]), s.distance[:0]
		for _, j := range s.columns {
			s.distance = append(s.distance, distance[j])
		}
		s.affinity = append(s.affinity[:0], s.distance...)
		kernel.Gaussian(m.solver.SIMD, s.affinity, m.sigma)
		row := make([]float64, len(s.columns))
		for at, j := range s.columns {
			affinity := float64(s.affinity[at])
			if affinity == 0 {
				affinity = m.remote(i, int(j), s.distance[at])
			}
			if row[at] = affinity * (m.counts[i] * m.counts[j]); int(j) == i {
				row[at] = selfAffinity(m.counts[i])
			}
		}
		columns[i], values[i] = slices.Clone(s.columns), row
		m.setDegree(i, row)
	})
	m.graph = &sparse.CSR[float64]{Rows: n, Columns: n, Offsets: make([]int64, n+1), Indices: slices.Concat(columns...), Values: slices.Concat(values...)}
	for i, row := range values {
		m.graph.Offsets[i+1] = m.graph.Offsets[i] + int64(len(row))
	}
	return err
}

// within lists in dst the columns whose distance is within their own reach or the row's.
// It compares bits, which order as non-negative floats do, so that the loop has no branch.
func within(dst []int32, distance, reach []float32, own float32) []int32 {
	count, least := 0, int32(math.Float32bits(own))
	reach = reach[:len(distance)]
	for j, d := range distance {
		dst[count] = int32(j)
		limit := max(int32(math.Float32bits(reach[j])), least)
		count += int(1 + (limit-int32(math.Float32bits(d)))>>31)
	}
	return dst[:count]
}
