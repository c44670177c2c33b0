package frame

import (
	"cmp"
	"math"
	"slices"
)

// sparseColumn is what a sample holds in one of its columns.
type sparseColumn struct {
	number int32
	count  int
	// weight is that of the rows with a nonzero. The rest describes those nonzeros.
	weight, first, low, high float64
	// sum and squares are of the differences from first.
	sum, squares float64
}

// learnSparse returns the frame that suits a sample. Scaling shifts no column, since that would fill in the zeros.
func learnSparse(s *sparseSample, opts Options) *Sparse {
	f := &Sparse{Choice: Choice{cmp.Or(opts.Scale, Unscaled), cmp.Or(opts.Metric, Euclidean)}, columns: s.columns, unknownGain: 1, Unit: 1}
	columns, total := summarizeSparse(s)
	if opts.Scale == AutoScale && opts.Metric != Euclidean && s.holdsCounts() && !slices.ContainsFunc(columns, sparseColumn.hasOffset) {
		// Euclidean distances between counts mostly measure the length of a row.
		f.Choice = Choice{TFIDF, Cosine}
	}
	// A cosine that nobody asked for must not refuse an empty row.
	f.tfidf, f.cosine = f.Scale == TFIDF, opts.Metric == Cosine
	// Centring a column that most rows have costs little, and keeps an offset from eating float32's digits.
	centred := func(c sparseColumn) bool { return !f.UnitLength() && 2*c.count > len(s.rows) }
	columns = append(
		slices.DeleteFunc(slices.Clone(columns), func(c sparseColumn) bool { return !centred(c) }),
		slices.DeleteFunc(columns, centred)...)
	for _, c := range columns {
		f.known, f.gains = append(f.known, c.number), append(f.gains, c.gain(f.Scale, len(s.rows), total))
		if centred(c) {
			f.centres = append(f.centres, 0)
		}
	}
	f.indexSlots()
	if f.tfidf {
		f.unknownGain = rarity(0, total)
	}
	if !f.UnitLength() {
		f.setCentres(s)
		f.setUnit(s)
	}
	return f
}

// summarizeSparse returns the columns that have a nonzero, in the order first met, and the weight of all rows.
func summarizeSparse(s *sparseSample) (columns []sparseColumn, total float64) {
	places := map[int32]int32{}
	for i, row := range s.rows {
		weight := s.Weight(i)
		total += weight
		for _, e := range row {
			at, met := places[e.column]
			if !met {
				at = int32(len(columns))
				places[e.column] = at
				columns = append(columns, sparseColumn{number: e.column, first: e.value, low: e.value, high: e.value})
			}
			c := &columns[at]
			c.count, c.weight = c.count+1, c.weight+weight
			c.low, c.high = min(c.low, e.value), max(c.high, e.value)
			c.sum += weight * (e.value - c.first)
			c.squares += weight * (e.value - c.first) * (e.value - c.first)
		}
	}
	return columns, total
}

// hasOffset reports whether many nonzeros vary only far from zero, as years and times do and counts do not.
func (c sparseColumn) hasOffset() bool {
	const many, far = 10, 20
	return c.count >= many && c.high > c.low && c.low > far*(c.high-c.low)
}

// gain returns the factor of a column among n rows of the given total weight.
func (c sparseColumn) gain(scale Scale, n int, total float64) float64 {
	var zeros float64
	if c.count < n {
		zeros, c.low, c.high = total-c.weight, min(c.low, 0), max(c.high, 0)
	}
	var spread float64
	switch scale {
	case TFIDF:
		return rarity(c.weight, total)
	case MinMax:
		spread = c.high - c.low
	case Standard:
		mean := (c.sum - zeros*c.first) / total
		spread = math.Sqrt(max(0, (c.squares+zeros*c.first*c.first)/total-mean*mean))
	}
	return 1 / cmp.Or(spread, 1)
}

// rarity is the smoothed inverse document frequency.
func rarity(holders, all float64) float64 { return 1 + math.Log((1+all)/(1+holders)) }

// pilotRows is the number of rows whose medians give the centres and the unit.
const pilotRows = 101

func sparsePilot(s *sparseSample) [][]entry {
	chosen := make([][]entry, min(pilotRows, len(s.rows)))
	for i := range chosen {
		chosen[i] = s.rows[i*len(s.rows)/len(chosen)]
	}
	return chosen
}

func (f *Sparse) setCentres(s *sparseSample) {
	values := make([][]float64, len(f.centres))
	for _, row := range sparsePilot(s) {
		for _, e := range row {
			if slot := f.slots[e.column]; int(slot) < len(values) {
				values[slot] = append(values[slot], e.value)
			}
		}
	}
	for slot, list := range values {
		f.centres[slot] = median(list)
	}
}

// setUnit rescales all gains so that a usual point has a length of about 1.
func (f *Sparse) setUnit(s *sparseSample) {
	var p SparsePoint
	var lengths []float64
	for _, chosen := range [][][]entry{sparsePilot(s), s.rows} {
		for _, row := range chosen {
			_ = f.place(&p, 0, row) // Only the cosine metric refuses a row.
			if size := length(p.exact, 0); size > 0 {
				lengths = append(lengths, size)
			}
		}
		if lengths != nil {
			break
		}
	}
	f.Unit = cmp.Or(median(lengths), 1)
	f.unknownGain /= f.Unit
	for slot := range f.gains {
		f.gains[slot] /= f.Unit
	}
}
