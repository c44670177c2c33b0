package assign

import (
	"github.com/ascfast/ascfast/internal/modelfile"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// Mapper is one way to write rows as mixes of anchors.
type Mapper interface {
	// Kind names the mapper in a model file.
	Kind() string
	Columns() int
	Anchors() int
	// BlockRows is the number of rows that a worker is best given at once.
	BlockRows() int
	NewWorker(level kernel.SIMD, table *Table) Worker
	Encode(file *modelfile.File)
}

// Worker maps rows on one goroutine, and reuses its memory from call to call.
type Worker interface {
	// Map returns the rows of P for count rows from first on, and each row's distance from its anchors.
	Map(data rows.Source, first, count int) (p *sparse.CSR[float32], distance []float32, err error)
}

// Overruler is a Worker with a rule that comes before [Table.Label].
type Overruler interface {
	// Overrule returns the label of a row that was mapped last, or [Disputed] to leave it to its anchors.
	Overrule(i int, anchors []int32) int32
}

// Labeler is a Worker that can label rows without working out all of P.
type Labeler interface {
	// Label fills labels, for the rows from first on, with exactly what a [Reader] makes of their rows of P.
	Label(labels []int32, data rows.Source, first int) error
}
