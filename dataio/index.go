package dataio

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/ascfast/ascfast/dataio/internal/text"
)

// countingRows is how many rows must count up before that is taken for more than chance.
const countingRows = 20

// isIndex reports whether a column names the rows, from its name, its place and its first cells.
func (l *loader) isIndex(p *plan, j int, isText bool, sample func() []string) (bool, error) {
	name := "?"
	if p.names != nil {
		name = strings.ToLower(p.names[j])
	}
	switch {
	// pandas and R give such names to an index that was saved and read again.
	case strings.HasPrefix(name, "unnamed: 0") || name == "...1" || strings.HasPrefix(name, "__index_level_") || name == "__null_dask_index__":
		return true, nil
	case name == "id":
		return text.Distinct(sample()), nil
	// A second reset_index finds the name "index" taken.
	case name == "level_0" && slices.Contains(p.names, "index") || name == "index" && slices.Contains(p.names, "level_0"):
		return true, nil
	case j != slices.IndexFunc(p.roles, func(r role) bool { return r != blank }):
		if isText && p.id < 0 && (holdsIDs(p.name(j), sample) || name == "name" && text.Distinct(sample())) {
			return true, nil
		}
		if l.first == nil && !l.labelsOnly && !isText && holdsIDs(p.name(j), sample) {
			l.Warnings = append(l.Warnings, fmt.Sprintf("column %s looks like ids and is used as a feature; if they are, give --id-column %s", p.show(j), shellWord(p.name(j))))
		}
		return name == "" && p.id == j-1 && p.names[p.id] == "", nil
	case name == "":
		return true, nil
	}
	cells := sample()
	counts := text.Counts(cells)
	switch {
	case counts && (strings.HasSuffix(name, "id") || slices.Contains([]string{"row", "no", "no.", "#", "idx", "index"}, name)):
		return true, nil
	case p.id >= 0:
		return false, nil
	case isText && areMeasures(cells):
	case isText || name == "index" || strings.HasSuffix(name, "_id") || holdsIDs(p.name(j), sample) || l.labelsOnly && len(p.roles) == 2 && !strings.Contains(strings.Join(cells, ""), "."):
		return text.Distinct(cells), nil
	case !counts || len(cells) < countingRows || len(p.roles) == 1 || l.labelsOnly:
	case p.names == nil || p.names[j] == "X":
		return false, &Error{Column: p.show(j), Err: fmt.Errorf("the column is ambiguous, since it counts the rows; give --id-column %s if it is an index, or --id-column none if it is a feature", p.name(j))}
	case l.first == nil:
		l.Warnings = append(l.Warnings, fmt.Sprintf("column %s counts the rows and is used as a feature; if it is an index, give --id-column %s", p.show(j), shellWord(p.name(j))))
	}
	return false, nil
}

// holdsIDs reports whether a column has a name such as user_id, "Customer ID" or CustomerID, and distinct whole numbers.
func holdsIDs(name string, sample func() []string) bool {
	at := len(name) - len("id")
	if at < 1 || !strings.EqualFold(name[at:], "id") {
		return false
	}
	before := rune(name[at-1])
	if !strings.ContainsRune("_ .-", before) && !(unicode.IsLower(before) && name[at] == 'I') {
		return false
	}
	cells := sample()
	return text.Distinct(cells) && !strings.ContainsAny(strings.Join(cells, ""), ".,")
}

// areMeasures reports whether cells of text are a feature all the same, and no names: amounts in need
// of cleaning, lists, or dates out of order. Dates in order are the index of a time series.
func areMeasures(cells []string) bool {
	if !slices.ContainsFunc(cells, func(cell string) bool { return !isAmount(cell) }) {
		return strings.ContainsAny(strings.Join(cells, ""), "$€£¥%(-")
	}
	if slices.ContainsFunc(cells, func(cell string) bool { return text.IsList([]byte(cell)) }) {
		return true
	}
	unordered := false
	for _, calendar := range [...]text.Calendar{{}, {MonthFirst: true}} {
		var times []float64
		for _, cell := range cells {
			seconds, ok := calendar.Seconds([]byte(cell))
			if !ok {
				break
			}
			times = append(times, seconds)
		}
		if len(times) < len(cells) {
			continue
		}
		if times[0] > times[len(times)-1] {
			slices.Reverse(times)
		}
		if unordered = !slices.IsSorted(times); !unordered {
			break
		}
	}
	return unordered
}
