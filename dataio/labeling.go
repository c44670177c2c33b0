package dataio

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Labeling is the labels or classes in a file.
type Labeling struct {
	// IDs is nil where the rows have none.
	IDs []string
	// Values has each row's place in Names, or -1 for an empty cell.
	Values []int32
	Names  []string
	// Guessed names the column that was read, if it was chosen among several only for being the last.
	Guessed string
}

// ReadLabels reads one column of a file: options.LabelColumn, or else the one
// named cluster, class or label, or else the last.
func ReadLabels(ctx context.Context, path string, options Options) (*Labeling, error) {
	l := newLoader(ctx, options, memoryBudget)
	l.labelsOnly = true
	data, err := l.load([]string{path}, func(*loader) error { return nil })
	if err != nil {
		return nil, err
	}
	defer data.Close()
	if data.classes.Rows() == 0 {
		return nil, inFile(path, errors.New("the file has no labels"))
	}
	labeling := &Labeling{Values: make([]int32, data.Rows()), Names: data.ClassNames}
	if p := l.first; p != nil && options.LabelColumn == "" && p.usualLabelColumn() == "" && slices.Contains(p.roles, dropped) {
		labeling.Guessed = p.name(p.label)
	}
	if labeling.IDs, err = data.ids.all(); err != nil {
		return nil, err
	}
	for i, id := range labeling.IDs {
		if bare, ok := strings.CutPrefix(id, "'"); ok && isFormula([]byte(bare)) {
			labeling.IDs[i] = bare // The mark that kept it text in a spreadsheet.
		}
	}
	return labeling, data.Classes(0, labeling.Values)
}

// usualLabelColumn returns the first of the usual names for labels that a column has, or "".
func (p *plan) usualLabelColumn() string {
	for _, name := range [...]string{"cluster", "class", "label"} {
		if len(p.named(name)) > 0 {
			return name
		}
	}
	return ""
}

// labelColumn returns the column of labels in a file that has labels as its purpose.
func (p *plan) labelColumn() string {
	if name := p.usualLabelColumn(); name != "" {
		return name
	}
	for j, r := range slices.Backward(p.roles) {
		if r == feature {
			return p.name(j)
		}
	}
	return strconv.Itoa(len(p.roles))
}
