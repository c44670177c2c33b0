package sparse

import "github.com/ascfast/ascfast/parallel"

// Filter returns a copy of a with only the entries that keep accepts, in their
// order. It calls keep once for each entry, from several goroutines.
func Filter[T Float](pool *parallel.Pool, a *CSR[T], keep func(row int, column int32, value T) bool) (*CSR[T], error) {
	const taskEntries = 1 << 14
	size := max(1, int(int64(taskEntries)*int64(a.Rows)/int64(max(1, len(a.Indices)))))
	marks, offsets := make([]uint8, len(a.Indices)), make([]int64, a.Rows+1)
	err := pool.Blocks(a.Rows, size, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			columns, values := a.Row(i)
			row := marks[a.Offsets[i]:][:len(columns)]
			var count int64
			for at, j := range columns {
				var mark uint8
				if keep(i, j, values[at]) {
					mark = 1
				}
				row[at] = mark
				count += int64(mark)
			}
			offsets[i+1] = count
		}
	})
	if err != nil {
		return nil, err
	}
	accumulate(offsets)
	kept := newCSR[T](a.Columns, offsets)
	return kept, pool.Blocks(a.Rows, size, func(_, lo, hi int) {
		indices, values := kept.Indices[offsets[lo]:offsets[hi]], kept.Values[offsets[lo]:offsets[hi]]
		// Every entry is written, and overwritten unless it stays: a branch here would be a coin toss.
		for from, to := a.Offsets[lo], 0; to < len(indices); from++ {
			indices[to], values[to] = a.Indices[from], a.Values[from]
			to += int(marks[from])
		}
	})
}
