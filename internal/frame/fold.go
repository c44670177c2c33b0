package frame

import (
	"math"
	"slices"
)

// A fold shortens the huge empty gaps of a column, so that float32 can spend its digits on the values.
// It is the rising, piecewise linear function through (knots[i], images[i]), whose slope is 1 but in the gaps.
type fold struct{ knots, images []float64 }

func (f *fold) apply(x float64) float64 {
	if f.knots == nil {
		return x
	}
	next, _ := slices.BinarySearch(f.knots, x)
	last := max(next-1, 0)
	if next%2 == 0 {
		return finite(f.images[last] + (x - f.knots[last]))
	}
	return f.images[last] + (x-f.knots[last])/(f.knots[next]-f.knots[last])*(f.images[next]-f.images[last])
}

// extent returns the range of sorted values, less the gaps that are a fair part of it.
func extent(sorted []float64) (sum float64) {
	fair := sorted[len(sorted)-1]/64 - sorted[0]/64
	for i, x := range sorted[1:] {
		if gap := x - sorted[i]; gap <= fair {
			sum += gap
		}
	}
	return sum
}

// learnFolds folds the gaps that dwarf the extent of every column, and reports whether there were any.
func learnFolds(fields []field, columns []profile) (folded bool) {
	var widest float64
	for _, c := range columns {
		widest = max(widest, c.extent)
	}
	for i, f := range fields {
		if c := columns[f.at]; f.isNumber() && c.extent > 0 {
			fields[i].fold = newFold(c.sorted, widest)
			folded = folded || fields[i].fold.knots != nil
		}
	}
	return folded
}

func newFold(sorted []float64, extent float64) (f fold) {
	var image float64
	// The margins keep whole the tails that the pilot missed.
	margin := keptGap * extent / 2
	for i, x := range sorted[1:] {
		if gap := x - sorted[i]; gap > hugeGap*extent && gap/extent < math.MaxFloat64 {
			start := sorted[i] + margin
			if f.knots != nil {
				image += start - f.knots[len(f.knots)-1]
			}
			// The logarithm keeps the wider of two gaps the wider.
			end := image + margin*math.Log(gap/extent)
			f.knots, f.images, image = append(f.knots, start, x-margin), append(f.images, image, end), end
		}
	}
	return f
}
