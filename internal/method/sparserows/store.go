package sparserows

import (
	"context"
	"math"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/modelfile"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// Encode adds the mapper to a model file.
func (m *Mapper) Encode(file *modelfile.File) {
	m.frame.Encode(file)
	modelfile.Put(file, "anchors.offsets", m.anchors.Offsets)
	modelfile.Put(file, "anchors.slots", m.anchors.Indices)
	modelfile.Put(file, "anchors", m.anchors.Values)
	modelfile.Put(file, "neighbors", []int32{int32(m.count)})
}

// Decode returns the mapper of a model file.
func Decode(file *modelfile.File) (assign.Mapper, error) {
	f := frame.DecodeSparse(file)
	anchors := &sparse.CSR[float32]{
		Columns: f.Slots(), Offsets: modelfile.Get[int64](file, "anchors.offsets"),
		Indices: modelfile.Get[int32](file, "anchors.slots"), Values: modelfile.Get[float32](file, "anchors"),
	}
	anchors.Rows = len(anchors.Offsets) - 1
	count := int(modelfile.GetOne[int32](file, "neighbors"))
	file.Require(anchors.Validate() == nil, "anchors")
	if !file.Require(count > 0 && count <= min(anchors.Rows, math.MaxInt16), "neighbors") {
		return nil, file.Err()
	}
	return NewMapper(parallel.New(context.Background(), 1), f, anchors, count)
}
