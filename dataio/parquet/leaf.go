package parquet

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/dataio/internal/column"
)

// leaf is a stored column, with what its values mean.
type leaf struct {
	*parquet.Column
	logical format.LogicalTypeValue
	// numbers is the type that holds the column's numbers, or zero if it has none.
	numbers array.Type
	// plain says that a page's bytes are of that type already.
	plain  bool
	isTime bool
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
	case parquet.Int96:
		l.numbers, l.isTime = array.TypeOf[float64](), true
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
	case *format.DateType, *format.TimestampType, *format.TimeType:
		l.numbers, l.plain, l.isTime = array.TypeOf[float64](), false, true
	default:
		l.numbers, l.plain = array.Type{}, false
	}
	return l
}

// number returns a value of a column of numbers.
func (l *leaf) number(value parquet.Value) float64 {
	var number [1]float64
	switch {
	case value.IsNull():
		return math.NaN()
	case l.isTime:
		return column.Seconds(l.time(value))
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
		return appendDecimal(dst, unscaled(value), int(logical.Scale))
	case *format.UUIDType:
		id := value.ByteArray()
		return fmt.Appendf(dst, "%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
	case *format.DateType:
		return l.time(value).AppendFormat(dst, time.DateOnly)
	}
	switch kind := value.Kind(); {
	case l.isTime:
		return l.time(value).AppendFormat(dst, column.TimeLayout)
	case l.plain && l.numbers.Size > 0:
		var room [8]byte
		return l.numbers.LittleEndian().AppendText(dst, value.AppendBytes(room[:0]))
	case kind == parquet.ByteArray || kind == parquet.FixedLenByteArray:
		return append(dst, value.ByteArray()...)
	}
	return append(dst, value.String()...)
}

// time returns a value of a column of times. A time of day falls on the first day of 1970.
func (l *leaf) time(value parquet.Value) time.Time {
	const day, julianEpoch = 24 * 60 * 60, 2440588
	ticks := value.Int64()
	if value.Kind() == parquet.Int32 {
		ticks = int64(value.Int32())
	}
	switch logical := l.logical.(type) {
	case *format.DateType:
		return time.Unix(ticks*day, 0).UTC()
	case *format.TimestampType:
		return timeOf(ticks, logical.Unit.String()).UTC()
	case *format.TimeType:
		return timeOf(ticks, logical.Unit.String()).UTC()
	}
	// Spark's INT96 has the nanoseconds of the day, and then the Julian day.
	parts := value.Int96()
	return time.Unix((int64(parts[2])-julianEpoch)*day, int64(parts[1])<<32|int64(parts[0])).UTC()
}

// appendDecimal spells digits with a point before the last scale of them, unless only zeros follow it.
func appendDecimal(dst []byte, digits *big.Int, scale int) []byte {
	const widest = 100
	if scale < 0 || scale > widest {
		return fmt.Appendf(dst, "%ve%d", digits, -scale)
	}
	if digits.Sign() < 0 {
		dst = append(dst, '-')
	}
	text := digits.Abs(digits).String()
	text = strings.Repeat("0", max(0, scale+1-len(text))) + text
	whole, fraction := text[:len(text)-scale], text[len(text)-scale:]
	if dst = append(dst, whole...); strings.Trim(fraction, "0") == "" {
		return dst
	}
	return append(append(dst, '.'), fraction...)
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
