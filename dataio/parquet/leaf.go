package parquet

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/ascfast/ascfast/dataio/internal/array"
)

// leaf is a stored column, with what its values mean.
type leaf struct {
	*parquet.Column
	logical format.LogicalTypeValue
	// numbers is the type that holds the column's numbers, or zero if it has none.
	numbers array.Type
	// plain says that a page's bytes are of that type already.
	plain bool
}

// onlyLeaf returns the one stored column of a field, or nil if it has several.
func onlyLeaf(field *parquet.Column) *leaf {
	for !field.Leaf() {
		if len(field.Columns()) != 1 {
			return nil
		}
		field = field.Columns()[0]
	}
	l := &leaf{Column: field}
	if logical := field.Type().LogicalType(); logical != nil {
		l.logical = logical.Value
	}
	switch field.Type().Kind() {
	case parquet.Boolean:
		l.numbers = array.TypeOf[uint8]()
	case parquet.Int32:
		l.numbers, l.plain = array.TypeOf[int32](), true
	case parquet.Int64:
		l.numbers, l.plain = array.TypeOf[int64](), true
	case parquet.Float:
		l.numbers, l.plain = array.TypeOf[float32](), true
	case parquet.Double:
		l.numbers, l.plain = array.TypeOf[float64](), true
	}
	switch logical := l.logical.(type) {
	case nil:
	case *format.IntType:
		if !logical.IsSigned {
			l.numbers.Kind = 'u'
		}
	case *format.Float16Type:
		l.numbers, l.plain = array.Type{Kind: 'f', Size: 2}.LittleEndian(), field.Type().Length() == 2
	case *format.DecimalType:
		l.numbers, l.plain = array.TypeOf[float64](), false
	default:
		l.numbers = array.Type{}
	}
	return l
}

// number returns a value of a column of numbers.
func (l *leaf) number(value parquet.Value) float64 {
	var number [1]float64
	switch {
	case value.IsNull():
		return math.NaN()
	case l.plain || value.Kind() == parquet.Boolean:
		var room [8]byte
		array.Decode(number[:], value.AppendBytes(room[:0]), l.numbers.LittleEndian())
	default:
		number[0], _ = strconv.ParseFloat(string(l.appendText(nil, value)), 64)
	}
	return number[0]
}

func (l *leaf) appendText(dst []byte, value parquet.Value) []byte {
	if value.IsNull() {
		return dst
	}
	switch logical := l.logical.(type) {
	case *format.DecimalType:
		return fmt.Appendf(dst, "%ve%d", unscaled(value), -logical.Scale)
	case *format.UUIDType:
		id := value.ByteArray()
		return fmt.Appendf(dst, "%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
	case *format.DateType:
		return time.Unix(int64(value.Int32())*24*60*60, 0).UTC().AppendFormat(dst, time.DateOnly)
	case *format.TimestampType:
		return timeOf(value.Int64(), logical.Unit.String()).UTC().AppendFormat(dst, "2006-01-02 15:04:05.999999999")
	}
	switch kind := value.Kind(); {
	case l.plain && l.numbers.Size > 0:
		var room [8]byte
		return l.numbers.LittleEndian().AppendText(dst, value.AppendBytes(room[:0]))
	case kind == parquet.ByteArray || kind == parquet.FixedLenByteArray:
		return append(dst, value.ByteArray()...)
	}
	return append(dst, value.String()...)
}

func timeOf(ticks int64, unit string) time.Time {
	switch unit {
	case "MILLIS":
		return time.UnixMilli(ticks)
	case "MICROS":
		return time.UnixMicro(ticks)
	}
	return time.Unix(0, ticks)
}

// unscaled returns a decimal's digits, which bytes hold in two's complement.
func unscaled(value parquet.Value) *big.Int {
	switch value.Kind() {
	case parquet.Int32:
		return big.NewInt(int64(value.Int32()))
	case parquet.Int64:
		return big.NewInt(value.Int64())
	}
	data := value.ByteArray()
	digits := new(big.Int).SetBytes(data)
	if len(data) > 0 && data[0] >= 0x80 {
		digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
	}
	return digits
}
