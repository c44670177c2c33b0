package dataio

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/ascfast/ascfast/dataio/internal/array"
)

// maxWindow bounds the memory that a zstd stream may ask for. It is the zstd program's own bound.
const maxWindow = 128 << 20

// input is an open file, past any compression.
type input struct {
	format string
	stream *bufio.Reader
	// file is set where the file itself can be read at random.
	file    *os.File
	closers []func()
}

func (in *input) close() {
	for _, release := range slices.Backward(in.closers) {
		release()
	}
}

// expand replaces each folder by its files, in natural order. It skips hidden
// files and those that begin with an underscore, such as Spark's _SUCCESS.
func expand(paths []string) (files []string, total int64, err error) {
	known := true
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular():
			files, known = append(files, path), false
		case errors.Is(err, fs.ErrNotExist):
			return nil, 0, inFile(path, fmt.Errorf("%w; check the path", errors.Unwrap(err)))
		case err != nil:
			return nil, 0, inFile(path, err)
		case info.IsDir():
			inside, size, err := expandFolder(path)
			if err != nil {
				return nil, 0, inFile(path, err)
			}
			files, total = append(files, inside...), total+size
		default:
			files, total = append(files, path), total+info.Size()
		}
	}
	if !known {
		total = 0
	}
	return files, total, nil
}

func expandFolder(folder string) ([]string, int64, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, 0, err
	}
	var paths []string
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && name[0] != '_' {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	if len(paths) == 0 {
		return nil, 0, errors.New("the folder has no files")
	}
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Compare(padNumbers(a), padNumbers(b)) })
	return expand(paths)
}

// padNumbers makes part-2 sort before part-10.
func padNumbers(name string) string {
	var padded strings.Builder
	for name != "" {
		digits := len(name) - len(strings.TrimLeft(name, "0123456789"))
		if digits > 0 {
			padded.WriteString(strings.Repeat("0", max(0, 20-digits)))
		}
		padded.WriteString(name[:max(1, digits)])
		name = name[max(1, digits):]
	}
	return padded.String()
}

func (l *loader) openInput(path string, in *input) (err error) {
	raw := l.options.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		raw, in.closers = file, append(in.closers, func() { file.Close() })
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			in.file, l.current().opened = file, info
		}
	} else if raw == nil {
		return optionErrorf("there is no standard input to read")
	}
	if in.file == nil {
		raw = in.interruptible(l.pool.Context(), raw)
	}
	metered := &meter{loader: l, source: raw}
	in.stream = bufio.NewReaderSize(metered, 512)
	if err := in.decompress(); err != nil {
		return err
	}
	lead, err := in.stream.Peek(32)
	if len(lead) == 0 && err == io.EOF {
		return ErrEmpty
	} else if err != nil && err != io.EOF {
		return err
	}
	if in.format = l.options.Format; in.format == "" || in.format == "auto" || in.format == "matrix" {
		in.format = formatOf(path, lead)
	}
	if metered.reports = true; in.format != "npy" || in.file == nil {
		in.stream = bufio.NewReaderSize(in.stream, 64<<10)
	}
	return nil
}

// interruptible returns a reader that fails once ctx is done, even while source blocks.
func (in *input) interruptible(ctx context.Context, source io.Reader) io.Reader {
	r, w := io.Pipe()
	go func() {
		_, err := io.Copy(w, bufio.NewReaderSize(struct{ io.Reader }{source}, 256<<10))
		w.CloseWithError(err)
	}()
	stop := context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	in.closers = append(in.closers, func() { stop(); r.Close() })
	return r
}

func (in *input) decompress() error {
	var plain io.Reader
	switch lead, _ := in.stream.Peek(4); {
	case bytes.HasPrefix(lead, []byte("\x1f\x8b\x08")):
		r, err := gzip.NewReader(bufio.NewReaderSize(in.stream, 64<<10))
		if err != nil {
			return err
		}
		plain = r
	case string(lead) == "\x28\xb5\x2f\xfd":
		r, err := zstd.NewReader(in.stream, zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderConcurrency(1))
		if err != nil {
			return err
		}
		plain, in.closers = r, append(in.closers, r.Close)
	default:
		return nil
	}
	in.stream, in.file = bufio.NewReaderSize(plain, 512), nil
	return nil
}

// formatOf goes by a file's first bytes, and by its name where a format has no signature.
func formatOf(path string, lead []byte) string {
	for _, signature := range [...][2]string{{array.Magic, "npy"}, {"PAR1\x15", "parquet"}, {"PK\x03\x04", "npz"}, {"%%MatrixMarket", "mtx"}} {
		if bytes.HasPrefix(lead, []byte(signature[0])) {
			return signature[1]
		}
	}
	switch extension, _ := extensions(path); extension {
	case ".npy", ".parquet", ".fvecs", ".bvecs", ".npz", ".mtx", ".libsvm", ".edges":
		return extension[1:]
	case ".svm", ".svmlight":
		return "libsvm"
	case ".abc", ".edgelist", ".el", ".ncol":
		return "edges"
	}
	return "text"
}

// extensions returns the endings of a name that give its format and its compression.
func extensions(path string) (format, compression string) {
	name := strings.ToLower(filepath.Base(path))
	if format = filepath.Ext(name); format == ".gz" || format == ".zst" {
		return filepath.Ext(strings.TrimSuffix(name, format)), format
	}
	return format, ""
}

// meter reports progress, and ends a read that was cancelled.
type meter struct {
	*loader
	source  io.Reader
	reports bool
}

func (m *meter) Read(data []byte) (int, error) {
	if err := m.pool.Err(); err != nil {
		return 0, err
	}
	n, err := m.source.Read(data)
	if m.reports {
		m.advance(int64(n))
	}
	return n, err
}

// seekable returns the input as a file, which for a stream is a temporary copy.
func (l *loader) seekable(in *input) (*os.File, int64, error) {
	if in.file != nil {
		return in.file, l.current().opened.Size(), nil
	}
	return l.store.Drain(in.stream)
}
