package parquet

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// This file gets round two kinds of valid page that the library calls damaged.

func open(input io.ReaderAt, size int64) (*parquet.File, error) {
	return parquet.OpenFile(input, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true),
		parquet.FileCompressionCodecs(allowingEmpty{&parquet.Snappy}, allowingEmpty{&parquet.Gzip}, allowingEmpty{&parquet.Lz4Raw}))
}

// allowingEmpty takes no bytes for no values, as a version 2 page of nulls may have.
type allowingEmpty struct{ compress.Codec }

func (c allowingEmpty) Decode(dst, src []byte) ([]byte, error) {
	if len(src) == 0 {
		return dst[:0], nil
	}
	return c.Codec.Decode(dst, src)
}

// needsWidening reports whether a chunk has 32-bit integers as differences, which DuckDB works out in 64 bits.
// Such pages are laid out alike for both sizes, and the low half of each sum is the value.
func (l *leaf) needsWidening(chunk *format.ColumnMetaData) bool {
	return l.plain && chunk.Type == format.Int32 && chunk.DictionaryPageOffset == 0 &&
		slices.Contains(chunk.Encoding, format.DeltaBinaryPacked) && !slices.Contains(chunk.Encoding, format.Plain)
}

// widen opens a file under a footer that calls all its 32-bit integers 64-bit ones.
func widen(input io.ReaderAt, size int64) (*parquet.File, error) {
	file, err := open(input, size)
	if err != nil {
		return nil, err
	}
	about := file.Metadata()
	for i, element := range about.Schema {
		if element.Type.Valid && element.Type.V == format.Int32 {
			element.Type.V = format.Int64
			about.Schema[i] = format.SchemaElement{Name: element.Name, Type: element.Type, RepetitionType: element.RepetitionType}
		}
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), about)
	if err != nil {
		return nil, err
	}
	footer = append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), "PAR1"...)
	return open(extended{input, size, footer}, size+int64(len(footer)))
}

// extended is a file with more bytes after it.
type extended struct {
	file io.ReaderAt
	size int64
	more []byte
}

func (e extended) ReadAt(dst []byte, offset int64) (int, error) {
	if offset < e.size {
		return e.file.ReadAt(dst, offset)
	}
	return bytes.NewReader(e.more).ReadAt(dst, offset-e.size)
}
