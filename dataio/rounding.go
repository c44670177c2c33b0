package dataio

import (
	"fmt"
	"math"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/rows"
)

// warnOfRounding looks in the first rows for a column that is past the whole
// numbers of float64, and varies so little that their rounding shows.
func (l *loader) warnOfRounding() {
	const mostRows, exact, fewSteps = 100, 1 << 53, 0x1p-42
	width := l.features.Columns()
	values := make([]float64, width*min(l.features.Rows(), mostRows, 2+blockValues/max(width, 1)))
	if len(values) == 0 || array.Fill(&l.features, values, 0, new(rows.Scratch)) != nil {
		return // Whoever reads the rows meets the fault again.
	}
	for j, first := range values[:width] {
		size, spread := math.Abs(first), 0.0
		for i := j; i < len(values) && size >= exact; i += width {
			spread = max(spread, math.Abs(values[i]-first))
		}
		if size >= exact && spread < fewSteps*size {
			name := fmt.Sprint(j + 1)
			if !l.first.isList {
				name = l.first.show(l.first.features[j])
			}
			l.Warnings = append(l.Warnings, fmt.Sprintf("column %s lies near %.3g, where float64 rounds away the differences between whole numbers; subtract the offset first", name, first))
			return
		}
	}
}
