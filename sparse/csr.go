package sparse

// Float is the type of a matrix's entries.
type Float interface{ ~float32 | ~float64 }

// CSR is a matrix in compressed sparse row form. Row i has the entries
// Values[Offsets[i]:Offsets[i+1]], in the columns at the same places of
// Indices. A row's columns are distinct but need not be sorted.
type CSR[T Float] struct {
	Rows, Columns int
	Offsets       []int64
	Indices       []int32
	Values        []T
}

// Row returns the columns and entries of row i, without a copy.
func (a *CSR[T]) Row(i int) ([]int32, []T) {
	lo, hi := a.Offsets[i], a.Offsets[i+1]
	return a.Indices[lo:hi], a.Values[lo:hi]
}
