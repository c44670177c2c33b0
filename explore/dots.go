package explore

import (
	"context"
	"slices"
	"strconv"

	"github.com/ascfast/ascfast/internal/explain/members"
	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// dots is the rows that are drawn.
type dots struct {
	// rows ascend, and source has only those. It is nil for a graph.
	rows   []int
	source rows.Source
	x, y   []float64
	// axes name the coordinates, unless those are a map's.
	axes [2]string
}

// pickDots samples about count rows, and the listed ones. Small clusters get more than their share, so that none is invisible.
func pickDots(ctx context.Context, c Clustering, count int, also []int) (d dots, err error) {
	r := c.Result
	picked, err := members.Pick(c.labels(), members.NewGroups(r.Rows, r.Sizes), func(size int) int {
		return max(int(float64(size)*float64(count)/float64(r.Rows)), count/(20*r.K), 3)
	})
	if err != nil {
		return d, err
	}
	d.rows = slices.Concat(append(picked, also)...)
	slices.Sort(d.rows)
	if d.rows = slices.Compact(d.rows); c.Rows != nil {
		d.source = subset(c.Rows, d.rows)
	}
	if !NeedsMap(c.Rows) {
		return d, d.placeByColumns(c)
	}
	places := r.Map
	if r.Model != nil {
		places, err = r.Model.Map(ctx, d.source, c.Options.Runtime)
	}
	for i := 0; i < len(d.rows) && err == nil; i++ {
		at := i
		if r.Model == nil {
			at = d.rows[i]
		}
		d.x, d.y = append(d.x, float64(places.At(at)[0])), append(d.y, float64(places.At(at)[1]))
	}
	return d, err
}

// placeByColumns takes two columns as they are, and draws one against the number of the row.
func (d *dots) placeByColumns(c Clustering) error {
	n, columns := d.source.Dims()
	block, err := d.source.Read(0, n, new(rows.Scratch))
	if err != nil {
		return err
	}
	d.axes[1] = "row"
	for j := range columns {
		if d.axes[j] = "column " + strconv.Itoa(j+1); c.Options.ColumnNames != nil {
			d.axes[j] = c.Options.ColumnNames[j]
		}
	}
	for i, row := range d.rows {
		y := float64(row + 1)
		if columns == 2 {
			y = block.At(2*i + 1)
		}
		d.x, d.y = append(d.x, block.At(i*columns)), append(d.y, y)
	}
	return nil
}

// subset returns the listed rows of a source, and keeps sparse ones sparse.
func subset(source rows.Source, listed []int) rows.Source {
	matrix, _ := rows.AsSparse(source)
	if n, _ := source.Dims(); n == len(listed) {
		return source
	} else if matrix == nil {
		return sample.Of(source, listed)
	}
	part := &sparse.CSR[float32]{Rows: len(listed), Columns: matrix.Columns, Offsets: []int64{0}}
	for _, row := range listed {
		columns, values := matrix.Row(row)
		part.Indices, part.Values = append(part.Indices, columns...), append(part.Values, values...)
		part.Offsets = append(part.Offsets, int64(len(part.Values)))
	}
	return rows.Sparse(part)
}

// labelsAt returns the labels of the dots.
func (d dots) labelsAt(labels members.Labels) ([]int32, error) {
	picked := make([]int32, len(d.rows))
	for i, row := range d.rows {
		if err := labels.Get(row, picked[i:i+1]); err != nil {
			return nil, err
		}
	}
	return picked, nil
}
