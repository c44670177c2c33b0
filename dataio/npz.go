package dataio

import (
	"archive/zip"
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/internal/machine/pages"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// maxInflation is the most that deflate can expand its input.
const maxInflation = 1032

var errArchive = errors.New("the arrays of the sparse matrix do not agree with each other; save it again with scipy.sparse.save_npz")

// archive is an open .npz file.
type archive struct {
	*loader
	members map[string]*zip.File
	size    int64
}

// readZip reads a SciPy sparse matrix, an Excel workbook, or an archive of one file.
func (l *loader) readZip(in *input) error {
	file, size, err := l.seekable(in)
	if err != nil {
		return err
	}
	zipped, err := zip.NewReader(file, size)
	if err != nil {
		return fmt.Errorf("the file is truncated or is no .npz or .xlsx (%w); copy or save it again", err)
	}
	zipped.RegisterDecompressor(zip.Deflate, func(r io.Reader) io.ReadCloser { return flate.NewReader(bufio.NewReaderSize(r, 64<<10)) })
	z := archive{l, map[string]*zip.File{}, size}
	var names []string
	for _, member := range zipped.File {
		if name := strings.TrimSuffix(member.Name, ".npy"); !strings.HasSuffix(name, "/") && !strings.HasPrefix(name, "__MACOSX/") {
			z.members[name], names = member, append(names, name)
		}
	}
	switch {
	case z.members["format"] != nil && z.members["data"] != nil && (l.graph || !z.fitsFloat32("data")):
		return addSciPy[float64](z)
	case z.members["format"] != nil && z.members["data"] != nil:
		return addSciPy[float32](z)
	case z.members["xl/workbook.xml"] != nil:
		return l.readWorkbook(in, zipped)
	case z.members["content.xml"] != nil || z.members["xl/workbook.bin"] != nil:
		return notRead("an OpenDocument or binary (.xlsb) workbook", "save it as .xlsx")
	case len(names) == 1 && !in.zipped:
		return l.readZipped(z.members[names[0]])
	}
	return fmt.Errorf("the archive holds %s, and neither a sparse matrix nor one table; unpack it, or save the data with numpy.save", list(names))
}

func (l *loader) readZipped(member *zip.File) error {
	content, err := member.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	in := input{stream: bufio.NewReader(&meter{loader: l, source: content}), zipped: true}
	defer in.close()
	if l.options.Format == "npz" {
		in.format = "npy"
	} else if err := l.identify(member.Name, &in); err != nil {
		return err
	}
	return l.read(&in)
}

// fitsFloat32 reports whether float32 holds every value of a member's type. A fault is left for the reading of it.
func (z archive) fitsFloat32(name string) bool {
	r, err := z.members[name].Open()
	if err != nil {
		return true
	}
	defer r.Close()
	header, err := array.ReadHeader(r, int64(z.members[name].UncompressedSize64))
	return err != nil || header.Type.FitsFloat32()
}

func addSciPy[T sparse.Float](z archive) error {
	a, err := readSciPy[T](z)
	if err != nil {
		return err
	}
	return addMatrix(z.loader, a, 0)
}

func readSciPy[T sparse.Float](z archive) (*sparse.CSR[T], error) {
	format, err := z.text("format")
	if err != nil {
		return nil, err
	}
	var shape []int64
	if err := readMember(z, "shape", &shape); err != nil || len(shape) != 2 {
		return nil, cmp.Or(err, errors.New("the sparse array does not have rows and columns; reshape it"))
	}
	var (
		a      sparse.CSR[T]
		rowOf  []int32
		arrays = []func() error{func() error { return readMember(z, "data", &a.Values) }}
	)
	switch format {
	case "csr", "csc":
		arrays = append(arrays, func() error { return readMember(z, "indices", &a.Indices) }, func() error { return readMember(z, "indptr", &a.Offsets) })
	case "coo":
		if z.members["coords"] != nil {
			arrays = append(arrays, func() error { return readMember(z, "coords", &rowOf) })
			break
		}
		arrays = append(arrays, func() error { return readMember(z, "col", &a.Indices) }, func() error { return readMember(z, "row", &rowOf) })
	default:
		return nil, fmt.Errorf("the sparse format %s is not read; save matrix.tocsr()", quote(format))
	}
	if err := z.pool.Try(len(arrays), func(_, task int) error { return arrays[task]() }); err != nil {
		return nil, err
	}
	if err := checkSparseShape(shape[0], shape[1], int64(len(a.Values)+len(a.Offsets))); err != nil {
		return nil, err
	}
	if a.Rows, a.Columns = int(shape[0]), int(shape[1]); format != "coo" {
		return fromCompressed(z.pool, &a, format == "csc")
	}
	if a.Indices == nil {
		rowOf, a.Indices = rowOf[:len(rowOf)/2], rowOf[len(rowOf)/2:]
	}
	return sparse.FromTriplets(a.Rows, a.Columns, rowOf, a.Indices, a.Values)
}

func fromCompressed[T sparse.Float](pool *parallel.Pool, a *sparse.CSR[T], byColumn bool) (*sparse.CSR[T], error) {
	if byColumn {
		a.Rows, a.Columns = a.Columns, a.Rows
	}
	if len(a.Offsets) != a.Rows+1 || a.Offsets[0] != 0 || !slices.IsSorted(a.Offsets) || len(a.Indices) != len(a.Values) || a.Offsets[a.Rows] > int64(len(a.Values)) {
		return nil, errArchive
	}
	a.Indices, a.Values = a.Indices[:a.Offsets[a.Rows]], a.Values[:a.Offsets[a.Rows]]
	a, err := canonical(pool, a)
	if err != nil || !byColumn {
		return a, err
	}
	return sparse.Transpose(pool, a)
}

// open returns a member's data and header, whose size the archive's own size bears out.
func (z archive) open(name string, use func(io.Reader, array.Header) error) error {
	member := z.members[name]
	if member == nil {
		return errArchive
	}
	most := min(member.CompressedSize64, uint64(z.size))
	if member.Method != zip.Store {
		most *= maxInflation
	}
	if member.UncompressedSize64 > most {
		return errArchive
	}
	r, err := member.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	header, err := array.ReadHeader(r, int64(member.UncompressedSize64))
	if err == nil {
		err = use(r, header)
	}
	if err == nil {
		_, err = io.Copy(io.Discard, r) // The checksum is compared at the end.
	}
	z.advance(int64(member.CompressedSize64))
	return err
}

func (z archive) text(name string) (text string, err error) {
	err = z.open(name, func(r io.Reader, header array.Header) error {
		if !header.Type.IsText() || header.Bytes != int64(header.Type.Size) {
			return errArchive
		}
		value, err := io.ReadAll(r)
		if err == nil {
			text = string(header.Type.AppendText(nil, value))
		}
		return err
	})
	return text, err
}

func readMember[T store.Number](z archive, name string, dst *[]T) error {
	return z.open(name, func(r io.Reader, header array.Header) error {
		from := header.Type
		if from.IsText() || header.Fortran && len(header.Shape) > 1 || name != "data" && from.Kind == 'f' {
			return errArchive
		}
		*dst = pages.Make[T](int(header.Bytes) / from.Size)
		var room []byte
		for piece := range slices.Chunk(*dst, 1<<15) {
			data := store.Bytes(piece)
			if from != array.TypeOf[T]() {
				room = slices.Grow(room[:0], len(piece)*from.Size)[:len(piece)*from.Size]
				data = room
			}
			if _, err := io.ReadFull(r, data); err != nil || z.pool.Err() != nil {
				return cmp.Or(z.pool.Err(), err)
			}
			if room != nil {
				if array.Decode(piece, room, from); !survived(piece, room, from) {
					return fmt.Errorf("a value of the array %s is too large for 32 bits; scale the values down, or remove empty rows and columns", quote(name))
				}
			}
		}
		return nil
	})
}

// survived reports whether the values that were decoded from 64 bits to 32 kept their size.
func survived[T store.Number](narrow []T, data []byte, from array.Type) bool {
	if from.Size <= array.TypeOf[T]().Size {
		return true
	}
	var room [256]float64
	for lo := 0; lo < len(narrow); lo += len(room) {
		wide := room[:min(len(room), len(narrow)-lo)]
		array.Decode(wide, data[lo*from.Size:], from)
		for i, value := range wide {
			if math.Abs(float64(narrow[lo+i])-value) > 1e-6*math.Abs(value)+1e-30 {
				return false
			}
		}
	}
	return true
}
