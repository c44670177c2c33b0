package dataio

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/rows"
)

// inFrames is how a table in memory writes its cells. It has nulls of its own, so NA is a level.
var inFrames = spelling{decimal: '.', exact: true}

var errFreeText = errors.New("it is free text, since most of its values differ; leave the column out")

// KindOf returns the kind that a column of text would have in a file, for callers that hold their table in memory.
// The column is given as its distinct cells, and the number of rows that hold each.
func KindOf(cells []string, counts []int) (rows.Kind, error) {
	c, texts := new(coder), trimmed(cells)
	if c.decide(texts); c.holds != levels {
		return rows.Kind{Time: c.holds == dates}, nil
	}
	for i, count := range counts {
		if _, err := c.level(texts.At(i), count, inFrames); err != nil {
			return rows.Kind{}, withAdvice(err, "leave the column out")
		}
	}
	if word := c.strayWord(); word != "" {
		return rows.Kind{}, withAdvice(advice{}.notNumber([]byte(word)), "mend it, or leave the column out")
	}
	if c.isFreeText() {
		return rows.Kind{}, errFreeText
	}
	c.sortLevels()
	return rows.Kind{Levels: c.names}, nil
}

// ValuesOf returns the number that each cell stands for in a column of the given kind, and NaN for a missing one.
// True and False pass for 1 and 0, and the reverse.
func ValuesOf(kind rows.Kind, cells []string) (values []float64, err error) {
	c, advice := &coder{holds: numbers, fixed: true}, "mend it, or leave the column out"
	if kind.Time {
		c.holds, advice = dates, "give the column a type of dates"
	} else if kind.Levels != nil {
		c.holds = levels
	}
	for _, name := range kind.Levels {
		c.addLevel(name)
	}
	texts, isFlag := trimmed(cells), c.isFlag()
	values = make([]float64, len(cells))
	for i, cell := range cells {
		place, known := c.codes[cell]
		if bit := slices.Index([]string{"0", "1", "False", "True"}, levelName(texts.At(i))); bit >= 0 && (isFlag || c.holds == numbers) {
			place, known = bit%2, true
		}
		if values[i] = float64(place); known {
			continue
		}
		if values[i], err = c.value(texts, i, 1, inFrames); err != nil {
			return nil, withAdvice(err, advice)
		}
	}
	return values, nil
}

func trimmed(cells []string) *column.Texts {
	var texts column.Texts
	for _, cell := range cells {
		texts.Add([]byte(strings.TrimSpace(cell)))
	}
	return &texts
}

// withAdvice replaces the advice of an error, which names the command's flags. A quoted cell is left whole.
func withAdvice(err error, advice string) error {
	message := err.Error()
	quoted := strings.LastIndexByte(message, '"') + 1
	cause, _, _ := strings.Cut(message[quoted:], "; ")
	return fmt.Errorf("%s%s; %s", message[:quoted], cause, advice)
}
