package arrow

import (
	"bufio"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/ascfast/ascfast/dataio/internal/column"
)

// magic begins and ends a file. A stream has none.
const magic = "ARROW1"

// Format is Arrow, as a dataio.ColumnarInput.
type Format struct{}

// reader holds all batches of a file in memory, since the library decodes no column alone.
type reader struct {
	schema  *arrow.Schema
	batches []arrow.RecordBatch
	fields  []column.Field
	groups  []int
}

// Open reads a file, or a stream that was saved.
func (Format) Open(input io.ReaderAt, size int64) (_ column.Reader, err error) {
	defer survive(&err)
	r := new(reader)
	if err := r.load(io.NewSectionReader(input, 0, size)); err != nil {
		return nil, damaged(err)
	}
	for _, batch := range r.batches {
		r.groups = append(r.groups, int(batch.NumRows()))
	}
	for j, stored := range r.schema.Fields() {
		r.fields = append(r.fields, r.describe(j, stored))
	}
	return r, nil
}

func (r *reader) load(input *io.SectionReader) error {
	var (
		lead [len(magic)]byte
		next func() (arrow.RecordBatch, error)
	)
	if _, err := input.ReadAt(lead[:], 0); err != nil {
		return err
	}
	options := []ipc.Option{ipc.WithAllocator(bounded{memory.NewGoAllocator(), input.Size()}), ipc.WithMetadataSizeLimit(input.Size()), ipc.WithBodySizeLimit(input.Size())}
	if string(lead[:]) == magic {
		checkFile(input)
		file, err := ipc.NewFileReader(input, options...)
		if err != nil {
			return err
		}
		r.schema, next = file.Schema(), file.Read
	} else {
		checkStream(input)
		stream, err := ipc.NewReader(bufio.NewReader(input), options...)
		if err != nil {
			return err
		}
		r.schema, next = stream.Schema(), stream.Read
	}
	for {
		batch, err := next()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		batch.Retain()
		r.batches = append(r.batches, batch)
	}
}

// bounded refuses a buffer that a file of its size cannot plausibly hold, before memory is filled for it.
type bounded struct {
	memory.Allocator
	fileSize int64
}

func (b bounded) check(size int) {
	const anyFile, bestCompression = 64 << 20, 1 << 12
	if int64(size) > anyFile+bestCompression*b.fileSize {
		panic(fmt.Sprintf("a buffer claims %d bytes", size))
	}
}

func (b bounded) Allocate(size int) []byte {
	b.check(size)
	return b.Allocator.Allocate(size)
}

func (b bounded) Reallocate(size int, old []byte) []byte {
	b.check(size)
	return b.Allocator.Reallocate(size, old)
}

func damaged(err error) error {
	return fmt.Errorf("the Arrow file is truncated or damaged (%w); copy or save it again", err)
}

// survive, when deferred, reports a panic as the damage that caused it.
func survive(err *error) {
	if value := recover(); value != nil {
		*err = damaged(fmt.Errorf("%v", value))
	}
}

func (r *reader) Fields() []column.Field { return r.fields }

func (r *reader) Groups() []int { return r.groups }

func (r *reader) Pandas() string {
	description, _ := r.schema.Metadata().GetValue("pandas")
	return description
}
