package dataio

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"encoding/csv"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"github.com/ascfast/ascfast/dataio/internal/text"
	"github.com/ascfast/ascfast/parallel"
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
	// zipped says that the input is the one file of an archive.
	zipped bool
}

func (in *input) close() {
	for _, release := range slices.Backward(in.closers) {
		release()
	}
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
	if err := l.identify(path, in); err != nil {
		return err
	}
	if metered.reports = true; in.format != "npy" || in.file == nil {
		in.stream = bufio.NewReaderSize(in.stream, 64<<10)
	}
	return nil
}

// identify takes any compression off an input, and sets its format.
func (l *loader) identify(path string, in *input) error {
	if err := in.decompress(); err != nil {
		return err
	}
	lead, err := in.stream.Peek(32)
	if len(lead) == 0 && err == io.EOF {
		return ErrEmpty
	} else if err != nil && err != io.EOF {
		return err
	}
	if in.format = l.options.Format; in.format == "" || in.format == "auto" || in.format == "matrix" || in.format == "edges" && l.graph {
		if in.format, err = formatOf(path, lead); err != nil {
			return err
		}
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
	switch lead, _ := in.stream.Peek(10); {
	case bytes.HasPrefix(lead, []byte("\x1f\x8b\x08")):
		r, err := gzip.NewReader(bufio.NewReaderSize(in.stream, 64<<10))
		if err != nil {
			return err
		}
		plain = r
	case len(lead) == 10 && string(lead[:3]) == "BZh" && (string(lead[4:]) == "1AY&SY" || string(lead[4:]) == "\x17rE8P\x90"):
		plain = bzip2.NewReader(bufio.NewReaderSize(in.stream, 64<<10))
	case bytes.HasPrefix(lead, []byte("\xfd7zXZ\x00")):
		r, err := xz.NewReader(bufio.NewReaderSize(in.stream, 64<<10))
		if err != nil {
			return err
		}
		plain = r
	// A stream may begin with a skippable frame, as those of pzstd do.
	case bytes.HasPrefix(lead, []byte("\x28\xb5\x2f\xfd")) || len(lead) > 3 && lead[0]>>4 == 5 && string(lead[1:4]) == "\x2a\x4d\x18":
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

// transcribe returns a reader of the rows that another format's reader writes as CSV, on a goroutine of its own.
func (in *input) transcribe(rows func(write func(cells []string) error) error) *text.Reader {
	r, w := io.Pipe()
	var running sync.WaitGroup
	running.Go(func() {
		var err error
		defer func() { w.CloseWithError(err) }()
		defer parallel.Recover(&err)
		out := csv.NewWriter(bufio.NewWriterSize(w, 64<<10))
		err = rows(func(cells []string) error {
			if len(cells) == 1 {
				cells = append(cells[:1:1], "") // A lone empty cell would make a blank line.
			}
			return out.Write(cells)
		})
		out.Flush()
	})
	in.closers = append(in.closers, func() { r.Close(); running.Wait() })
	return text.NewReader(r)
}

// transcribed describes the rows of transcribe. names is nil unless the format states them.
func (o *Options) transcribed(names []string) text.Hints {
	hints := o.hints()
	hints.Delimiter, hints.Decimal, hints.Columns = ',', '.', names
	return hints
}
