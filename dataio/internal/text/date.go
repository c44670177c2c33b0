package text

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ascfast/ascfast/dataio/internal/column"
)

// Calendar reads dates and times. One without a zone is in UTC.
type Calendar struct {
	// MonthFirst reads 01/02/2024 as the second of January.
	MonthFirst bool
	// last is the layout that fitted most recently.
	last string
}

// layouts has the spellings of a time, with the day first and with the month first.
var layouts = sync.OnceValue(func() (all [2][]string) {
	clocks := []string{"", " 15:04:05", "T15:04:05", "T15:04:05Z07:00", " 15:04:05Z07:00", " 15:04", "T15:04", "T15:04Z07:00",
		"T15:04:05Z0700", " 15:04:05Z0700", " 15:04:05 Z0700", " 15:04:05 Z07:00", " 15:04:05Z07", " 15:04:05 UTC", " 3:04:05 PM", " 3:04 PM"}
	plain := []string{"2006-1-2", "2006/1/2", "2006.01.02", "2.1.2006", "02.01.06", "2 Jan 2006", "2 January 2006",
		"2-Jan-2006", "2-Jan-06", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006"}
	for order, days := range [2][]string{{"2/1/2006", "2-1-2006", "2/1/06"}, {"1/2/2006", "1-2-2006", "1/2/06"}} {
		for _, day := range slices.Concat(plain, days) {
			for _, clock := range clocks {
				all[order] = append(all[order], day+clock)
			}
		}
		all[order] = append(all[order], "2006-01", "15:04:05", "15:04")
	}
	return all
})

// Seconds returns a cell's seconds since 1970, or since midnight if it has no day.
func (c *Calendar) Seconds(cell []byte) (float64, bool) {
	if !mayBeDate(cell) {
		return 0, false
	}
	text, order := string(cell), 0
	if c.MonthFirst {
		order = 1
	}
	moment, err := time.Parse(c.last, text)
	for rest := layouts()[order]; err != nil; rest = rest[1:] {
		if len(rest) == 0 {
			return 0, false
		}
		if strings.Contains(rest[0], ":") != strings.Contains(text, ":") {
			continue
		}
		if moment, err = time.Parse(rest[0], text); err == nil {
			c.last = rest[0]
		}
	}
	if strings.HasPrefix(c.last, "15") {
		moment = moment.AddDate(1970, 0, 0)
	}
	return column.Seconds(moment), true
}

// mayBeDate spares most words the trial of every layout.
func mayBeDate(cell []byte) bool {
	const longest = 48
	numbers := 0
	for i := 0; i < len(cell) && len(cell) <= longest; i++ {
		if n := leadingDigits(cell[i:]); n > 0 {
			numbers, i = numbers+1, i+n
		}
	}
	return numbers > 1
}

// IsDate reports whether a cell is a date or a time, with the day or the month first.
func IsDate(cell []byte) bool {
	_, dayFirst := new(Calendar).Seconds(cell)
	if dayFirst {
		return true
	}
	_, monthFirst := (&Calendar{MonthFirst: true}).Seconds(cell)
	return monthFirst
}
