package parquet

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"

	"github.com/parquet-go/bitpack"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/dataio/internal/store"
)

// maxChunkBytes bounds a chunk that is read at once, and a page of it.
const maxChunkBytes = 16 << 20

// shortcut decodes what pandas and Spark write by default: numbers as indices
// into a dictionary, without nulls. It unpacks a few indices at a time and
// looks them up while they are in the cache, where the library makes four passes
// over each page. It stops at any other page, and at damage, for the library to take over.
type shortcut struct {
	chunk, page, entries []byte
	indices              [512]int32
	values               [4096]uint64
}

// read emits the values of the leading pages of a chunk, and returns their number.
func (s *shortcut) read(r *reader, group int, l *leaf, emit func([]byte, array.Type) error) (count int, err error) {
	defer survive(&err)
	about := &r.file.Metadata().RowGroups[group].Columns[l.Index()].MetaData
	if !l.plain || l.numbers.Size < 4 || l.MaxRepetitionLevel() > 0 || l.MaxDefinitionLevel() > 1 ||
		about.DictionaryPageOffset <= 0 || uint64(about.TotalCompressedSize) > maxChunkBytes {
		return 0, nil
	}
	s.chunk, s.entries = resized(s.chunk, int(about.TotalCompressedSize)), s.entries[:0]
	if n, _ := r.file.ReadAt(s.chunk, about.DictionaryPageOffset); n < len(s.chunk) {
		return 0, nil
	}
	for rest := s.chunk; len(rest) > 0; {
		var header format.PageHeader
		if rest = s.nextPage(rest, about.Codec, &header); rest == nil {
			break
		}
		if entries := header.DictionaryPageHeader.V; header.Type == format.DictionaryPage && len(s.entries) == 0 &&
			int(entries.NumValues)*l.numbers.Size == len(s.page) {
			s.entries, s.page = s.page, s.entries
			continue
		}
		n, whole, err := s.decodePage(&header, l, emit)
		if count += n; err != nil || !whole {
			return count, err
		}
	}
	return count, nil
}

// resized returns n bytes, followed by the spare ones that unpacking reads.
func resized(buffer []byte, n int) []byte { return slices.Grow(buffer[:0], n+bitpack.PaddingInt32)[:n] }

// nextPage decompresses the page that data begins with. It returns what follows, or nil if it fails.
func (s *shortcut) nextPage(data []byte, codec format.CompressionCodec, header *format.PageHeader) []byte {
	input := new(thrift.CompactProtocol).NewReaderFromBytes(data)
	if thrift.NewDecoder(input).Decode(header) != nil || header.Type == format.DataPageV2 {
		return nil
	}
	data = data[input.BytesRead():]
	stored, size := uint(header.CompressedPageSize), uint(header.UncompressedPageSize)
	if stored > uint(len(data)) || size > maxChunkBytes || header.CRC != 0 && uint32(header.CRC) != crc32.ChecksumIEEE(data[:stored]) {
		return nil
	}
	page, err := parquet.LookupCompressionCodec(codec).Decode(resized(s.page, int(size)), data[:stored])
	if err != nil || len(page) != int(size) {
		return nil
	}
	s.page = slices.Grow(page, bitpack.PaddingInt32)
	return data[stored:]
}

// decodePage returns the number of values that it emitted, and whether those were all.
func (s *shortcut) decodePage(header *format.PageHeader, l *leaf, emit func([]byte, array.Type) error) (int, bool, error) {
	about, data := header.DataPageHeader.V, s.page
	if header.Type != format.DataPage || about.NumValues <= 0 {
		return 0, false, nil
	}
	if l.MaxDefinitionLevel() == 1 {
		// Without nulls the levels are one run of ones, after their length.
		run := append(binary.AppendUvarint(nil, 2*uint64(about.NumValues)), 1)
		levels := append(binary.LittleEndian.AppendUint32(nil, uint32(len(run))), run...)
		var found bool
		if data, found = bytes.CutPrefix(data, levels); !found || about.DefinitionLevelEncoding != format.RLE {
			return 0, false, nil
		}
	}
	switch total := int(about.NumValues); about.Encoding {
	case format.Plain: // Writers give up a dictionary that grows too large.
		if len(data) == total*l.numbers.Size {
			return total, true, emit(data, l.numbers)
		}
	//lint:ignore SA1019 Files in version 1 of the format still name their dictionary pages so.
	case format.RLEDictionary, format.PlainDictionary:
		if len(data) > 0 && data[0] <= 32 {
			return s.lookUpRuns(indexRuns{data: data[1:], width: int(data[0])}, total, l.numbers, emit)
		}
	}
	return 0, false, nil
}

func (s *shortcut) lookUpRuns(runs indexRuns, total int, t array.Type, emit func([]byte, array.Type) error) (int, bool, error) {
	values, size := store.Bytes(s.values[:]), t.Size
	for count := 0; count < total; {
		held := 0
		for held+len(s.indices) <= len(values)/size && count+held < total {
			indices := runs.next(&s.indices)
			if len(indices) == 0 {
				return count, false, nil
			}
			indices = indices[:min(len(indices), total-count-held)]
			lookUp(values[held*size:], s.entries, indices, size)
			held += len(indices)
		}
		if err := emit(values[:held*size], t); err != nil {
			return count, false, err
		}
		count += held
	}
	return total, true, nil
}

// indexRuns reads Parquet's hybrid encoding: runs of one repeated index, and runs of packed ones.
type indexRuns struct {
	data  []byte
	width int
	// left counts the indices that the current run still has.
	left     uint64
	packed   bool
	repeated int32
}

// next returns further indices in room, or none if the data has ended.
func (r *indexRuns) next(room *[512]int32) []int32 {
	if r.left == 0 && !r.beginRun() {
		return nil
	}
	indices := room[:min(r.left, uint64(len(room)))]
	r.left -= uint64(len(indices))
	if !r.packed || r.width == 0 {
		for i := range indices {
			indices[i] = r.repeated
		}
		return indices
	}
	size := len(indices) / 8 * r.width
	if size > len(r.data) {
		return nil
	}
	bitpack.Unpack(indices, r.data[:size+bitpack.PaddingInt32], uint(r.width))
	r.data = r.data[size:]
	return indices
}

func (r *indexRuns) beginRun() bool {
	lead, n := binary.Uvarint(r.data)
	if n <= 0 || lead > math.MaxUint32 {
		return false
	}
	r.data, r.left, r.packed = r.data[n:], lead/2, lead%2 == 1
	if r.packed {
		r.left *= 8
		return true
	}
	var index [4]byte
	size := (r.width + 7) / 8
	if copy(index[:size], r.data) < size {
		return false
	}
	r.data, r.repeated = r.data[size:], int32(binary.LittleEndian.Uint32(index[:]))
	return true
}
