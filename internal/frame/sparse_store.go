package frame

import "github.com/ascfast/ascfast/internal/modelfile"

// The bits of the array "flags".
const (
	tfidfFlag = 1 << iota
	cosineFlag
)

// Encode adds the frame to a model file.
func (f *Sparse) Encode(file *modelfile.File) {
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
	modelfile.Put(file, "unit", []float64{f.Unit})
}

// DecodeSparse returns the sparse frame of a model file. Faults are left in the file.
func DecodeSparse(file *modelfile.File) *Sparse {
	flags := modelfile.GetOne[int32](file, "flags")
	f := &Sparse{
		columns: int(modelfile.GetOne[int32](file, "columns")), tfidf: flags&tfidfFlag != 0, cosine: flags&cosineFlag != 0,
		known: modelfile.Get[int32](file, "known"), centres: modelfile.Get[float64](file, "centre"), gains: modelfile.Get[float64](file, "gain"),
		unknownGain: modelfile.GetOne[float64](file, "unknown-gain"), Unit: modelfile.GetOne[float64](file, "unit"),
	}
	file.Require(f.columns > 0, "columns")
	file.Require(len(f.gains) == len(f.known) && len(f.centres) <= len(f.known), "gain")
	f.indexSlots()
	return f
}
