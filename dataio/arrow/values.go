package arrow

import (
	"math"
	"strconv"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	arrays "github.com/apache/arrow-go/v18/arrow/array"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/dataio/internal/store"
)

// piece is the number of values that are emitted at a time.
const piece = 1 << 15

// plainType returns the type of numbers that are stored as they are, or zero.
func plainType(t arrow.DataType) array.Type {
	var kind byte
	switch id := t.ID(); {
	case arrow.IsFloating(id) || id == arrow.FLOAT16:
		kind = 'f'
	case arrow.IsUnsignedInteger(id):
		kind = 'u'
	case arrow.IsSignedInteger(id) || id == arrow.DURATION:
		kind = 'i'
	default:
		return array.Type{}
	}
	return array.Type{Kind: kind, Size: t.(arrow.FixedWidthDataType).BitWidth() / 8}
}

func isTime(id arrow.Type) bool {
	return id == arrow.DATE32 || id == arrow.DATE64 || id == arrow.TIMESTAMP || id == arrow.TIME32 || id == arrow.TIME64
}

func (r *reader) describe(j int, stored arrow.Field) column.Field {
	id := stored.Type.ID()
	field := column.Field{Name: stored.Name, Type: plainType(stored.Type), Time: isTime(id), Bool: id == arrow.BOOL, Category: id == arrow.DICTIONARY}
	if list, ok := stored.Type.(arrow.ListLikeType); ok && plainType(list.Elem()).Size > 0 {
		field.Type, field.Length = plainType(list.Elem()), r.firstLength(j)
	} else if field.Bool {
		field.Type = array.TypeOf[uint8]()
	} else if field.Time || arrow.IsDecimal(id) {
		field.Type = array.TypeOf[float64]()
	}
	return field
}

// firstLength returns the length of the first list that has a value.
func (r *reader) firstLength(j int) int {
	for _, batch := range r.batches {
		lists := batch.Column(j).(arrays.ListLike)
		for i := range lists.Len() {
			if start, end := lists.ValueOffsets(i); lists.IsValid(i) && end > start {
				return int(end - start)
			}
		}
	}
	return 1
}

// bytesOf returns the memory of some plain numbers.
func bytesOf(a arrow.Array, t array.Type, start, end int) []byte {
	offset := a.Data().Offset()
	return a.Data().Buffers()[1].Bytes()[(offset+start)*t.Size : (offset+end)*t.Size]
}

func (r *reader) Numbers(group, field int, emit func([]byte, array.Type) error) (err error) {
	defer survive(&err)
	a, length := r.batches[group].Column(field), r.fields[field].Length
	if length == 0 {
		return emitNumbers(a, 0, a.Len(), emit)
	}
	lists, missing := a.(arrays.ListLike), []float64{math.NaN()}
	for i := 0; i < lists.Len() && err == nil; i++ {
		switch start, end := lists.ValueOffsets(i); {
		case lists.IsNull(i) || start == end:
			for n := 0; n < length && err == nil; n++ {
				err = emit(store.Bytes(missing), array.TypeOf[float64]())
			}
		case int(end-start) != length:
			return column.UnevenList(i, length)
		default:
			err = emitNumbers(lists.ListValues(), int(start), int(end), emit)
		}
	}
	return err
}

func emitNumbers(a arrow.Array, start, end int, emit func([]byte, array.Type) error) (err error) {
	t := plainType(a.DataType())
	for ; start < end && err == nil; start += piece {
		stop := min(end, start+piece)
		if t.Size > 0 && a.NullN() == 0 {
			err = emit(bytesOf(a, t, start, stop), t)
			continue
		}
		values := make([]float64, stop-start)
		if t.Size > 0 {
			array.Decode(values, bytesOf(a, t, start, stop), t)
		}
		for i := range values {
			if a.IsNull(start + i) {
				values[i] = math.NaN()
			} else if t.Size == 0 {
				values[i] = number(a, start+i)
			}
		}
		err = emit(store.Bytes(values), array.TypeOf[float64]())
	}
	return err
}

// number returns a flag, a time or a decimal as a number.
func number(a arrow.Array, i int) float64 {
	if flags, ok := a.(*arrays.Boolean); ok {
		if flags.Value(i) {
			return 1
		}
		return 0
	}
	if isTime(a.DataType().ID()) {
		return column.Seconds(timeAt(a, i))
	}
	value, _ := strconv.ParseFloat(a.ValueStr(i), 64)
	return value
}

func timeAt(a arrow.Array, i int) time.Time {
	switch a := a.(type) {
	case *arrays.Date32:
		return a.Value(i).ToTime()
	case *arrays.Date64:
		return a.Value(i).ToTime()
	case *arrays.Time32:
		return a.Value(i).ToTime(a.DataType().(*arrow.Time32Type).Unit)
	case *arrays.Time64:
		return a.Value(i).ToTime(a.DataType().(*arrow.Time64Type).Unit)
	}
	return a.(*arrays.Timestamp).Value(i).ToTime(a.DataType().(*arrow.TimestampType).Unit)
}

func (r *reader) Texts(group, field int, emit func(*column.Texts) error) (err error) {
	defer survive(&err)
	a := r.batches[group].Column(field)
	if arrow.IsNested(a.DataType().ID()) {
		return column.ErrNested
	}
	var texts column.Texts
	for i := 0; i < a.Len() && err == nil; i++ {
		texts.Bytes = appendText(texts.Bytes, a, i)
		if texts.Ends = append(texts.Ends, uint32(len(texts.Bytes))); texts.Len() == piece || i == a.Len()-1 {
			err = emit(&texts)
			texts.Reset()
		}
	}
	return err
}

func appendText(dst []byte, a arrow.Array, i int) []byte {
	switch id, t := a.DataType().ID(), plainType(a.DataType()); {
	case id == arrow.NULL || a.IsNull(i):
		return dst
	case t.Size > 0:
		return t.AppendText(dst, bytesOf(a, t, i, i+1))
	case id == arrow.DICTIONARY:
		coded := a.(*arrays.Dictionary)
		return appendText(dst, coded.Dictionary(), coded.GetValueIndex(i))
	case id == arrow.DATE32 || id == arrow.DATE64:
		return timeAt(a, i).AppendFormat(dst, time.DateOnly)
	case isTime(id):
		return timeAt(a, i).UTC().AppendFormat(dst, column.TimeLayout)
	}
	return append(dst, a.ValueStr(i)...)
}
