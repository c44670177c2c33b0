package ascfast

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/ascfast/ascfast/internal/modelfile"
	"github.com/ascfast/ascfast/rows"
)

// Sample is the sampled rows of some shards. The zero value is empty, and ready for Merge.
type Sample struct {
	// total is the rows of the data set, and size those of its whole sample.
	total, size, columns int
	parts                []samplePart
}

// samplePart is some sampled rows, with their ascending places in the data set.
type samplePart struct {
	positions []int
	values    rows.Block
}

// Merge adds the rows of another shard's sample, in any order.
func (s *Sample) Merge(other *Sample) error {
	switch {
	case other.total == 0:
	case s.total == 0:
		s.total, s.size, s.columns = other.total, other.size, other.columns
	case s.columns != other.columns:
		return shapeError("one shard has rows of %d columns and another of %d", s.columns, other.columns)
	case s.total != other.total || s.size != other.size:
		return shapeError("the shards were sampled with different totals or options")
	}
	s.parts = append(s.parts, other.parts...)
	return nil
}

// flatten returns all rows in the order of the data set. A row that came twice, as from a retried task, counts once.
func (s *Sample) flatten() (flat samplePart) {
	type place struct{ position, part, row int }
	var places []place
	wide := false
	for i, p := range s.parts {
		wide = wide || p.values.Float64 != nil
		for row, position := range p.positions {
			places = append(places, place{position, i, row})
		}
	}
	slices.SortFunc(places, func(a, b place) int { return cmp.Compare(a.position, b.position) })
	for _, at := range slices.CompactFunc(places, func(a, b place) bool { return a.position == b.position }) {
		row := s.parts[at.part].values.Slice(at.row, at.row+1, s.columns)
		if flat.positions = append(flat.positions, at.position); !wide {
			flat.values.Float32 = append(flat.values.Float32, row.Float32...)
			continue
		}
		for j := range s.columns {
			flat.values.Float64 = append(flat.values.Float64, row.At(j))
		}
	}
	return flat
}

// join returns the whole sample as a source, and the place of each of its rows.
func (s *Sample) join() (rows.Source, []int, error) {
	if s.total == 0 {
		return nil, nil, checkK(1, 0)
	}
	flat := s.flatten()
	if len(flat.positions) != s.size {
		return nil, nil, shapeError("the sample has %d of its %d rows, so a shard is missing or the data changed", len(flat.positions), s.size)
	}
	return rows.FromBlock(flat.values, s.columns), flat.positions, nil
}

// MarshalBinary returns the sample as bytes for another process of the same release.
func (s *Sample) MarshalBinary() ([]byte, error) {
	flat, file := s.flatten(), new(modelfile.File)
	numbers := []int64{int64(s.total), int64(s.size), int64(s.columns)}
	for _, position := range flat.positions {
		numbers = append(numbers, int64(position))
	}
	modelfile.Put(file, "sample", numbers)
	modelfile.Put(file, "float32", flat.values.Float32)
	modelfile.Put(file, "float64", flat.values.Float64)
	var out bytes.Buffer
	err := file.Write(&out)
	return out.Bytes(), err
}

// UnmarshalBinary sets the sample to what MarshalBinary returned.
func (s *Sample) UnmarshalBinary(data []byte) error {
	file, err := modelfile.Read(bytes.NewReader(data))
	if err != nil {
		return err
	}
	var p samplePart
	if values := modelfile.GetUnchecked[float64](file, "float64"); len(values) > 0 {
		p.values.Float64 = values
	} else {
		p.values.Float32 = modelfile.GetUnchecked[float32](file, "float32")
	}
	numbers := modelfile.Get[int64](file, "sample")
	if !file.Require(len(numbers) >= 3 && int64(len(numbers)-3)*numbers[2] == int64(p.values.Len()), "sample") {
		return file.Err()
	}
	for _, position := range numbers[3:] {
		p.positions = append(p.positions, int(position))
	}
	*s = Sample{int(numbers[0]), int(numbers[1]), int(numbers[2]), []samplePart{p}}
	return nil
}
