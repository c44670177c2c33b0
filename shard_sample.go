package ascfast

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/internal/modelfile"
	"github.com/ascfast/ascfast/rows"
)

// Sample is the sampled rows of some shards; see [NewSample]. The zero value is ready for Merge and UnmarshalBinary.
//
// One row is taken from each of equal stretches of the data set, so a group gets its share however the rows are sorted.
type Sample struct {
	samplePlan
	parts []*samplePart
}

// samplePlan decides which rows are sampled, and whether only their nonzeros are kept.
type samplePlan struct {
	whole  Totals
	size   int
	seed   uint64
	sparse bool
}

func errOtherPlan() error {
	return shapeError("the steps were given different totals, k or options; give each the same")
}

// Positions returns the ascending row numbers, in the whole data set, of the whole sample.
func (s *Sample) Positions() []int { return s.positionsWithin(0, s.whole.Rows) }

func (s *Sample) positionsWithin(first, end int) []int {
	if first == end {
		return nil
	}
	return sample.PositionsWithin(first, end, s.whole.Rows, s.size, s.seed)
}

// Draw copies the sampled rows of a shard, which holds the data set's rows from first on. It reads no others.
func (s *Sample) Draw(shard rows.Source, first int) error {
	if err := rows.Check(shard); err != nil {
		return err
	}
	n, _ := shard.Dims()
	if first < 0 || first > s.whole.Rows-n {
		return shapeError("%d rows from row %d on do not lie within %d rows", n, first, s.whole.Rows)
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
		return shapeError("there are %d positions for %d rows", len(positions), n)
	}
	for _, position := range positions {
		if position < 0 || position >= s.whole.Rows || len(s.positionsWithin(position, position+1)) == 0 {
			return shapeError("%d is not one of the sample's positions", position)
		}
	}
	return s.take(picked, positions, func(i int) int { return i })
}

func (s *Sample) take(data rows.Source, positions []int, rowOf func(i int) int) error {
	if n, columns := data.Dims(); n > 0 && columns != s.whole.Columns {
		return shapeError("the shard has rows of %d columns, and the data set of %d", columns, s.whole.Columns)
	}
	part, scratch := newSamplePart(), new(rows.Scratch)
	for i, position := range positions {
		if err := part.add(s.samplePlan, position, data, rowOf(i), scratch); err != nil {
			return err
		}
	}
	s.parts = append(s.parts, part)
	return nil
}

// Merge adds the rows of another shard's sample, in any order. A row that comes twice, as from a retried task, counts once.
func (s *Sample) Merge(other *Sample) error {
	switch {
	case other == nil || other.whole.Rows == 0:
		return nil
	case s.whole.Rows == 0:
		s.samplePlan = other.samplePlan
	case s.samplePlan != other.samplePlan:
		return errOtherPlan()
	}
	s.parts = append(s.parts, other.parts...)
	return nil
}

// flatten returns each row once, in the order of the data set.
func (s *Sample) flatten() *samplePart {
	type place struct{ position, part, row int }
	var places []place
	flat, values := newSamplePart(), 0
	for i, p := range s.parts {
		values += p.values.Len()
		for row, position := range p.positions {
			places = append(places, place{position, i, row})
		}
	}
	if slices.ContainsFunc(s.parts, func(p *samplePart) bool { return p.values.Float64 != nil }) {
		flat.values.Float64 = make([]float64, 0, values)
	} else {
		flat.values.Float32 = make([]float32, 0, values)
	}
	slices.SortFunc(places, func(a, b place) int { return cmp.Compare(a.position, b.position) })
	for _, at := range slices.CompactFunc(places, func(a, b place) bool { return a.position == b.position }) {
		flat.copyRow(s.samplePlan, s.parts[at.part], at.row)
	}
	return flat
}

// MarshalBinary returns the sample as bytes for another process of the same release.
func (s *Sample) MarshalBinary() ([]byte, error) {
	flat, file := s.flatten(), new(modelfile.File)
	numbers := []int64{int64(s.whole.Rows), int64(s.whole.Columns), int64(s.whole.Nonzeros), int64(s.size), int64(s.seed), 0}
	if s.sparse {
		numbers[5] = 1
	}
	for _, position := range flat.positions {
		numbers = append(numbers, int64(position))
	}
	modelfile.Put(file, "sample", numbers)
	modelfile.Put(file, "float32", flat.values.Float32)
	modelfile.Put(file, "float64", flat.values.Float64)
	modelfile.Put(file, "offsets", flat.offsets)
	modelfile.Put(file, "indices", flat.indices)
	var out bytes.Buffer
	err := file.Write(&out)
	return out.Bytes(), err
}

// UnmarshalBinary sets the sample to what MarshalBinary returned.
func (s *Sample) UnmarshalBinary(data []byte) error {
	errDamaged := shapeError("the bytes are not a whole sample of this release")
	file, err := modelfile.Read(bytes.NewReader(data))
	if err != nil {
		return errDamaged
	}
	p := &samplePart{offsets: modelfile.Get[int64](file, "offsets"), indices: modelfile.Get[int32](file, "indices")}
	if values := modelfile.Get[float64](file, "float64"); len(values) > 0 {
		p.values.Float64 = values
	} else {
		p.values.Float32 = modelfile.Get[float32](file, "float32")
	}
	n := modelfile.Get[int64](file, "sample")
	if file.Err() != nil || len(n) < 6 {
		return errDamaged
	}
	plan := samplePlan{Totals{int(n[0]), int(n[1]), int(n[2])}, int(n[3]), uint64(n[4]), n[5] == 1}
	for _, position := range n[6:] {
		p.positions = append(p.positions, int(position))
	}
	if plan.size < max(len(p.positions), min(plan.whole.Rows, 1)) || plan.size > plan.whole.Rows || !p.valid(plan) {
		return errDamaged
	}
	*s = Sample{plan, []*samplePart{p}}
	return nil
}
