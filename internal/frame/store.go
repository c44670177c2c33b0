package frame

import (
	"slices"

	"github.com/ascfast/ascfast/internal/modelfile"
	"github.com/ascfast/ascfast/kernel"
)

// Encode adds the frame to a model file.
func (f *Frame) Encode(file *modelfile.File) {
	if !f.plain {
		f.recoding.encode(file)
	}
	modelfile.Put(file, "centre", f.centre[:f.width])
	modelfile.Put(file, "gain", f.gain[:f.width])
	modelfile.Put(file, "shift", f.shift)
	modelfile.Put(file, "basis", f.basis)
	modelfile.Put(file, "dim", []int32{int32(f.dim)})
	modelfile.Put(file, "unit", []float64{f.Unit})
}

// Decode returns the frame of a model file.
func Decode(file *modelfile.File) (*Frame, error) {
	centre, gain := modelfile.Get[float64](file, "centre"), modelfile.Get[float64](file, "gain")
	shift, basis := modelfile.Get[float32](file, "shift"), modelfile.Get[float32](file, "basis")
	f := &Frame{recoding: decodeRecoding(file, len(centre)), dim: len(centre), Unit: modelfile.GetOne[float64](file, "unit")}
	if !file.Require(f.width > 0 && len(centre) == f.width && len(gain) == f.width, "gain") ||
		!file.Require(len(shift) == 0 || len(shift) == f.width, "shift") ||
		!file.Require(len(basis)%(f.width*kernel.Lanes) == 0, "basis") {
		return nil, file.Err()
	}
	if len(shift) > 0 {
		f.shift = shift
	}
	if len(basis) > 0 {
		f.basis, f.dim = basis, len(basis)/f.width
	}
	if file.Has("dim") {
		dim := int(modelfile.GetOne[int32](file, "dim"))
		if !file.Require(dim == f.dim || f.basis != nil && dim > 0 && dim < f.dim, "dim") {
			return nil, file.Err()
		}
		f.dim = dim
	}
	f.setAffine(centre, gain)
	return f, nil
}

func (r recoding) encode(file *modelfile.File) {
	var columns, levels [][]int32
	var numbers [][]float64
	for _, f := range r.fields {
		columns, levels = append(columns, []int32{int32(f.column), int32(f.longitude)}), append(levels, f.levels)
		numbers = append(numbers, slices.Concat([]float64{f.origin}, f.fold.knots, f.fold.images))
	}
	modelfile.Put(file, "fields", slices.Concat(columns...))
	modelfile.PutLists(file, "indicators", levels)
	modelfile.PutLists(file, "folds", numbers)
}

// decodeRecoding returns what encode added, or else the plain recoding of the given width. Faults are left in the file.
func decodeRecoding(file *modelfile.File, width int) recoding {
	if !file.Has("fields") {
		return newRecoding(numberFields(width), width)
	}
	pairs, levels, numbers := modelfile.Get[int32](file, "fields"), modelfile.GetLists[int32](file, "indicators"), modelfile.GetLists[float64](file, "folds")
	if !file.Require(len(pairs) == 2*len(levels) && len(numbers) == len(levels), "fields") {
		return recoding{}
	}
	fields, used := make([]field, len(levels)), []int32(nil)
	for i, list := range numbers {
		f := field{column: int(pairs[2*i]), longitude: int(pairs[2*i+1]), levels: levels[i]}
		if !file.Require(len(list)%4 == 1 && !(f.isPlace() && f.isCategory()), "fields") {
			return recoding{}
		}
		if f.origin, list = list[0], list[1:]; len(list) > 0 {
			f.fold = fold{list[:len(list)/2], list[len(list)/2:]}
		}
		if fields[i], used = f, append(used, pairs[2*i]); f.isPlace() {
			used = append(used, pairs[2*i+1])
		}
	}
	slices.Sort(used)
	file.Require(slices.Equal(used, kernel.Sequence(len(used))), "fields")
	return newRecoding(fields, len(used))
}
