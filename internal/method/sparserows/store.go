package sparserows

import (
	"context"
	"math"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/modelfile"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// The bits of the array "flags".
const (
	tfidfFlag = 1 << iota
	cosineFlag
)

// Encode adds the mapper to a model file.
func (m *Mapper) Encode(file *modelfile.File) {
	f := m.frame
	var flags int32
	if f.tfidf {
		flags |= tfidfFlag
	}
	if f.cosine {
		flags |= cosineFlag
	}
	modelfile.Put(file, "columns", []int32{int32(f.columns)})
	modelfile.Put(file, "flags", []int32{flags})
	modelfile.Put(file, "known", f.known)
	modelfile.Put(file, "centre", f.centres)
	modelfile.Put(file, "gain", f.gains)
	modelfile.Put(file, "unknown-gain", []float64{f.unknownGain})
	modelfile.Put(file, "unit", []float64{f.unit})
	modelfile.Put(file, "anchors.offsets", m.anchors.Offsets)
	modelfile.Put(file, "anchors.slots", m.anchors.Indices)
	modelfile.Put(file, "anchors", m.anchors.Values)
	modelfile.Put(file, "neighbors", []int32{int32(m.count)})
}

// Decode returns the mapper of a model file.
func Decode(file *modelfile.File) (assign.Mapper, error) {
	flags := modelfile.GetOne[int32](file, "flags")
	f := &Frame{
		columns: int(modelfile.GetOne[int32](file, "columns")), tfidf: flags&tfidfFlag != 0, cosine: flags&cosineFlag != 0,
		known: modelfile.Get[int32](file, "known"), centres: modelfile.Get[float64](file, "centre"), gains: modelfile.Get[float64](file, "gain"),
		unknownGain: modelfile.GetOne[float64](file, "unknown-gain"), unit: modelfile.GetOne[float64](file, "unit"),
	}
	anchors := &sparse.CSR[float32]{
		Columns: len(f.known), Offsets: modelfile.Get[int64](file, "anchors.offsets"),
		Indices: modelfile.Get[int32](file, "anchors.slots"), Values: modelfile.Get[float32](file, "anchors"),
	}
	anchors.Rows = len(anchors.Offsets) - 1
	count := int(modelfile.GetOne[int32](file, "neighbors"))
	file.Require(f.columns > 0, "columns")
	file.Require(len(f.gains) == len(f.known) && len(f.centres) <= len(f.known), "gain")
	file.Require(anchors.Validate() == nil, "anchors")
	if !file.Require(count > 0 && count <= min(anchors.Rows, math.MaxInt16), "neighbors") {
		return nil, file.Err()
	}
	f.indexSlots()
	return NewMapper(parallel.New(context.Background(), 1), f, anchors, count)
}
