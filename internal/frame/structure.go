package frame

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// study is a look at a table's coordinates.
type study struct {
	fields  []field
	pilot   pilot
	columns []profile
	// structure is, for each field, from 0 for what may be noise to 1: clusters
	// show as modes in a column, or as its dependence on other fields.
	structure []float64
	// correlation is the largest squared correlation between two fields that is not chance.
	correlation float64
}

// partners bounds the coordinates that one is compared with, so that the cost is linear in them.
const partners = 256

// newStudy profiles the coordinates in count rows.
func newStudy(pool *parallel.Pool, fields []field, source rows.Source, count int) (s *study, err error) {
	s = &study{fields: fields}
	if s.pilot, err = readPilot(source, count); err == nil {
		s.columns, err = profiles(pool, s.pilot)
	}
	return s, err
}

// deepen finds the structure of the fields, in more rows if the study had few.
func (s *study) deepen(solver eigen.Solver, source rows.Source) error {
	n, width := source.Dims()
	if count := min(n, studyRows, mostPilotValues/width); count > s.pilot.rows {
		wider, err := newStudy(solver.Pool, s.fields, source, count)
		if err != nil {
			return err
		}
		*s = *wider
	}
	fields, columns, p := s.fields, s.columns, s.pilot
	s.structure = make([]float64, len(fields))
	var fieldOf []int
	for i, f := range fields {
		for range f.width() {
			fieldOf = append(fieldOf, i)
		}
	}
	engine := linalg.NewEngine(solver.Pool, solver.Backend, solver.SIMD)
	dependence := make([]float64, p.columns)
	for groups, g := (p.columns+partners-1)/partners, 0; g < groups; g++ {
		var members []int
		for j := g; j < p.columns; j += groups {
			members = append(members, j)
		}
		if err := s.depend(dependence, engine, p, members, fieldOf); err != nil {
			return err
		}
	}
	for i, f := range fields {
		var sum, total float64
		for j := f.at; j < f.at+f.width(); j++ {
			weight := 1.0
			if f.isCategory() {
				weight = stat.Mean(columns[j].sorted, nil)
			}
			sum, total = sum+weight*max(columns[j].between, dependence[j]/(1+dependence[j])), total+weight
		}
		if total > 0 {
			s.structure[i] = sum / total
		}
	}
	return nil
}

// depend adds, for each member, its squared correlations with the members of other fields, where they are
// past chance. Distances from the mean are correlated too, which shows rings and groups placed in symmetry.
func (s *study) depend(sums []float64, engine linalg.Engine, p pilot, members, fieldOf []int) error {
	z := linalg.NewMatrix[float32](p.rows, linalg.Padded(2*len(members)))
	for m, j := range members {
		c := s.columns[j]
		if c.low == c.high {
			c.low, c.high = c.sorted[0], c.sorted[p.rows-1]
		}
		if width := c.high - c.low; width == 0 || width > math.MaxFloat64 {
			continue
		}
		values := p.column(j)
		c.unit(values, values)
		for _, at := range []int{2 * m, 2*m + 1} {
			mean, deviation := stat.PopMeanStdDev(values, nil)
			for i := 0; i < p.rows && deviation > 1e-6; i++ {
				z.Values[i*z.Stride+at], values[i] = float32((values[i]-mean)/deviation), math.Abs(values[i]-mean)
			}
		}
	}
	products, err := linalg.Syrk(engine, z, z, nil)
	if err != nil {
		return err
	}
	n := float64(p.rows)
	chance := (4 + 4*math.Log(2*float64(len(members)))) / n
	squared := func(a, b int) float64 { return products.Row(a)[b] * products.Row(a)[b] / (n * n) }
	for a, j := range members {
		for b, other := range members {
			linear := squared(2*a, 2*b)
			best := max(linear, squared(2*a+1, 2*b), squared(2*a, 2*b+1), squared(2*a+1, 2*b+1))
			if fieldOf[j] == fieldOf[other] || best < chance {
				continue
			}
			if sums[j] += best; linear >= chance {
				s.correlation = max(s.correlation, linear)
			}
		}
	}
	return nil
}
