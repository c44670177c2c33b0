package rows

import "slices"

// Kind says what the numbers of a column stand for. The zero value is a plain number.
type Kind struct {
	// Levels makes the column a category. Its values are places in this list,
	// and any other finite value is a level that the list lacks.
	Levels []string
	// Time marks seconds since 1970 in UTC.
	Time bool
}

// CloneKinds returns a copy of kinds that shares no memory with them.
func CloneKinds(kinds []Kind) []Kind {
	kinds = slices.Clone(kinds)
	for j := range kinds {
		kinds[j].Levels = slices.Clone(kinds[j].Levels)
	}
	return kinds
}
