package sparserows

import (
	"cmp"
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/kernel"
)

// Options says which frame to learn.
type Options struct {
	// Scaling divides columns by their spread. It shifts none, since that would fill in the zeros.
	Scaling frame.Scaling
	// TFIDF damps counts, weighs columns by their rarity, and brings rows to length one.
	TFIDF  bool
	Cosine bool
}

// column is what a sample holds in one of its columns.
type column struct {
	number int32
	count  int
	// weight is that of the rows with a nonzero. The rest describes those nonzeros.
	weight, first, low, high float64
	// sum and squares are of the differences from first.
	sum, squares float64
}

// Learn returns the frame that suits a sample.
func Learn(s *Sample, opts Options) *Frame {
	f := &Frame{columns: s.columns, tfidf: opts.TFIDF, cosine: opts.Cosine, unknownGain: 1, unit: 1}
	columns, total := summarize(s)
	// Centring a column that most rows have costs little, and keeps an offset from eating float32's digits.
	centred := func(c column) bool { return !f.unitLength() && 2*c.count > len(s.rows) }
	columns = append(
		slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return !centred(c) }),
		slices.DeleteFunc(columns, centred)...)
	for _, c := range columns {
		f.known, f.gains = append(f.known, c.number), append(f.gains, c.gain(opts, len(s.rows), total))
		if centred(c) {
			f.centres = append(f.centres, 0)
		}
	}
	f.indexSlots()
	if opts.TFIDF {
		f.unknownGain = rarity(0, total)
	}
	if !f.unitLength() {
		f.setCentres(s)
		f.setUnit(s)
	}
	return f
}

// summarize returns the columns that have a nonzero, in the order first met, and the weight of all rows.
func summarize(s *Sample) (columns []column, total float64) {
	places := map[int32]int32{}
	for i, row := range s.rows {
		weight := s.weight(i)
		total += weight
		for _, e := range row {
			at, met := places[e.column]
			if !met {
				at = int32(len(columns))
				places[e.column] = at
				columns = append(columns, column{number: e.column, first: e.value, low: e.value, high: e.value})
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

// gain returns the factor of a column among n rows of the given total weight.
func (c column) gain(opts Options, n int, total float64) float64 {
	var zeros float64
	if c.count < n {
		zeros, c.low, c.high = total-c.weight, min(c.low, 0), max(c.high, 0)
	}
	var spread float64
	switch {
	case opts.TFIDF:
		return rarity(c.weight, total)
	case opts.Scaling == frame.MinMax:
		spread = c.high - c.low
	case opts.Scaling == frame.Standard:
		mean := (c.sum - zeros*c.first) / total
		spread = math.Sqrt(max(0, (c.squares+zeros*c.first*c.first)/total-mean*mean))
	}
	return 1 / cmp.Or(spread, 1)
}

// rarity is the smoothed inverse document frequency.
func rarity(holders, all float64) float64 { return 1 + math.Log((1+all)/(1+holders)) }

// pilotRows is the number of rows whose medians give the centres and the unit.
const pilotRows = 101

func pilot(s *Sample) [][]entry {
	chosen := make([][]entry, min(pilotRows, len(s.rows)))
	for i := range chosen {
		chosen[i] = s.rows[i*len(s.rows)/len(chosen)]
	}
	return chosen
}

func (f *Frame) setCentres(s *Sample) {
	values := make([][]float64, len(f.centres))
	for _, row := range pilot(s) {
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
func (f *Frame) setUnit(s *Sample) {
	var p point
	var lengths []float64
	for _, chosen := range [][][]entry{pilot(s), s.rows} {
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
	f.unit = cmp.Or(median(lengths), 1)
	f.unknownGain /= f.unit
	for slot := range f.gains {
		f.gains[slot] /= f.unit
	}
}

// median returns 0 for no values.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return kernel.Select(values, (len(values)-1)/2)
}
