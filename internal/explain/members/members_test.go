package members

import (
	"slices"
	"testing"
)

type counting struct {
	Slice
	read int
}

func (c *counting) Get(first int, dst []int32) error {
	c.read += len(dst)
	return c.Slice.Get(first, dst)
}

func TestPickSpreadsOverEveryGroup(t *testing.T) {
	const n, quota = 1_000_000, 200
	for name, c := range map[string]struct {
		label    func(row int) int32
		mostRead int
	}{
		"in turns":     {func(row int) int32 { return int32(row % 3) }, n / 100},
		"sorted":       {func(row int) int32 { return int32(3 * row / n) }, n / 100},
		"with no home": {func(row int) int32 { return int32(row%4 - 1) }, n / 100},
		"one rare":     {func(row int) int32 { return int32(row%2 + 2*(row/(n-1)) - row/(n-1)) }, n},
	} {
		labels := &counting{Slice: make(Slice, n)}
		for row := range n {
			labels.Slice[row] = c.label(row)
		}
		groups := Count(labels.Slice, 3)
		picked, err := Pick(labels, groups, func(int) int { return quota })
		if err != nil || labels.read > c.mostRead {
			t.Fatalf("%s: read %d labels, with error %v", name, labels.read, err)
		}
		for g, rows := range picked {
			want := min(groups[g], quota)
			if len(rows) < want*8/10 || len(rows) > want*12/10 || want == 1 && len(rows) != 1 || !slices.IsSorted(rows) ||
				slices.ContainsFunc(rows, func(row int) bool { return int(labels.Slice[row]+4)%4 != g }) {
				t.Errorf("%s: group %d of %d rows got %v", name, g, groups[g], rows)
			} else if want > 1 && rows[len(rows)-1]-rows[0] < groups[g]*8/10 {
				t.Errorf("%s: group %d has only rows %d to %d", name, g, rows[0], rows[len(rows)-1])
			}
		}
	}
}
