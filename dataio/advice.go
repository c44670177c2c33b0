package dataio

import (
	"errors"
	"fmt"

	"github.com/ascfast/ascfast/dataio/internal/text"
)

// advice words the faults of cells, with only those ways out that are open.
type advice struct {
	// pairs says that the table is a square matrix, and categories that a column may be declared one.
	pairs, categories bool
}

func (l *loader) advice() advice {
	return advice{l.graph, !l.numbersOnly && l.options.Kinds == nil && l.options.Width == 0}
}

func (a advice) forMissing() string {
	if a.pairs {
		return "give every pair a value, on both sides of the diagonal"
	}
	return "give --missing drop or --missing mean"
}

func (a advice) emptyRow() error {
	return errors.New("every value of the row is missing; remove it, or " + a.forMissing())
}

func (a advice) missing(cell []byte, isCategory bool) error {
	wayOut := a.forMissing()
	if !a.pairs {
		wayOut += ", or leave the column out with --drop-columns"
	}
	if isCategory && len(cell) > 0 {
		wayOut += "; if it is a level, name the column with --category-columns"
	}
	return fmt.Errorf("the value is missing (%s); %s", quote(cell), wayOut)
}

func (a advice) notNumber(cell []byte) error {
	_, point := text.ParseNumber(cell, '.')
	if _, comma := text.ParseNumber(cell, ','); point || comma {
		return fmt.Errorf("%s does not have the decimal mark of the first rows; mend it, or name the mark with --decimal", quote(cell))
	}
	wayOut := "mend it, or leave the column out with --drop-columns, or lines above the table with --skip-lines"
	if a.categories {
		wayOut += "; if the column is a category, name it with --category-columns"
	}
	return fmt.Errorf("%s is not a number; %s", quote(cell), wayOut)
}
