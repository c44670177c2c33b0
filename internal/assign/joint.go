package assign

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/rows"
)

// joint labels rows under several tables of one mapper, and finds each row's
// anchors once. It first gives a row a code, which stands for one label from
// each table. It serves one goroutine.
type joint struct {
	// dense, which skips what the codes do not need, is set where it can be, and otherwise worker.
	dense  *denseWorker
	worker Worker
	verdicts
	// coded has only firm labels, which are the anchors' codes.
	coded *Table
	// labels has, for each code, its label under every table. Those from fixed on last for one block.
	labels []int32
	fixed  int
	codes  []int32
	picked []int32
}

// newJoint returns a labeller for the tables, whose labels are exactly those of each table alone.
func newJoint(mapper Mapper, level kernel.SIMD, s *standings) *joint {
	tables := s.tables
	j := &joint{verdicts: verdicts{standings: s, level: level}, coded: &Table{firm: make([]int32, mapper.Anchors())}}
	known := map[string]int32{}
	for anchor := range j.coded.firm {
		if slices.ContainsFunc(tables, func(t *Table) bool { return t.firm[anchor] == Disputed }) {
			j.coded.firm[anchor] = Disputed
			continue
		}
		var key []byte
		for _, t := range tables {
			key = binary.AppendUvarint(key, uint64(t.labels[anchor]))
		}
		if _, found := known[string(key)]; !found {
			known[string(key)] = int32(len(known))
			for _, t := range tables {
				j.labels = append(j.labels, t.labels[anchor])
			}
		}
		j.coded.firm[anchor] = known[string(key)]
	}
	j.fixed = len(j.labels)
	// The grid of a dense worker holds codes as int16.
	if dense, ok := mapper.(*Dense); ok && len(known) <= math.MaxInt16 {
		j.dense = dense.newWorker(level, j.coded)
		j.dense.joint = j
	} else {
		j.worker = mapper.NewWorker(level, tables[0])
	}
	return j
}

// code returns the code of a row of P. The point is nil unless the mapper is dense.
func (j *joint) code(point []float32, anchors []int32, weights []float32) int32 {
	if code := j.coded.Agreed(anchors); code != Disputed && len(anchors) > 0 {
		return code
	}
	first := len(j.labels)
	j.labels = slices.Grow(j.labels, len(j.tables))[:first+len(j.tables)]
	j.label(j.labels[first:], point, anchors, weights)
	return int32(len(j.labels)/len(j.tables) - 1)
}

func (j *joint) read(data rows.Source, first, count int) error {
	j.codes, j.labels = kernel.Resize(j.codes, count), j.labels[:j.fixed]
	if j.dense != nil {
		return j.dense.Label(j.codes, data, first)
	}
	p, _, err := j.worker.Map(data, first, count)
	for i := 0; i < count && err == nil; i++ {
		var point []float32
		if dense, ok := j.worker.(*denseWorker); ok {
			point = dense.points.At(i)
		}
		anchors, weights := p.Row(i)
		j.codes[i] = j.code(point, anchors, weights)
	}
	return err
}

func (j *joint) labelsUnder(table int) []int32 {
	j.picked = kernel.Resize(j.picked, len(j.codes))
	for i, code := range j.codes {
		j.picked[i] = j.labels[int(code)*len(j.tables)+table]
	}
	return j.picked
}
