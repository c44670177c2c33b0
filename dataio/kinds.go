package dataio

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/ascfast/ascfast/dataio/internal/text"
	"github.com/ascfast/ascfast/rows"
)

// fewLevels is how many levels a category may have however few its rows are, as long as one repeats.
const fewLevels = 20

var errNoLevels = errors.New("an array or a sparse matrix cannot name the levels of categories; give the table as CSV or Parquet")

// coder returns the coder of the feature in a slot of the current file, or nil for plain numbers.
// seen is what this file shows of the column. The model, or else the first file, has the last word.
func (l *loader) coder(slot int, seen content, declared bool) *coder {
	if c := l.coders[slot]; c != nil {
		if c.holds == undecided && seen != numbers {
			c.holds = seen
		}
		return c
	}
	if seen == numbers && !declared && l.options.Kinds == nil {
		return nil
	}
	c := l.newCoder(seen)
	c.declared = declared
	switch kinds := l.options.Kinds; {
	case slot < len(kinds) && kinds[slot].Levels != nil:
		c.holds, c.fixed = levels, true
		for _, name := range kinds[slot].Levels {
			c.addLevel(name)
		}
	case slot < len(kinds) && kinds[slot].Time:
		c.holds = dates
	case kinds != nil || l.options.Width > 0 || l.numbersOnly || l.features.Rows() > 0:
		return nil
	case declared:
		c.holds = levels
	case seen == numbers:
		return nil
	}
	if l.coders == nil {
		l.coders = map[int]*coder{}
	}
	l.coders[slot] = c
	return c
}

func (l *loader) newCoder(holds content) *coder {
	order := l.options.DateOrder
	return &coder{advice: l.advice(), holds: holds, allowsMissing: l.options.allowsMissing(), ordered: order != "", calendar: text.Calendar{MonthFirst: order == "mdy"}}
}

// needsLevels reports whether the flags, the model or the files so far have a category.
func (l *loader) needsLevels() bool {
	for _, c := range l.coders {
		if c.holds == levels {
			return true
		}
	}
	return len(l.options.CategoryColumns) > 0 || slices.ContainsFunc(l.options.Kinds, func(k rows.Kind) bool { return k.Levels != nil })
}

// renumbering takes a category's stored codes, which follow the order of reading, to places among its sorted levels.
type renumbering struct {
	slot   int
	places []float64
}

func (d *Dataset) renumber(values []float64) {
	width := d.features.Columns()
	for _, r := range d.renumberings {
		for at := r.slot; at < len(values); at += width {
			if !math.IsNaN(values[at]) {
				values[at] = r.places[int(values[at])]
			}
		}
	}
}

// finishKinds checks the categories as wholes, and sorts their levels.
func (l *loader) finishKinds() error {
	var free []string
	for slot, j := range l.first.features {
		c := l.coders[slot]
		if c == nil || c.holds < dates {
			continue
		}
		if l.Kinds == nil {
			l.Kinds = make([]rows.Kind, len(l.first.features))
		}
		switch {
		case c.holds == dates:
			l.Kinds[slot].Time = true
			continue
		case c.unknown > 0:
			l.Warnings = append(l.Warnings, fmt.Sprintf("in column %s, %d rows have a level that the model lacks, such as %s", l.first.show(j), c.unknown, quote(c.novelty)))
		case c.fixed:
		case !c.declared && c.strayWord() != "":
			return &Error{Column: l.first.show(j), Err: c.notNumber([]byte(c.strayWord()))}
		case !c.declared && c.isFreeText():
			free = append(free, l.first.name(j))
		default:
			l.renumberings = append(l.renumberings, renumbering{slot, c.sortLevels()})
			if a, b := c.twins(); a != b {
				l.Warnings = append(l.Warnings, fmt.Sprintf("in column %s, %s and %s are two levels; if they mean the same, spell them alike", l.first.show(j), quote(a), quote(b)))
			}
		}
		l.Kinds[slot].Levels = c.names
	}
	if free != nil {
		return &Error{Column: quote(free[0]), Err: fmt.Errorf("the column is free text, since most of its values differ; leave it out with --drop-columns %s, or if it names the rows give --id-column %s",
			shellWord(slices.Concat(l.options.DropColumns, free)...), shellWord(free[0]))}
	}
	return nil
}

// strayWord returns the first word of a column whose different values are mostly numbers, or "".
func (c *coder) strayWord() string {
	words := slices.DeleteFunc(slices.Clone(c.names), isAmount)
	if len(words) == 0 || 2*len(words) >= len(c.names) {
		return ""
	}
	return slices.Min(words)
}

// twins returns two levels that differ only in case, width, padding or a full stop, if there are any.
func (c *coder) twins() (a, b string) {
	seen := map[string]string{}
	for _, name := range c.names {
		key := strings.ToLower(strings.Trim(norm.NFKC.String(name), " ."))
		if other, found := seen[key]; found {
			return other, name
		}
		seen[key] = name
	}
	return "", ""
}

func (c *coder) isFreeText() bool {
	filled := 0
	for _, count := range c.counts {
		filled += count
	}
	n := len(c.names)
	return n > 1 && n == filled && !c.isFlag() || n > fewLevels && 2*n > filled
}

func (c *coder) isFlag() bool {
	return len(c.names) > 0 && !slices.ContainsFunc(c.names, func(name string) bool { return name != "False" && name != "True" })
}

// sortLevels returns the new place of each code.
func (c *coder) sortLevels() []float64 {
	if c.isFlag() && len(c.names) == 1 {
		c.addLevel(map[string]string{"False": "True", "True": "False"}[c.names[0]])
	}
	places, counts := make([]float64, len(c.names)), slices.Clone(c.counts)
	slices.Sort(c.names)
	for place, name := range c.names {
		places[c.codes[name]], c.counts[place] = float64(place), counts[c.codes[name]]
	}
	return places
}

// isAmount reports whether a cell is a number, also one with a currency, a percent sign or brackets.
func isAmount(cell string) bool {
	bare := []byte(strings.Trim(cell, "$€£¥%()- \u00a0"))
	_, point := text.ParseNumber(bare, '.')
	_, comma := text.ParseNumber(bare, ',')
	return point || comma
}

// shellWord returns names as they must be typed after a flag that takes a list.
func shellWord(names ...string) string {
	names = slices.Clone(names[:min(len(names), 40)])
	for i, name := range names {
		if len(names) > 1 && strings.ContainsAny(name, `,"`) || strings.Contains(name, ",") {
			names[i] = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
		}
	}
	word := strings.Join(names, ",")
	if strings.ContainsFunc(word, func(c rune) bool { return c <= ' ' || strings.ContainsRune("()[]{}$&;'\"*?#<>|!`~\\", c) }) {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return word
}
