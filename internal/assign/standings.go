package assign

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/sparse"
)

// standings is what several tables say of each anchor, side by side, so that
// a row is labelled under all of them from a few runs of memory.
type standings struct {
	tables []*Table
	// all has a row for each anchor, and a column for each table.
	all []standing
	// stacked has their scores, with a row for each entry of all.
	stacked *Table
	// points has, for each anchor, the points that any table's border files under it.
	points [][][]float32
	marks  []mark
}

type standing struct {
	label int32
	// top is its score for that label, and rest bounds those for others.
	top, rest float32
	// Its points of the border are the marks from first to end.
	first, end int32
}

// mark is the label of one of an anchor's points.
type mark struct{ point, label int32 }

func newStandings(tables []*Table) *standings {
	m := tables[0].Scores.Rows
	s := &standings{tables: tables, all: make([]standing, 0, m*len(tables)), points: make([][][]float32, m)}
	stacked := &sparse.CSR[float32]{Rows: m * len(tables), Offsets: make([]int64, 1, m*len(tables)+1)}
	s.stacked = &Table{Scores: stacked}
	for anchor := range m {
		for _, t := range tables {
			own := standing{label: t.labels[anchor], first: int32(len(s.marks))}
			clusters, scores := t.Scores.Row(anchor)
			stacked.Indices, stacked.Values = append(stacked.Indices, clusters...), append(stacked.Values, scores...)
			stacked.Columns, stacked.Offsets = max(stacked.Columns, t.K()), append(stacked.Offsets, int64(len(stacked.Values)))
			for at, score := range scores {
				if score < 0 {
					own.rest = float32(math.Inf(1))
				} else if clusters[at] == own.label {
					own.top = score
				} else {
					own.rest = max(own.rest, score)
				}
			}
			if t.border != nil {
				s.addMarks(anchor, t.border)
			}
			own.end = int32(len(s.marks))
			s.all = append(s.all, own)
		}
	}
	return s
}

func (s *standings) addMarks(anchor int, b *Border) {
	for i := b.Offsets[anchor]; i < b.Offsets[anchor+1]; i++ {
		point := b.Points.At(int(i))
		at := slices.IndexFunc(s.points[anchor], func(known []float32) bool { return slices.Equal(known, point) })
		if at < 0 {
			at, s.points[anchor] = len(s.points[anchor]), append(s.points[anchor], point)
		}
		s.marks = append(s.marks, mark{int32(at), b.Labels[i]})
	}
}

// verdicts is one goroutine's memory for reading standings.
type verdicts struct {
	*standings
	level    kernel.SIMD
	distance []float32
	rows     [][]standing
	places   []int32
	tally    Tally
}

// label sets dst to a row's label under each table, exactly as that table alone gives it. The point is nil unless the mapper is dense.
func (v *verdicts) label(dst []int32, point []float32, anchors []int32, weights []float32) {
	if len(anchors) == 0 {
		clear(dst)
		return
	}
	v.rows, v.distance, v.places = v.rows[:0], v.distance[:0], kernel.Resize(v.places, len(anchors))
	for _, anchor := range anchors {
		v.rows = append(v.rows, v.all[int(anchor)*len(dst):][:len(dst)])
	}
	for _, other := range v.points[anchors[0]] {
		v.distance = append(v.distance, v.level.SquaredDistance(point, other))
	}
	for table := range dst {
		nearest := &v.rows[0][table]
		if dst[table] = v.byMarks(v.marks[nearest.first:nearest.end]); dst[table] != Disputed {
			continue
		}
		var differ int32
		for _, row := range v.rows[1:] {
			differ |= row[table].label ^ nearest.label
		}
		if dst[table] = nearest.label; differ == 0 {
			continue
		}
		if dst[table] = v.byBounds(table, weights); dst[table] == Disputed {
			for j, anchor := range anchors {
				v.places[j] = anchor*int32(len(dst)) + int32(table)
			}
			dst[table], _ = v.stacked.lead(&v.tally, v.places, weights)
		}
	}
}

// byMarks is [Table.byBorder].
func (v *verdicts) byMarks(marks []mark) int32 {
	label, least := int32(Disputed), float32(math.Inf(1))
	for _, m := range marks {
		if distance := v.distance[m.point]; distance < least {
			label, least = m.label, distance
		}
	}
	return label
}

// byBounds returns the first anchor's label if its top scores alone exceed all that another could get, and otherwise [Disputed].
func (v *verdicts) byBounds(table int, weights []float32) int32 {
	const rounding = 1e-4
	label := v.rows[0][table].label
	var lead float32
	for j, row := range v.rows {
		if s := &row[table]; s.label == label {
			lead += weights[j] * (s.top - s.rest)
		} else {
			lead -= weights[j] * max(s.top, s.rest)
		}
	}
	if lead > rounding {
		return label
	}
	return Disputed
}
