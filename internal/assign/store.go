package assign

import (
	"slices"

	"github.com/ascfast/ascfast/internal/modelfile"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/sparse"
)

// Encode adds the table to a model file.
func (t *Table) Encode(file *modelfile.File) {
	modelfile.Put(file, "k", []int32{int32(t.K())})
	modelfile.Put(file, "scores", t.Scores.Values)
	modelfile.Put(file, "scores.clusters", t.Scores.Indices)
	modelfile.Put(file, "scores.offsets", t.Scores.Offsets)
	modelfile.Put(file, "embedding", t.Embedding.Values)
	if t.border != nil {
		t.border.encode(file)
	}
	if t.Tree != nil {
		t.Tree.encode(file)
	}
	if t.Fence != nil {
		t.Fence.encode(file)
	}
	if t.Marks {
		modelfile.Put(file, "outliers", []byte{1})
	}
}

// DecodeTable returns the table of a model file with the given number of anchors.
func DecodeTable(file *modelfile.File, anchors int) (*Table, error) {
	rowsOf := func(name string) kernel.Points {
		values := modelfile.Get[float32](file, name)
		file.Require(anchors > 0 && len(values) > 0 && len(values)%anchors == 0, name)
		return kernel.Points{Dim: len(values) / max(anchors, 1), Values: values}
	}
	embedding := rowsOf("embedding")
	var scores *sparse.CSR[float32]
	if file.Has("scores.offsets") {
		scores = &sparse.CSR[float32]{
			Rows: anchors, Columns: int(modelfile.GetOne[int32](file, "k")), Values: modelfile.Get[float32](file, "scores"),
			Indices: modelfile.Get[int32](file, "scores.clusters"), Offsets: modelfile.Get[int64](file, "scores.offsets"),
		}
		file.Require(scores.Columns > 0 && scores.Columns <= len(scores.Values) && scores.Validate() == nil && ascending(scores), "scores")
	} else {
		// Version 1 stored every score.
		scores = DenseScores(rowsOf("scores"))
	}
	if file.Err() != nil {
		return nil, file.Err()
	}
	table := NewTable(scores, embedding)
	table.SetBorder(decodeBorder(file, anchors, table.K()))
	table.Tree = decodeTree(file, anchors, table.K())
	table.Fence, table.Marks = decodeFence(file, anchors, table.K()), file.Has("outliers")
	file.Require(table.Fence != nil || !table.Marks, "outliers")
	return table, file.Err()
}

func ascending(scores *sparse.CSR[float32]) bool {
	for anchor := range scores.Rows {
		if clusters, _ := scores.Row(anchor); !slices.IsSorted(clusters) {
			return false
		}
	}
	return true
}
