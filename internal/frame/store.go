package frame

import (
	"github.com/ascfast/ascfast/internal/modelfile"
	"github.com/ascfast/ascfast/kernel"
)

// Encode adds the frame to a model file.
func (f *Frame) Encode(file *modelfile.File) {
	modelfile.Put(file, "centre", f.centre[:f.columns])
	modelfile.Put(file, "gain", f.gain[:f.columns])
	modelfile.Put(file, "shift", f.shift)
	modelfile.Put(file, "basis", f.basis)
	modelfile.Put(file, "unit", []float64{f.Unit})
}

// Decode returns the frame of a model file.
func Decode(file *modelfile.File) (*Frame, error) {
	centre, gain := modelfile.Get[float64](file, "centre"), modelfile.Get[float64](file, "gain")
	shift, basis := modelfile.Get[float32](file, "shift"), modelfile.Get[float32](file, "basis")
	f := &Frame{columns: len(centre), Unit: modelfile.GetOne[float64](file, "unit")}
	if !file.Require(f.columns > 0 && len(gain) == f.columns, "gain") ||
		!file.Require(len(shift) == 0 || len(shift) == f.columns, "shift") ||
		!file.Require(len(basis)%(f.columns*kernel.Lanes) == 0, "basis") {
		return nil, file.Err()
	}
	if len(shift) > 0 {
		f.shift = shift
	}
	if len(basis) > 0 {
		f.basis = basis
	}
	f.setAffine(centre, gain)
	return f, nil
}
