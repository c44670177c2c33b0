package sparserows

import (
	"context"
	"math"
	"slices"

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
	if m.shortcut != nil {
		modelfile.Put(file, "centres.labels", m.shortcut.labels)
		modelfile.Put(file, "centres.margins", m.shortcut.margins)
	}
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
	pool := parallel.New(context.Background(), 1)
	m, err := NewMapper(pool, f, anchors, count)
	if err != nil || !file.Has("centres.labels") {
		return m, err
	}
	labels, margins := modelfile.Get[int32](file, "centres.labels"), modelfile.Get[float32](file, "centres.margins")
	file.Require(len(margins) == int(modelfile.GetOne[int32](file, "k")), "centres.margins")
	if !file.Require(len(labels) == anchors.Rows && slices.Min(labels) >= 0 && int(slices.Max(labels)) < len(margins), "centres.labels") {
		return nil, file.Err()
	}
	return m, m.setShortcut(pool, labels, margins)
}
