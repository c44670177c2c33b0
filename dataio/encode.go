package dataio

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/dataio/internal/text"
	"github.com/ascfast/ascfast/parallel"
)

// CheckFormat reports whether tables can be written in the format that a path's extension picks.
func CheckFormat(path string) error {
	format, compression := extensions(path)
	if path == "" || slices.Contains([]string{"", ".csv", ".tsv", ".txt"}, format) && compression != ".bz2" && compression != ".xz" || compression == "" && (format == ".npy" || format == ".parquet") {
		return nil
	}
	return inFile(path, optionErrorf("no table is written as %s; end the name in .csv, .tsv, .npy or .parquet", format+compression))
}

// newEncoder returns the encoder that the output's name picks.
func newEncoder(out *File, schema column.Schema, rowCount int, options WriteOptions) (column.Writer, error) {
	if err := CheckFormat(out.path); err != nil {
		return nil, err
	}
	format, compression := extensions(out.path)
	switch {
	case format == ".npy":
		return &npyEncoder{out: out, header: npyHeader(schema, rowCount, options.Matrix), floats: schema.FloatsFirst}, nil
	case format == ".parquet" && options.Parquet == nil:
		return nil, inFile(out.path, errNoParquet)
	case format == ".parquet":
		return options.Parquet.Create(out, schema), nil
	}
	e := &textEncoder{out: out, schema: schema, delimiter: ',', pool: parallel.New(context.Background(), options.Threads)}
	if format == ".tsv" {
		e.delimiter = '\t'
	}
	var err error
	switch compression {
	case ".gz":
		e.compressor = gzip.NewWriter(out)
		e.out = e.compressor
	case ".zst":
		e.compressor, err = zstd.NewWriter(out, zstd.WithEncoderConcurrency(1))
		e.out = e.compressor
	}
	e.header = e.appendHeader(nil)
	return e, err
}

var errNoParquet = optionError{errors.New("this program was built without Parquet; use .csv or .npy")}

// npyEncoder writes the floats of a table, or else its ints.
type npyEncoder struct {
	out    io.Writer
	header []byte
	floats bool
}

func npyHeader(schema column.Schema, rowCount int, matrix bool) []byte {
	switch {
	case schema.FloatsFirst:
		return array.EncodeHeader(array.TypeOf[float32](), rowCount, len(schema.Floats))
	case len(schema.Ints) == 1 && !matrix:
		return array.EncodeHeader(array.TypeOf[int32](), rowCount)
	}
	return array.EncodeHeader(array.TypeOf[int32](), rowCount, len(schema.Ints))
}

func (e *npyEncoder) Write(batch *column.Batch) error {
	data := store.Bytes(batch.Ints)
	if e.floats {
		data = store.Bytes(batch.Floats)
	}
	return writeAfter(e.out, &e.header, data)
}

func (e *npyEncoder) Close() error { return writeAfter(e.out, &e.header) }

// writeAfter writes data, and before it the header if that is still due.
func writeAfter(out io.Writer, header *[]byte, data ...[]byte) error {
	data, *header = append([][]byte{*header}, data...), nil
	for _, piece := range data {
		if len(piece) > 0 {
			if _, err := out.Write(piece); err != nil {
				return err
			}
		}
	}
	return nil
}

// textEncoder writes CSV or TSV.
type textEncoder struct {
	out        io.Writer
	compressor io.WriteCloser
	schema     column.Schema
	delimiter  byte
	pool       *parallel.Pool
	header     []byte
	pieces     [][]byte
}

func (e *textEncoder) appendHeader(line []byte) []byte {
	names := slices.Concat(e.schema.Ints, e.schema.Floats)
	if e.schema.FloatsFirst {
		names = slices.Concat(e.schema.Floats, e.schema.Ints)
	}
	if e.schema.IDs {
		names = slices.Insert(names, 0, "id")
	}
	for _, name := range names {
		line = append(appendText(line, []byte(name)), e.delimiter)
	}
	line[len(line)-1] = '\n'
	return line
}

func (e *textEncoder) Write(batch *column.Batch) error {
	const pieceValues = 1 << 15
	size := max(1, pieceValues/(len(e.schema.Ints)+4*len(e.schema.Floats)))
	count := parallel.BlockCount(batch.Rows, size)
	e.pieces = append(e.pieces, make([][]byte, max(0, count-len(e.pieces)))...)
	err := e.pool.Blocks(batch.Rows, size, func(_, lo, hi int) {
		e.pieces[lo/size] = e.appendRows(e.pieces[lo/size][:0], batch, lo, hi)
	})
	return cmp.Or(err, writeAfter(e.out, &e.header, e.pieces[:count]...))
}

func (e *textEncoder) appendRows(dst []byte, batch *column.Batch, lo, hi int) []byte {
	ints, floats := len(e.schema.Ints), len(e.schema.Floats)
	if !e.schema.IDs && ints == 1 && floats == 0 {
		for _, value := range batch.Ints[lo:hi] {
			if uint32(value) < 10 {
				dst = append(dst, '0'+byte(value), '\n')
			} else {
				dst = appendInt(dst, value, '\n')
			}
		}
		return dst
	}
	for i := lo; i < hi; i++ {
		if e.schema.WholeIDs {
			dst = append(append(dst, batch.IDs.At(i)...), e.delimiter)
		} else if e.schema.IDs {
			dst = append(appendText(dst, batch.IDs.At(i)), e.delimiter)
		}
		if e.schema.FloatsFirst {
			dst = e.appendFloats(dst, batch.Floats[i*floats:][:floats])
		}
		for _, value := range batch.Ints[i*ints:][:ints] {
			dst = appendInt(dst, value, e.delimiter)
		}
		if floats > 0 && !e.schema.FloatsFirst {
			dst = e.appendFloats(dst, batch.Floats[i*floats:][:floats])
		}
		dst[len(dst)-1] = '\n'
	}
	return dst
}

func appendInt(dst []byte, value int32, end byte) []byte {
	return append(strconv.AppendInt(dst, int64(value), 10), end)
}

// appendFloats spells NaN out, since a row of empty cells would be skipped as blank.
func (e *textEncoder) appendFloats(dst []byte, values []float32) []byte {
	for _, value := range values {
		dst = append(strconv.AppendFloat(dst, float64(value), 'g', -1, 32), e.delimiter)
	}
	return dst
}

func (e *textEncoder) Close() error {
	if err := writeAfter(e.out, &e.header); err != nil || e.compressor == nil {
		return err
	}
	return e.compressor.Close()
}

// appendText appends a cell so that it stays one cell, and stays text in a spreadsheet.
func appendText(dst, cell []byte) []byte {
	formula := isFormula(cell)
	quoted := formula || len(cell) > 0 && (cell[0] == '#' || cell[0] == '%')
	for _, c := range cell {
		quoted = quoted || c <= ';' && (c == ',' || c == ';' || c == '"' || c < ' ')
	}
	if !quoted {
		return append(dst, cell...)
	}
	if dst = append(dst, '"'); formula {
		dst = append(dst, '\'')
	}
	return append(append(dst, bytes.ReplaceAll(cell, []byte(`"`), []byte(`""`))...), '"')
}

// isFormula reports whether a spreadsheet might run a cell. A signed number is harmless.
func isFormula(cell []byte) bool {
	if len(cell) == 0 || cell[0] > '@' {
		return false
	}
	if cell[0] == '\t' || cell[0] == '\r' || cell[0] == '\n' {
		return true
	}
	cell = bytes.TrimLeft(cell, " ")
	_, end := text.ScanNumber(cell, 0, '.')
	return end < len(cell) && bytes.IndexByte([]byte("=+-@"), cell[0]) >= 0
}
