package shard

import (
	"fmt"

	"github.com/ascfast/ascfast/internal/method"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// part is some sampled rows, with their places in the data set.
type part struct {
	positions []int
	// values holds whole rows or, under a sparse plan, the float32 entries that offsets and indices place.
	values  rows.Block
	offsets []int64
	indices []int32
}

func newPart() *part { return &part{offsets: []int64{0}} }

// add copies a row of data, in the form that the plan asks for whichever it has.
func (p *part) add(plan Plan, position int, data rows.Source, row int, scratch *rows.Scratch) error {
	if matrix, weights := rows.AsSparse(data); plan.Sparse && matrix != nil && weights == nil {
		indices, values := matrix.Row(row)
		p.addSparse(position, indices, values)
		return nil
	}
	block, err := data.Read(row, 1, scratch)
	if err != nil {
		return err
	}
	if block.Weights != nil {
		return &method.Refusal{Option: "weight-column", Problem: "does not apply to shards"}
	}
	for j := range block.Len() {
		x := block.At(j)
		if plan.Sparse {
			x = float64(float32(x))
		}
		if x*0 != 0 {
			return &rows.Error{Row: position, Column: j, Err: fmt.Errorf("%v is %w", x, rows.ErrNotFinite)}
		}
		if plan.Sparse && x != 0 {
			p.indices, p.values.Float32 = append(p.indices, int32(j)), append(p.values.Float32, float32(x))
		}
	}
	if plan.Sparse {
		p.addSparse(position, nil, nil)
	} else {
		p.addDense(position, block)
	}
	return nil
}

// addSparse appends entries, and ends the row.
func (p *part) addSparse(position int, indices []int32, values []float32) {
	p.indices, p.values.Float32 = append(p.indices, indices...), append(p.values.Float32, values...)
	p.positions, p.offsets = append(p.positions, position), append(p.offsets, int64(len(p.indices)))
}

// addDense keeps float32 for as long as all rows are, and no remainders until a row has some.
func (p *part) addDense(position int, row rows.Block) {
	p.positions = append(p.positions, position)
	if p.values.Float64 == nil && row.Float64 == nil {
		p.values.Float32 = append(p.values.Float32, row.Float32...)
		return
	}
	wide, remainders := p.values.Float64, p.values.Remainders
	for _, narrow := range [][]float32{p.values.Float32, row.Float32} {
		for _, x := range narrow {
			wide = append(wide, float64(x))
		}
	}
	if wide = append(wide, row.Float64...); remainders != nil || row.Remainders != nil {
		zeros := len(wide) - len(remainders) - len(row.Remainders)
		remainders = append(append(remainders, make([]float64, zeros)...), row.Remainders...)
	}
	p.values = rows.Block{Float64: wide, Remainders: remainders}
}

func (p *part) copyRow(plan Plan, from *part, row int) {
	if plan.Sparse {
		lo, hi := from.offsets[row], from.offsets[row+1]
		p.addSparse(from.positions[row], from.indices[lo:hi], from.values.Float32[lo:hi])
	} else {
		p.addDense(from.positions[row], from.values.Slice(row, row+1, plan.Whole.Columns))
	}
}

func (p *part) source(plan Plan) rows.Source {
	if plan.Sparse {
		return rows.Sparse(p.matrix(plan))
	}
	return rows.FromBlock(p.values, plan.Whole.Columns)
}

func (p *part) matrix(plan Plan) *sparse.CSR[float32] {
	return &sparse.CSR[float32]{Rows: len(p.positions), Columns: plan.Whole.Columns, Offsets: p.offsets, Indices: p.indices, Values: p.values.Float32}
}

func (p *part) valid(plan Plan) bool {
	if plan.Sparse {
		return p.matrix(plan).Validate() == nil
	}
	return len(p.positions)*plan.Whole.Columns == p.values.Len() && (p.values.Remainders == nil || len(p.values.Remainders) == len(p.values.Float64))
}
