package sample

import (
	"errors"
	"sync"

	"github.com/ascfast/ascfast/rows"
)

// Sample is chosen rows of a source, read on demand.
type Sample struct {
	source rows.Source
	// positions ascend, and are nil where every row is chosen.
	positions []int
	// Weights is each chosen row's share of the data, with a mean of 1, or nil where they are equal.
	Weights []float32
	// Population is the number of rows that the sample stands for.
	Population float64
	// Partial says that rows which count were left out.
	Partial bool

	scratch sync.Pool
}

// Of returns the given rows of a source, which stand for all of it. Nil positions choose every row.
func Of(source rows.Source, positions []int) *Sample {
	n, _ := source.Dims()
	return &Sample{source: source, positions: positions, Population: float64(n), Partial: positions != nil && len(positions) < n}
}

// Whole reports whether the sample is every row of its source.
func (s *Sample) Whole() bool { return s.positions == nil }

// Dims returns the size of the sample.
func (s *Sample) Dims() (n, columns int) {
	n, columns = s.source.Dims()
	if !s.Whole() {
		n = len(s.positions)
	}
	return n, columns
}

// Position returns the row of the source that is row i of the sample.
func (s *Sample) Position(i int) int {
	if s.Whole() {
		return i
	}
	return s.positions[i]
}

// Locate rewrites the row of an error from its place in the sample to its place in the source.
func (s *Sample) Locate(err error) error {
	if fault, ok := errors.AsType[*rows.Error](err); ok && fault.Row >= 0 && !s.Whole() {
		fault.Row = s.positions[fault.Row]
	}
	return err
}

// Read returns rows of the sample.
func (s *Sample) Read(first, count int, scratch *rows.Scratch) (rows.Block, error) {
	if s.Whole() {
		return s.source.Read(first, count, scratch)
	}
	inner, _ := s.scratch.Get().(*rows.Scratch)
	if inner == nil {
		inner = new(rows.Scratch)
	}
	defer s.scratch.Put(inner)
	_, columns := s.source.Dims()
	var out rows.Block
	var remainders []float64
	done := 0
	for positions := s.positions[first : first+count]; len(positions) > 0; {
		span := positions[:spanLength(positions, columns)]
		block, err := s.source.Read(span[0], span[len(span)-1]-span[0]+1, inner)
		if err != nil {
			return rows.Block{}, err
		}
		// The output is float32 for as long as the source's blocks are.
		if out.Len() == 0 && block.Float32 != nil {
			out.Float32 = scratch.Float32(count * columns)
		} else if out.Float64 == nil && block.Float64 != nil {
			wide := scratch.Float64(count * columns)
			for i, x := range out.Float32[:done*columns] {
				wide[i] = float64(x)
			}
			out = rows.Block{Float64: wide}
		}
		switch at := done * columns; {
		case out.Float32 != nil:
			gather(out.Float32[at:], block.Float32, span, columns)
		case block.Float32 != nil:
			gather(out.Float64[at:], block.Float32, span, columns)
		default:
			gather(out.Float64[at:], block.Float64, span, columns)
		}
		if block.Remainders != nil {
			if remainders == nil {
				remainders = scratch.Remainders(count * columns)
				clear(remainders)
			}
			gather(remainders[done*columns:], block.Remainders, span, columns)
		}
		done, positions = done+len(span), positions[len(span):]
	}
	out.Remainders = remainders
	return out, nil
}

const (
	// maxSkip is the number of unwanted values that cost less to read than a further call does.
	maxSkip = 1024
	maxSpan = 1 << 16
)

// spanLength returns how many of the positions one read should cover.
func spanLength(positions []int, columns int) int {
	n := 1
	for n < len(positions) && (positions[n]-positions[n-1]-1)*columns <= maxSkip && (positions[n]-positions[0])*columns < maxSpan {
		n++
	}
	return n
}

func gather[To, From float32 | float64](dst []To, src []From, span []int, columns int) {
	alike, copies := any(src).([]To)
	for i, position := range span {
		row := dst[i*columns:][:columns]
		if copies {
			copy(row, alike[(position-span[0])*columns:])
			continue
		}
		for j, x := range src[(position-span[0])*columns:][:columns] {
			row[j] = To(x)
		}
	}
}

// With returns the sample and further rows, which are ascending and not in it. Each of them stands only for itself.
func (s *Sample) With(positions []int) (*Sample, error) {
	n, _ := s.Dims()
	wider := &Sample{source: s.source, Population: s.Population, Partial: s.Partial}
	var scratch rows.Scratch
	var total float64
	add := func(position int, weight float64) {
		wider.positions, wider.Weights, total = append(wider.positions, position), append(wider.Weights, float32(weight)), total+weight
	}
	for i := 0; i < n || len(positions) > 0; {
		if len(positions) == 0 || i < n && s.Position(i) < positions[0] {
			add(s.Position(i), s.Weight(i))
			i++
			continue
		}
		row, err := s.source.Read(positions[0], 1, &scratch)
		if err != nil {
			return nil, err
		}
		if row.Weights == nil || row.Weights[0] > 0 {
			add(positions[0], float64(n)/s.Population)
		}
		positions = positions[1:]
	}
	for i := range wider.Weights {
		wider.Weights[i] *= float32(float64(len(wider.Weights)) / total)
	}
	return wider, nil
}

// Weight returns the share of the data that row i has, which is 1 on average.
func (s *Sample) Weight(i int) float64 {
	if s.Weights == nil {
		return 1
	}
	return float64(s.Weights[i])
}
