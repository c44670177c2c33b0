package parquet

import (
	"bytes"

	"github.com/parquet-go/parquet-go"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/rows"
)

// numbers decodes the pages of one column chunk.
type numbers struct {
	*leaf
	// length is that of each row's list, or 1.
	length int
	// seen counts the values so far.
	seen int
}

type workspace struct {
	shortcut
	rows.Scratch
}

// skipping returns an emit that leaves out the first values.
func skipping(count int, emit func([]byte, array.Type) error) func([]byte, array.Type) error {
	return func(data []byte, t array.Type) error {
		skipped := min(count, len(data)/t.Size)
		count -= skipped
		return emit(data[skipped*t.Size:], t)
	}
}

func (r *reader) Numbers(group, field int, emit func([]byte, array.Type) error) error {
	if r.vectors[field] != nil {
		return r.expandVectors(group, field, emit)
	}
	n := &numbers{leaf: r.leaves[field], length: max(1, r.fields[field].Length)}
	scratch, _ := r.scratches.Get().(*workspace)
	if scratch == nil {
		scratch = new(workspace)
	}
	defer r.scratches.Put(scratch)
	done, err := scratch.read(r, group, n.leaf, emit)
	if err != nil || done > 0 && done == r.groups[group] {
		return err
	}
	emit = skipping(done, emit)
	err = r.pages(group, n.leaf, func(page parquet.Page) error {
		if !n.plain || page.Type().Kind() != n.Type().Kind() || page.NumNulls() > 0 || !n.wholeLists(page.RepetitionLevels()) {
			return n.slowly(page, emit)
		}
		n.seen += int(page.NumValues())
		values := page.Data()
		data, _ := values.Data()
		if page.Dictionary() != nil {
			entries := page.Dictionary().Page().Data()
			words, _ := entries.Data()
			data = lookUp(scratch.Bytes(len(values.Int32())*n.numbers.Size), words, values.Int32(), n.numbers.Size)
		}
		return emit(data, n.numbers)
	})
	if err == nil && n.seen%n.length != 0 {
		return n.uneven()
	}
	return err
}

func lookUp(dst, dictionary []byte, indices []int32, size int) []byte {
	switch size {
	case 2:
		gather[uint16](dst, dictionary, indices)
	case 4:
		gather[uint32](dst, dictionary, indices)
	default:
		gather[uint64](dst, dictionary, indices)
	}
	return dst
}

func gather[T store.Number](dst, dictionary []byte, indices []int32) {
	to, from := store.Values[T](dst)[:len(indices)], store.Values[T](dictionary)
	i := 0
	for ; i+4 <= len(indices); i += 4 {
		four, at := (*[4]T)(to[i:i+4:i+4]), (*[4]int32)(indices[i:i+4:i+4])
		four[0], four[1], four[2], four[3] = from[at[0]], from[at[1]], from[at[2]], from[at[3]]
	}
	for ; i < len(indices); i++ {
		to[i] = from[indices[i]]
	}
}

// wholeLists reports whether lists begin exactly where they would if all had one length.
func (n *numbers) wholeLists(levels []byte) bool {
	starts := 0
	for i := (n.length - n.seen%n.length) % n.length; i < len(levels); i += n.length {
		if starts++; levels[i] != 0 {
			return false
		}
	}
	return bytes.Count(levels, []byte{0}) == starts
}

func (n *numbers) uneven() error {
	return column.UnevenList((n.seen-1)/n.length, n.length)
}

func (n *numbers) slowly(page parquet.Page, emit func([]byte, array.Type) error) error {
	const most = 1 << 16
	var values []float64
	flush := func() error {
		defer func() { values = values[:0] }()
		return emit(store.Bytes(values), array.TypeOf[float64]())
	}
	err := eachValue(page, func(value parquet.Value) error {
		starts := value.RepetitionLevel() == 0
		if starts != (n.seen%n.length == 0) {
			return n.uneven()
		}
		count := 1
		if value.IsNull() && value.DefinitionLevel() < n.elementLevel() {
			count = n.length // The whole list is missing.
		}
		for range count {
			values = append(values, n.number(value))
		}
		if n.seen += count; len(values) >= most {
			return flush()
		}
		return nil
	})
	if err != nil {
		return err
	}
	return flush()
}

// elementLevel is the definition level from which a null is one element of a list.
func (l *leaf) elementLevel() int {
	if l.Optional() {
		return l.MaxDefinitionLevel() - 1
	}
	return l.MaxDefinitionLevel()
}
