package dataio

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/rows"
)

// refuseTotals fails if the current file's last row is named as a total, and does add up the first column of numbers.
func (l *loader) refuseTotals() error {
	first, last := l.current().first, l.inputRows-1
	if last <= first || !slices.Contains([]string{`"total"`, `"totals"`, `"grand total"`, `"sum"`}, strings.ToLower(l.id(last))) {
		return nil
	}
	slot := 0
	for l.coders[slot] != nil {
		slot++
	}
	if slot >= len(l.first.features) {
		return nil
	}
	var sum, size, total float64
	row := make([]float64, l.features.Columns())
	for i, scratch := first, new(rows.Scratch); i <= last; i++ {
		if err := array.Fill(&l.features, row, i, scratch); err != nil {
			return err
		}
		if !math.IsNaN(row[slot]) {
			sum, size, total = sum+total, size+math.Abs(total), row[slot]
		}
	}
	if math.Abs(sum-total) > size/1000 {
		return nil
	}
	return &Error{Row: last - first + 1, Err: errors.New("the last row is the total of the others; remove it")}
}
