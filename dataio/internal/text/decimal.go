package text

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
)

// ChooseDecimal sets the decimal mark from the cells of the given columns, unless it is set.
func (l *Layout) ChooseDecimal(columns []int) error {
	var points, commas int
	var doubtful []byte
	for _, r := range l.records {
		for _, j := range columns {
			if j >= len(r.cells) || r.kinds[j] != number {
				continue
			}
			asPoint, point := ParseNumber(r.cells[j], '.')
			asComma, comma := ParseNumber(r.cells[j], ',')
			switch {
			case point && !comma:
				points++
			case comma && !point:
				commas++
			case asPoint != asComma && doubtful == nil:
				doubtful = r.cells[j]
			}
		}
	}
	// Semicolons go with decimal commas, and other delimiters with points.
	usual := byte('.')
	if l.Delimiter == ';' {
		usual = ','
	}
	switch {
	case l.Decimal != 0:
	case commas > points:
		l.Decimal = ','
	case points > 0:
		l.Decimal = '.'
	case bytes.IndexByte(doubtful, usual) >= 0 && !slices.ContainsFunc(columns, func(j int) bool { return l.dropsAtMark(j, usual) }):
		l.Decimal = usual
	case doubtful != nil:
		return fmt.Errorf("%q is ambiguous, since its mark may set off decimals or thousands; say which mark is decimal with --decimal . or --decimal ,", doubtful)
	}
	return nil
}

// dropsAtMark reports whether a column's numbers with a decimal mark would all be far below
// those without, as when 1.236 stands beside 870 and means 1236.
func (l *Layout) dropsAtMark(j int, mark byte) bool {
	var plain []float64
	var marked float64
	for _, cell := range l.Column(j) {
		if value, ok := ParseNumber([]byte(cell), mark); ok && strings.IndexByte(cell, mark) >= 0 {
			marked = max(marked, math.Abs(value))
		} else if ok {
			plain = append(plain, math.Abs(value))
		}
	}
	slices.Sort(plain)
	return marked > 0 && len(plain) > 0 && plain[len(plain)-1] < 1000 && plain[len(plain)/2] > 10*marked
}
