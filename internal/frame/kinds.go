package frame

import (
	"github.com/ascfast/ascfast/internal/modelfile"
	"github.com/ascfast/ascfast/rows"
)

// The entries of the array "kinds".
const (
	numberKind byte = iota
	timeKind
	categoryKind
)

// EncodeKinds adds the kinds of the columns, if there are any, to a model file.
func EncodeKinds(file *modelfile.File, kinds []rows.Kind) {
	if kinds == nil {
		return
	}
	codes, counts := make([]byte, len(kinds)), make([]int32, len(kinds))
	var levels []string
	for j, kind := range kinds {
		switch {
		case kind.Levels != nil:
			codes[j], counts[j], levels = categoryKind, int32(len(kind.Levels)), append(levels, kind.Levels...)
		case kind.Time:
			codes[j] = timeKind
		}
	}
	modelfile.Put(file, "kinds", codes)
	modelfile.PutStrings(file, "levels", levels)
	modelfile.Put(file, "levels.counts", counts)
}

// DecodeKinds returns what EncodeKinds added. Faults are left in the file.
func DecodeKinds(file *modelfile.File, columns int) []rows.Kind {
	if !file.Has("kinds") {
		return nil
	}
	codes, counts := modelfile.Get[byte](file, "kinds"), modelfile.Get[int32](file, "levels.counts")
	levels := modelfile.GetStrings(file, "levels")
	if !file.Require(len(codes) == columns && len(counts) == columns, "kinds") {
		return nil
	}
	kinds := make([]rows.Kind, columns)
	for j, count := range counts {
		if !file.Require(codes[j] <= categoryKind && count >= 0 && int(count) <= len(levels), "levels") {
			return nil
		}
		if kinds[j].Time = codes[j] == timeKind; codes[j] == categoryKind {
			kinds[j].Levels, levels = append([]string{}, levels[:count]...), levels[count:]
		}
	}
	return kinds
}
