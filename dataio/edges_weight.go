package dataio

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/ascfast/ascfast/dataio/internal/text"
)

// letters returns a name in lower case, without its digits and punctuation.
func letters(name string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, name)
}

// tellsTime reports whether a column of a list of edges says when they arose.
func tellsTime(p *plan, j int, cells []string) bool {
	if p.names != nil {
		name := letters(p.names[j])
		if slices.Contains([]string{"timestamp", "ts", "unixts", "date", "datetime", "year", "createdat"}, name) {
			return true
		}
		if slices.Contains([]string{"weight", "value", "amount", "count", "score", "similarity"}, name) {
			return false
		}
	}
	return areTimestamps(cells)
}

// areTimestamps reports whether cells are all dates, or all count seconds or their thousandths up to a year from 1990 to 2040.
func areTimestamps(cells []string) bool {
	const from, to = 6.3e8, 2.2e9
	for _, unit := range [...]float64{1, 1e3, 1e6, 1e9} {
		if len(cells) > 0 && !slices.ContainsFunc(cells, func(cell string) bool {
			value, ok := text.ParseNumber([]byte(cell), 0)
			return !(ok && value >= from*unit && value <= to*unit || !ok && text.IsDate([]byte(cell)))
		}) {
			return true
		}
	}
	return false
}

// checkWeights refuses to take a column for similarities in which the smaller values are the closer.
func checkWeights(p *plan, j int, cells []string) error {
	name, tiny := letters(p.name(j)), 0
	for _, cell := range cells {
		// A similarity that a program computed has many digits. Search tools print three at most.
		digits, _, _ := strings.Cut(strings.ToLower(cell), "e")
		if value, ok := text.ParseNumber([]byte(cell), 0); ok && value > 0 && value < 1e-15 && len(digits) <= len("1.23") {
			tiny++
		}
	}
	var what string
	switch {
	case name == "weight" || strings.HasPrefix(name, "sim"):
		return nil
	case strings.Contains(name, "distance") || slices.Contains([]string{"dist", "dissimilarity", "cost", "length", "km", "rmsd"}, name):
		what = "distances"
	case slices.Contains([]string{"evalue", "eval", "pvalue", "pval", "qvalue", "padj", "fdr"}, name) || 4*tiny > len(cells):
		what = "E-values or p-values"
	default:
		return nil
	}
	return &Error{Column: p.show(j), Err: fmt.Errorf("the column looks like %s, where smaller is closer; give --distances in place of --graph, or --weight-column %s if larger is closer", what, shellWord(p.name(j)))}
}

// findWeight looks for the weight among the free columns.
func (l *loader) findWeight(t *edgeTable, p *plan, free []int) error {
	free = slices.DeleteFunc(free, func(j int) bool {
		isTime := !l.distances && tellsTime(p, j, t.Column(j))
		if isTime && l.edges == nil {
			l.Notes = append(l.Notes, fmt.Sprintf("column %s holds times, and is left out (--weight-column makes it the weight)", p.show(j)))
		}
		return isTime
	})
	usual := "weight"
	if l.distances {
		usual = "distance"
	}
	switch named := p.named(usual); {
	case len(free) == 0:
		return nil
	case len(named) == 1 && slices.Contains(free, named[0]):
		t.weight = named[0]
	case len(free) == 1:
		t.weight = free[0]
	default:
		return fmt.Errorf("the edges have %d more columns than their two nodes, so their weight is ambiguous; name it with --weight-column, or leave columns out with --drop-columns", len(free))
	}
	if l.distances {
		return nil
	}
	if name := p.name(t.weight); !strings.EqualFold(name, usual) {
		l.guessedWeight = name
	}
	return checkWeights(p, t.weight, t.Column(t.weight))
}

// namesTwoSides reports whether a header says that people are linked to things.
func namesTwoSides(from, to string) bool {
	is := func(name string, kinds ...string) bool {
		return slices.Contains(kinds, strings.TrimSuffix(letters(name), "id"))
	}
	return is(from, "user", "customer") && is(to, "item", "product", "movie")
}
