package ascfast

import (
	"fmt"

	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// samplePart is some sampled rows, with their places in the data set.
type samplePart struct {
	positions []int
	// values holds whole rows or, under a sparse plan, the float32 entries that offsets and indices place.
	values  rows.Block
	offsets []int64
	indices []int32
}

func newSamplePart() *samplePart { return &samplePart{offsets: []int64{0}} }

// add copies a row of data, in the form that the plan asks for whichever it has.
func (p *samplePart) add(plan samplePlan, position int, data rows.Source, row int, scratch *rows.Scratch) error {
	if matrix, weights := rows.AsSparse(data); plan.sparse && matrix != nil && weights == nil {
		indices, values := matrix.Row(row)
		p.addSparse(position, indices, values)
		return nil
	}
	block, err := data.Read(row, 1, scratch)
	if err != nil {
		return err
	}
	if block.Weights != nil {
		return &OptionError{"weight-column", "does not apply to shards"}
	}
	for j := range block.Len() {
		x := block.At(j)
		if plan.sparse {
			x = float64(float32(x))
		}
		if x*0 != 0 {
			return &DataError{Row: position, Column: j, Err: fmt.Errorf("%v is %w", x, ErrNotFinite)}
		}
		if plan.sparse && x != 0 {
			p.indices, p.values.Float32 = append(p.indices, int32(j)), append(p.values.Float32, float32(x))
		}
	}
	if plan.sparse {
		p.addSparse(position, nil, nil)
	} else {
		p.addDense(position, block)
	}
	return nil
}

// addSparse appends entries, and ends the row.
func (p *samplePart) addSparse(position int, indices []int32, values []float32) {
	p.indices, p.values.Float32 = append(p.indices, indices...), append(p.values.Float32, values...)
	p.positions, p.offsets = append(p.positions, position), append(p.offsets, int64(len(p.indices)))
}

// addDense keeps float32 for as long as all rows are.
func (p *samplePart) addDense(position int, row rows.Block) {
	p.positions = append(p.positions, position)
	if p.values.Float64 == nil && row.Float64 == nil {
		p.values.Float32 = append(p.values.Float32, row.Float32...)
		return
	}
	wide := p.values.Float64
	for _, narrow := range [][]float32{p.values.Float32, row.Float32} {
		for _, x := range narrow {
			wide = append(wide, float64(x))
		}
	}
	p.values = rows.Block{Float64: append(wide, row.Float64...)}
}

func (p *samplePart) copyRow(plan samplePlan, from *samplePart, row int) {
	if plan.sparse {
		lo, hi := from.offsets[row], from.offsets[row+1]
		p.addSparse(from.positions[row], from.indices[lo:hi], from.values.Float32[lo:hi])
	} else {
		p.addDense(from.positions[row], from.values.Slice(row, row+1, plan.whole.Columns))
	}
}

func (p *samplePart) source(plan samplePlan) rows.Source {
	if plan.sparse {
		return rows.Sparse(p.matrix(plan))
	}
	return rows.FromBlock(p.values, plan.whole.Columns)
}

func (p *samplePart) matrix(plan samplePlan) *sparse.CSR[float32] {
	return &sparse.CSR[float32]{Rows: len(p.positions), Columns: plan.whole.Columns, Offsets: p.offsets, Indices: p.indices, Values: p.values.Float32}
}

func (p *samplePart) valid(plan samplePlan) bool {
	if plan.sparse {
		return p.matrix(plan).Validate() == nil
	}
	return len(p.positions)*plan.whole.Columns == p.values.Len()
}
