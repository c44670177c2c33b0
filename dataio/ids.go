package dataio

import (
	"fmt"
	"math"
	"sort"
	"strconv"

	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/dataio/internal/text"
)

// idList is the ids of all rows, in stored pieces.
type idList struct {
	pieces []idPiece
	rows   int
	// words says that some id is not a whole number.
	words bool
}

// idPiece is the ends of its ids and then their bytes, or without data the numbers that count up from start.
type idPiece struct {
	first, count int
	data         *store.Region
	start        int
}

func (l *idList) add(s *store.Store, ids *column.Texts) error {
	ends := store.Bytes(ids.Ends)
	data, err := s.Reserve(int64(len(ends) + len(ids.Bytes)))
	if err == nil {
		err = data.Put(ends, 0)
	}
	if err == nil {
		err = data.Put(ids.Bytes, int64(len(ends)))
	}
	for i := 0; i < ids.Len() && !l.words; i++ {
		_, whole := text.ParseWhole(ids.At(i))
		l.words = !whole
	}
	l.pieces = append(l.pieces, idPiece{first: l.rows, count: ids.Len(), data: &data})
	l.rows += ids.Len()
	return err
}

// addCounting appends the ids start, start+1 and so on.
func (l *idList) addCounting(start, count int) {
	l.pieces = append(l.pieces, idPiece{first: l.rows, count: count, start: start})
	l.rows += count
}

// read sets dst to the ids of the rows [first, first+count).
func (l *idList) read(dst *column.Texts, first, count int) error {
	dst.Reset()
	for count > 0 {
		piece := l.pieces[sort.Search(len(l.pieces), func(i int) bool { return l.pieces[i].first > first })-1]
		lo := first - piece.first
		n := min(count, piece.count-lo)
		if err := piece.appendTo(dst, lo, n); err != nil {
			return err
		}
		first, count = first+n, count-n
	}
	return nil
}

// all returns every id, or nil if there are none.
func (l *idList) all() (names []string, err error) {
	var ids column.Texts
	for first := 0; first < l.rows; first += blockValues {
		if err := l.read(&ids, first, min(blockValues, l.rows-first)); err != nil {
			return nil, err
		}
		for i := range ids.Len() {
			names = append(names, string(ids.At(i)))
		}
	}
	return names, nil
}

func (p idPiece) appendTo(dst *column.Texts, lo, n int) error {
	if p.data == nil {
		var room [20]byte
		for i := range n {
			dst.Add(strconv.AppendInt(room[:0], int64(p.start+lo+i), 10))
		}
		return nil
	}
	// One end more says where the first id begins.
	ends := make([]uint32, n+1)
	if err := p.data.Copy(store.Bytes(ends[max(0, 1-lo):]), 4*int64(max(0, lo-1))); err != nil {
		return err
	}
	old := len(dst.Bytes)
	for _, end := range ends[1:] {
		dst.Ends = append(dst.Ends, uint32(old)+end-ends[0])
	}
	dst.Bytes = append(dst.Bytes, make([]byte, ends[n]-ends[0])...)
	return p.data.Copy(dst.Bytes[old:], 4*int64(p.count)+int64(ends[0]))
}

// addClasses numbers the true classes of some rows, and stores them.
func (l *loader) addClasses(cells *column.Texts) error {
	if l.classCodes == nil {
		l.classCodes, l.ClassNames = map[string]int32{}, []string{}
	}
	l.codes = l.codes[:0]
	for i := range cells.Len() {
		cell := cells.At(i)
		if len(cell) == 1 && l.shortCodes[cell[0]] > 0 {
			l.codes = append(l.codes, l.shortCodes[cell[0]]-1)
			continue
		}
		code, known := l.classCodes[string(cell)]
		if !known {
			if len(l.classCodes) >= MaxClasses {
				return fmt.Errorf("the label column has more than the limit of %d classes; if it names the rows, give it as --id-column", MaxClasses)
			}
			code = l.newClass(cell)
		}
		if len(cell) == 1 {
			l.shortCodes[cell[0]] = code + 1
		}
		l.codes = append(l.codes, code)
	}
	return keep(l, &l.classes, l.codes, 1)
}

// newClass records a spelling of a class. 1 and 1.0 are the same class.
func (l *loader) newClass(cell []byte) int32 {
	name := string(cell)
	if value, ok := text.ParseNumber(cell, 0); ok && value == math.Trunc(value) && math.Abs(value) < 1<<53 && cell[0] != '0' || ok && value == 0 {
		name = strconv.FormatInt(int64(value), 10)
	}
	code, known := l.classCodes[name]
	if name == "" || name == "NA" || name == "NaN" || name == "nan" {
		code = -1
	} else if !known {
		code, l.ClassNames = int32(len(l.ClassNames)), append(l.ClassNames, name)
	}
	l.classCodes[name], l.classCodes[string(cell)] = code, code
	return code
}

// setIDs replaces the ids.
func (l *loader) setIDs(names []string) error {
	var ids column.Texts
	l.ids = idList{}
	for i, name := range names {
		if ids.Add([]byte(name)); ids.Len() == blockValues || i == len(names)-1 {
			if err := l.ids.add(l.store, &ids); err != nil {
				return err
			}
			ids.Reset()
		}
	}
	return nil
}
