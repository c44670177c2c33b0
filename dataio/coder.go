package dataio

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/dataio/internal/text"
)

// content is what a feature's cells are.
type content uint8

const (
	undecided content = iota
	numbers
	dates
	levels
)

// voters is how many different cells decide what a column holds.
const voters = 200

// coder turns the cells of a feature that are not plain numbers into numbers, alike in all files.
type coder struct {
	sync.Mutex
	advice
	holds         content
	allowsMissing bool
	// declared says that the user or the file calls the column a category, and fixed that a model does.
	declared, fixed bool

	// names has the levels in the order of their codes, and counts their rows.
	names  []string
	counts []int
	codes  map[string]int
	// unknown counts the rows whose level a model lacks, such as novelty.
	unknown int
	novelty string

	calendar text.Calendar
	// ordered says that it is known whether the day or the month comes first.
	ordered bool
}

// spelling is how a file writes its cells.
type spelling struct {
	decimal byte
	// exact says that only an empty cell is a missing level, since NA may be a region.
	exact bool
}

// cellSet is the cells of some rows, with each different one kept once.
type cellSet struct {
	cells column.Texts
	// places has each row's place in cells.
	places []int32
	index  map[string]int32
	values []float64
	counts []int
}

func (s *cellSet) reset() {
	s.cells.Reset()
	s.places, s.counts = s.places[:0], s.counts[:0]
	clear(s.index)
}

func (s *cellSet) add(cell []byte) {
	place, known := s.index[string(cell)]
	if !known {
		if s.index == nil {
			s.index = map[string]int32{}
		}
		place, s.counts = int32(s.cells.Len()), append(s.counts, 0)
		s.index[string(cell)] = place
		s.cells.Add(cell)
	}
	s.places = append(s.places, place)
	s.counts[place]++
}

// encode writes the number of each row's cell to dst, stride apart. With an error it returns the row.
func (c *coder) encode(dst []float64, stride int, set *cellSet, how spelling) (int, error) {
	c.Lock()
	defer c.Unlock()
	c.decide(&set.cells)
	set.values = set.values[:0]
	for i := range set.cells.Len() {
		value, err := c.value(&set.cells, i, set.counts[i], how)
		if err == nil && math.IsNaN(value) && !c.allowsMissing {
			err = c.missing(set.cells.At(i), c.holds == levels)
		}
		if err != nil {
			return slices.Index(set.places, int32(i)), err
		}
		set.values = append(set.values, value)
	}
	for row, place := range set.places {
		dst[row*stride] = set.values[place]
	}
	return 0, nil
}

// settle learns what it can from a column's first cells, and reports whether those showed what it holds.
func (c *coder) settle(cells *column.Texts) bool {
	var set cellSet
	for i := 0; i < cells.Len() && set.cells.Len() < 10*voters; i++ {
		set.add(cells.At(i))
	}
	c.decide(&set.cells)
	for i := 0; c.holds == dates && !c.ordered && i < min(set.cells.Len(), voters); i++ {
		if _, err := c.date(&set.cells, i); err != nil && !text.IsMissing(set.cells.At(i)) {
			break // The fault is met again, with its row.
		}
	}
	return c.holds != undecided
}

// decide settles what an undecided column holds by most of its different cells, if any are not missing.
func (c *coder) decide(cells *column.Texts) {
	var votes [levels + 1]int
	for i := 0; c.holds == undecided && i < min(cells.Len(), voters); i++ {
		switch cell := cells.At(i); {
		case isMissingLevel(cell):
		case isAmount(string(cell)):
			votes[numbers]++
		case text.IsDate(cell):
			votes[dates]++
		default:
			votes[levels]++
		}
	}
	for _, holds := range [...]content{numbers, dates, levels} {
		if votes[holds] > votes[c.holds] {
			c.holds = holds
		}
	}
}

// isMissingLevel reports whether a cell is missing even among words. "None" is an ordinary answer.
func isMissingLevel(cell []byte) bool {
	return text.IsMissing(cell) && !strings.EqualFold(string(cell), "none")
}

// value returns the number of the i-th cell, which stands in count rows.
func (c *coder) value(cells *column.Texts, i, count int, how spelling) (float64, error) {
	cell := cells.At(i)
	switch {
	case c.holds == levels:
		return c.level(cell, count, how)
	case text.IsMissing(cell):
		return math.NaN(), nil
	case c.holds == dates:
		return c.date(cells, i)
	}
	if value, ok := text.ParseNumber(cell, how.decimal); ok {
		return value, nil
	}
	return 0, c.notNumber(cell)
}

func (c *coder) level(cell []byte, count int, how spelling) (float64, error) {
	code, known := c.codes[string(cell)] // A model may have any spelling.
	var name string
	if !known {
		name = levelName(cell)
		code, known = c.codes[name]
	}
	switch {
	case known:
	case len(cell) == 0 || !how.exact && isMissingLevel(cell):
		return math.NaN(), nil
	case c.fixed:
		if c.unknown += count; c.novelty == "" || name < c.novelty {
			c.novelty = name
		}
		return -1, nil
	case !utf8.ValidString(name):
		return 0, fmt.Errorf("%s is not text in UTF-8; leave the column out with --drop-columns", quote(cell))
	case len(c.names) == MaxLevels:
		return 0, fmt.Errorf("the column has more than the limit of %d levels, as free text does; leave it out with --drop-columns", MaxLevels)
	default:
		code = c.addLevel(name)
	}
	c.counts[code] += count
	return float64(code), nil
}

func (c *coder) addLevel(name string) int {
	if c.codes == nil {
		c.codes = map[string]int{}
	}
	c.codes[name], c.names, c.counts = len(c.names), append(c.names, name), append(c.counts, 0)
	return len(c.names) - 1
}

// levelName gives one name to the spellings that programs have for one value.
func levelName(cell []byte) string {
	for _, flag := range [...]string{"False", "True"} {
		if len(cell) == len(flag) && strings.EqualFold(string(cell), flag) {
			return flag
		}
	}
	if whole, found := strings.CutSuffix(string(cell), ".0"); found {
		if _, ok := text.ParseWhole([]byte(whole)); ok {
			return whole
		}
	}
	return norm.NFC.String(string(cell))
}

// mode returns the most common level of a column whose levels are final.
func (c *coder) mode() float64 { return float64(slices.Index(c.counts, slices.Max(c.counts))) }

// date reads the i-th cell. If its day and month might be swapped, the cells from it on must show which is which.
func (c *coder) date(cells *column.Texts, i int) (float64, error) {
	cell := cells.At(i)
	if !c.ordered && len(cell) > 2 && (cell[1]-'0' > 9 || cell[2]-'0' > 9) {
		dayFirst, monthFirst := text.Calendar{}, text.Calendar{MonthFirst: true}
		var doubtful []byte
		for at := i; at < cells.Len() && !c.ordered; at++ {
			a, isDayFirst := dayFirst.Seconds(cells.At(at))
			b, isMonthFirst := monthFirst.Seconds(cells.At(at))
			if c.ordered = isDayFirst != isMonthFirst; c.ordered {
				c.calendar = text.Calendar{MonthFirst: isMonthFirst}
			} else if a != b {
				doubtful = cells.At(at)
			} else if at == i {
				break
			}
		}
		if !c.ordered && doubtful != nil {
			return 0, fmt.Errorf("the date %s is ambiguous; say whether the day or the month comes first with --date-order dmy or --date-order mdy", quote(cell))
		}
	}
	if seconds, ok := c.calendar.Seconds(cell); ok {
		return seconds, nil
	}
	return 0, errors.New(quote(cell) + " is not a date as the others are; mend it, or leave the column out with --drop-columns")
}
