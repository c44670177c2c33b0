package shard

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/internal/method"
	"github.com/ascfast/ascfast/internal/modelfile"
	"github.com/ascfast/ascfast/rows"
)

// Sample is the sampled rows of some shards. The zero value is ready for Merge and UnmarshalBinary.
//
// One row is taken from each of equal stretches of the data set, so a group gets its share however the rows are sorted.
type Sample struct {
	Plan
	parts []*part
}

// Plan decides which rows are sampled, and whether only their nonzeros are kept.
type Plan struct {
	Whole  method.Totals
	Size   int
	Seed   uint64
	Sparse bool
}

// OtherPlan returns the error of steps that disagree about the plan.
func OtherPlan() error {
	return rows.ShapeError("the steps were given different totals, k or options; give each the same")
}

// Positions returns the ascending row numbers, in the whole data set, of the whole sample.
func (s *Sample) Positions() []int { return s.positionsWithin(0, s.Whole.Rows) }

func (s *Sample) positionsWithin(first, end int) []int {
	if first == end {
		return nil
	}
	return sample.PositionsWithin(first, end, s.Whole.Rows, s.Size, s.Seed)
}

// Draw copies the sampled rows of a shard, which holds the data set's rows from first on. It reads no others.
func (s *Sample) Draw(shard rows.Source, first int) error {
	if err := rows.Check(shard); err != nil {
		return err
	}
	n, _ := shard.Dims()
	if first < 0 || first > s.Whole.Rows-n {
		return rows.ShapeError("%d rows from row %d on do not lie within %d rows", n, first, s.Whole.Rows)
	}
	positions := s.positionsWithin(first, first+n)
	return s.take(shard, positions, func(i int) int { return positions[i] - first })
}

// Add is Draw for a caller that picks the rows itself: row i of picked is the one at positions[i].
func (s *Sample) Add(picked rows.Source, positions []int) error {
	if err := rows.Check(picked); err != nil {
		return err
	}
	if n, _ := picked.Dims(); n != len(positions) {
		return rows.ShapeError("there are %d positions for %d rows", len(positions), n)
	}
	for _, position := range positions {
		if position < 0 || position >= s.Whole.Rows || len(s.positionsWithin(position, position+1)) == 0 {
			return rows.ShapeError("%d is not one of the sample's positions", position)
		}
	}
	return s.take(picked, positions, func(i int) int { return i })
}

func (s *Sample) take(data rows.Source, positions []int, rowOf func(i int) int) error {
	if n, columns := data.Dims(); n > 0 && columns != s.Whole.Columns {
		return rows.ShapeError("the shard has rows of %d columns, and the data set of %d", columns, s.Whole.Columns)
	}
	p, scratch := newPart(), new(rows.Scratch)
	for i, position := range positions {
		if err := p.add(s.Plan, position, data, rowOf(i), scratch); err != nil {
			return err
		}
	}
	s.parts = append(s.parts, p)
	return nil
}

// Merge adds the rows of another shard's sample, in any order. A row that comes twice, as from a retried task, counts once.
func (s *Sample) Merge(other *Sample) error {
	switch {
	case other == nil || other.Whole.Rows == 0:
		return nil
	case s.Whole.Rows == 0:
		s.Plan = other.Plan
	case s.Plan != other.Plan:
		return OtherPlan()
	}
	s.parts = append(s.parts, other.parts...)
	return nil
}

// Rows returns the whole sample as a source, with the place of each of its rows in the data set.
func (s *Sample) Rows() (data rows.Source, positions []int, err error) {
	all := s.flatten()
	if len(all.positions) != s.Size {
		return nil, nil, rows.ShapeError("the sample has %d of its %d rows, so a shard is missing or the data changed", len(all.positions), s.Size)
	}
	return all.source(s.Plan), all.positions, nil
}

// flatten returns each row once, in the order of the data set.
func (s *Sample) flatten() *part {
	type place struct{ position, part, row int }
	var places []place
	flat, values := newPart(), 0
	for i, p := range s.parts {
		values += p.values.Len()
		for row, position := range p.positions {
			places = append(places, place{position, i, row})
		}
	}
	if slices.ContainsFunc(s.parts, func(p *part) bool { return p.values.Float64 != nil }) {
		flat.values.Float64 = make([]float64, 0, values)
	} else {
		flat.values.Float32 = make([]float32, 0, values)
	}
	slices.SortFunc(places, func(a, b place) int { return cmp.Compare(a.position, b.position) })
	for _, at := range slices.CompactFunc(places, func(a, b place) bool { return a.position == b.position }) {
		flat.copyRow(s.Plan, s.parts[at.part], at.row)
	}
	return flat
}

// MarshalBinary returns the sample as bytes for another process of the same release.
func (s *Sample) MarshalBinary() ([]byte, error) {
	flat, file := s.flatten(), new(modelfile.File)
	numbers := []int64{int64(s.Whole.Rows), int64(s.Whole.Columns), int64(s.Whole.Nonzeros), int64(s.Size), int64(s.Seed), 0}
	if s.Sparse {
		numbers[5] = 1
	}
	for _, position := range flat.positions {
		numbers = append(numbers, int64(position))
	}
	modelfile.Put(file, "sample", numbers)
	modelfile.Put(file, "float32", flat.values.Float32)
	modelfile.Put(file, "float64", flat.values.Float64)
	modelfile.Put(file, "remainders", flat.values.Remainders)
	modelfile.Put(file, "offsets", flat.offsets)
	modelfile.Put(file, "indices", flat.indices)
	var out bytes.Buffer
	err := file.Write(&out)
	return out.Bytes(), err
}

// UnmarshalBinary sets the sample to what MarshalBinary returned.
func (s *Sample) UnmarshalBinary(data []byte) error {
	errDamaged := rows.ShapeError("the bytes are not a whole sample of this release")
	file, err := modelfile.Read(bytes.NewReader(data))
	if err != nil {
		return errDamaged
	}
	p := &part{offsets: modelfile.Get[int64](file, "offsets"), indices: modelfile.Get[int32](file, "indices")}
	if values := modelfile.Get[float64](file, "float64"); len(values) > 0 {
		p.values.Float64 = values
	} else {
		p.values.Float32 = modelfile.Get[float32](file, "float32")
	}
	if remainders := modelfile.Get[float64](file, "remainders"); len(remainders) > 0 {
		p.values.Remainders = remainders
	}
	n := modelfile.Get[int64](file, "sample")
	if file.Err() != nil || len(n) < 6 {
		return errDamaged
	}
	plan := Plan{method.Totals{Rows: int(n[0]), Columns: int(n[1]), Nonzeros: int(n[2])}, int(n[3]), uint64(n[4]), n[5] == 1}
	for _, position := range n[6:] {
		p.positions = append(p.positions, int(position))
	}
	if plan.Size < max(len(p.positions), min(plan.Whole.Rows, 1)) || plan.Size > plan.Whole.Rows || !p.valid(plan) {
		return errDamaged
	}
	*s = Sample{plan, []*part{p}}
	return nil
}
