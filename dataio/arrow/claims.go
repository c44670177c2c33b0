package arrow

import (
	"encoding/binary"
	"errors"
	"io"

	flatbuffers "github.com/google/flatbuffers/go"
)

// The library takes memory for as many items as a file's metadata claims, which one damaged
// byte can make billions. This file checks those claims against the metadata's size first.

var errClaim = errors.New("its metadata claims more than it holds")

// The places of some fields in the tables of Arrow's Schema.fbs, Message.fbs and File.fbs.
const (
	footerSchema, footerDictionaries, footerBatches, footerPairs = 1, 2, 3, 4
	messageType, messageHeader, messageBody, messagePairs        = 1, 2, 3, 4
	schemaFields, schemaPairs                                    = 1, 2
	fieldChildren, fieldPairs                                    = 5, 6
	dictionaryData, batchBufferCounts                            = 1, 4
)

// The types of message.
const (
	schemaMessage = iota + 1
	dictionaryMessage
	batchMessage
)

// table is a table of metadata. Its methods panic on damage.
type table struct {
	flatbuffers.Table
	// left is how many more items the metadata can hold.
	left *int
}

// readTable returns the table in size bytes at an offset.
func readTable(input *io.SectionReader, at, size int64) table {
	if size < 0 || size > input.Size()-at {
		panic(io.ErrUnexpectedEOF)
	}
	data, left := make([]byte, size), int(size)
	if _, err := input.ReadAt(data, at); err != nil {
		panic(err)
	}
	return table{flatbuffers.Table{Bytes: data, Pos: flatbuffers.GetUOffsetT(data)}, &left}
}

func slot(field int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*field) }

func (t table) claim(count int64) {
	if uint64(count) > uint64(*t.left) {
		panic(errClaim)
	}
	*t.left -= int(count)
}

func (t table) at(pointer flatbuffers.UOffsetT) table {
	t.Pos = t.Indirect(pointer)
	return t
}

func (t table) child(field int) table {
	return t.at(t.Pos + flatbuffers.UOffsetT(t.Offset(slot(field))))
}

// items returns where the items of a vector lie, which have the given size.
func (t table) items(field, size int) (places []flatbuffers.UOffsetT) {
	offset := flatbuffers.UOffsetT(t.Offset(slot(field)))
	if offset == 0 {
		return nil
	}
	t.claim(int64(t.VectorLen(offset)))
	for i := range t.VectorLen(offset) {
		places = append(places, t.Vector(offset)+flatbuffers.UOffsetT(i*size))
	}
	return places
}

// checkFields checks a schema or a field, given the places of its fields and its key-value pairs.
func (t table) checkFields(fields, pairs int) {
	t.items(pairs, 4)
	for _, place := range t.items(fields, 4) {
		t.at(place).checkFields(fieldChildren, fieldPairs)
	}
}

func (t table) checkBatch() {
	for _, place := range t.items(batchBufferCounts, 8) {
		t.claim(t.GetInt64(place))
	}
}

// lengthAt returns the 32-bit length at an offset, or 0 at the end.
func lengthAt(input *io.SectionReader, at int64) int64 {
	var word [4]byte
	_, _ = input.ReadAt(word[:], at) // The library reports a file that ends too soon.
	return int64(int32(binary.LittleEndian.Uint32(word[:])))
}

// checkMessage returns where the next message begins, or 0 at the end of a stream.
func checkMessage(input *io.SectionReader, at int64) int64 {
	const continuation = -1
	if lengthAt(input, at) == continuation {
		at += 4
	}
	size := lengthAt(input, at)
	if size == 0 {
		return 0
	}
	message := readTable(input, at+4, size)
	message.items(messagePairs, 4)
	switch message.GetByteSlot(slot(messageType), 0) {
	case schemaMessage:
		message.child(messageHeader).checkFields(schemaFields, schemaPairs)
	case dictionaryMessage:
		message.child(messageHeader).child(dictionaryData).checkBatch()
	case batchMessage:
		message.child(messageHeader).checkBatch()
	default:
		panic("a message is of no known type")
	}
	body := message.GetInt64Slot(slot(messageBody), 0)
	if body < 0 || body > input.Size() {
		panic(io.ErrUnexpectedEOF)
	}
	return at + 4 + size + body
}

func checkStream(input *io.SectionReader) {
	for at := checkMessage(input, 0); at > 0; {
		at = checkMessage(input, at)
	}
}

func checkFile(input *io.SectionReader) {
	const blockBytes = 24
	end := input.Size() - int64(len(magic)) - 4
	size := lengthAt(input, end)
	footer := readTable(input, max(0, end-size), size)
	footer.items(footerPairs, 4)
	footer.child(footerSchema).checkFields(schemaFields, schemaPairs)
	for _, place := range append(footer.items(footerDictionaries, blockBytes), footer.items(footerBatches, blockBytes)...) {
		checkMessage(input, footer.GetInt64(place))
	}
}
