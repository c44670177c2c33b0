package parquet

import (
	"errors"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/rows"
)

// vector is the stored columns of one of Spark's vectors. A dense row has only values.
type vector struct{ kind, size, indices, values *leaf }

// vectorRow is a row as it is stored. A missing one has the length 0.
type vectorRow struct {
	length int
	sparse bool
	places []int32
	values []float64
}

func vectorOf(field *parquet.Column) *vector {
	var leaves [4]*leaf
	if len(field.Columns()) != len(leaves) {
		return nil
	}
	for i, name := range [...]string{"type", "size", "indices", "values"} {
		if part := field.Column(name); part != nil {
			leaves[i] = onlyLeaf(part)
		}
		if leaves[i] == nil || !leaves[i].plain || leaves[i].MaxRepetitionLevel() != i/2 {
			return nil
		}
	}
	return &vector{leaves[0], leaves[1], leaves[2], leaves[3]}
}

// eachList hands the values of each row in a group to use. A null is no value.
func (r *reader) eachList(group int, stored *leaf, use func([]float64) error) error {
	var list []float64
	started := false
	err := r.pages(group, stored, func(page parquet.Page) error {
		return eachValue(page, func(value parquet.Value) (err error) {
			if started && value.RepetitionLevel() == 0 {
				err, list = use(list), list[:0]
			}
			if started = true; value.Kind() == parquet.Double {
				list = append(list, value.Double())
			} else if !value.IsNull() {
				list = append(list, stored.number(value))
			}
			return err
		})
	})
	if err != nil || !started {
		return err
	}
	return use(list)
}

// eachVector hands the rows of a group to use, with their numbers.
func (r *reader) eachVector(group int, v *vector, use func(int, vectorRow) error) error {
	var all []vectorRow
	err := r.eachList(group, v.size, func(size []float64) error {
		if all = append(all, vectorRow{sparse: len(size) > 0}); len(size) > 0 {
			all[len(all)-1].length = int(size[0])
		}
		return nil
	})
	errAgree, at := damaged(errors.New("the parts of a vector do not agree")), 0
	if err == nil {
		err = r.eachList(group, v.indices, func(places []float64) error {
			if at++; at > len(all) || len(places) > 0 && (slices.Min(places) < 0 || slices.Max(places) >= float64(all[at-1].length)) {
				return errAgree
			}
			for _, place := range places {
				all[at-1].places = append(all[at-1].places, int32(place))
			}
			return nil
		})
	}
	if at = 0; err != nil {
		return err
	}
	return r.eachList(group, v.values, func(values []float64) error {
		if at++; at > len(all) || all[at-1].sparse && len(values) != len(all[at-1].places) {
			return errAgree
		}
		row := all[at-1]
		if row.values = values; !row.sparse {
			row.length = len(values)
		}
		return use(at-1, row)
	})
}

// firstVector describes the first row that is not missing.
func (r *reader) firstVector(v *vector) (length int, sparse bool, err error) {
	for group := 0; group < len(r.groups) && err == nil; group++ {
		err = r.eachVector(group, v, func(_ int, row vectorRow) error {
			if length, sparse = row.length, row.sparse; length > 0 {
				return errEnough
			}
			return nil
		})
	}
	if err == errEnough {
		err = nil
	}
	return max(1, length), sparse, err
}

func (r *reader) expandVectors(group, field int, emit func([]byte, array.Type) error) error {
	dense := make([]float64, r.fields[field].Length)
	return r.eachVector(group, r.vectors[field], func(at int, row vectorRow) error {
		switch clear(dense); {
		case row.length == 0:
			for i := range dense {
				dense[i] = math.NaN()
			}
		case row.length != len(dense):
			return column.UnevenList(at, len(dense))
		case row.sparse:
			for i, place := range row.places {
				dense[place] = row.values[i]
			}
		default:
			copy(dense, row.values)
		}
		return emit(store.Bytes(dense), array.TypeOf[float64]())
	})
}

func (r *reader) Vectors(group, field int, emit func(places []int32, values []float64) error) error {
	if r.vectors[field] == nil {
		return errors.New("the first file has sparse vectors here, and this one has not; give files of one kind")
	}
	return r.eachVector(group, r.vectors[field], func(at int, row vectorRow) error {
		switch length := r.fields[field].Length; {
		case row.length == 0:
			return &rows.Error{Row: at, Column: -1, Err: errors.New("the vector is missing; remove the row")}
		case row.length != length:
			return column.UnevenList(at, length)
		}
		for i := 0; !row.sparse && i < row.length; i++ {
			row.places = append(row.places, int32(i))
		}
		return emit(row.places, row.values)
	})
}
