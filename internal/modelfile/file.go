package modelfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
)

const (
	magic = "ASCFAST\x00"
	// Version is the newest format that this release reads, and the one it writes.
	Version    = 2
	headerSize = len(magic) + 4 + 8
)

// The reasons that a file does not open.
var (
	ErrNotModel = errors.New("not an ascfast model")
	ErrDamaged  = errors.New("the model is damaged")
	ErrNewer    = errors.New("the model is from a newer ascfast")
)

// File is a set of named arrays. The zero value is empty and ready for [Put].
type File struct {
	names    []string
	sections map[string]section
	err      error
}

type section struct {
	kind byte
	data []byte
}

// Write writes the file with its header and checksum.
func (f *File) Write(w io.Writer) error {
	out := binary.LittleEndian.AppendUint32([]byte(magic), Version)
	out = append(out, make([]byte, 8)...)
	for _, name := range f.names {
		s := f.sections[name]
		out = append(append(append(out, byte(len(name))), name...), s.kind)
		out = append(binary.LittleEndian.AppendUint64(out, uint64(len(s.data))), s.data...)
	}
	binary.LittleEndian.PutUint64(out[headerSize-8:], uint64(len(out)-headerSize))
	_, err := w.Write(binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(out)))
	return err
}

// Read reads one file and no byte past it.
func Read(r io.Reader) (*File, error) {
	// The buffer grows with the bytes that arrive, never by what the header claims.
	var whole bytes.Buffer
	_, err := io.CopyN(&whole, r, int64(headerSize))
	if (err == nil || err == io.EOF) && !bytes.HasPrefix(whole.Bytes(), []byte(magic)) {
		return nil, ErrNotModel
	}
	if err == nil {
		if version := binary.LittleEndian.Uint32(whole.Bytes()[len(magic):]); version > Version {
			return nil, fmt.Errorf("%w: its format is version %d and this release reads up to %d; upgrade", ErrNewer, version, Version)
		}
		size := binary.LittleEndian.Uint64(whole.Bytes()[headerSize-8:])
		_, err = io.CopyN(&whole, r, int64(min(size, math.MaxInt64-4))+4)
	}
	if err == io.EOF {
		return nil, fmt.Errorf("%w: it is cut short; copy or save it again", ErrDamaged)
	} else if err != nil {
		return nil, err
	}
	content, sum := whole.Bytes()[:whole.Len()-4], whole.Bytes()[whole.Len()-4:]
	if crc32.ChecksumIEEE(content) != binary.LittleEndian.Uint32(sum) {
		return nil, fmt.Errorf("%w: its checksum does not match; copy or save it again", ErrDamaged)
	}
	return parse(content[headerSize:])
}

func parse(body []byte) (*File, error) {
	f := new(File)
	for len(body) > 0 {
		nameEnd := 1 + int(body[0])
		start := nameEnd + 1 + 8
		if len(body) < start || binary.LittleEndian.Uint64(body[start-8:]) > uint64(len(body)-start) {
			return nil, fmt.Errorf("%w: an array runs past the end", ErrDamaged)
		}
		end := start + int(binary.LittleEndian.Uint64(body[start-8:]))
		f.add(string(body[1:nameEnd]), section{body[nameEnd], body[start:end]})
		body = body[end:]
	}
	return f, nil
}

func (f *File) add(name string, s section) {
	if f.sections == nil {
		f.sections = map[string]section{}
	}
	f.names, f.sections[name] = append(f.names, name), s
}

// Has reports whether the file holds the named array. Those that version 2 added may be absent.
func (f *File) Has(name string) bool {
	_, found := f.sections[name]
	return found
}

// Require records, unless ok, that the named array does not fit the rest, and
// reports whether the file is still sound.
func (f *File) Require(ok bool, name string) bool {
	if !ok && f.err == nil {
		f.err = fmt.Errorf("%w: its array %q is missing or does not fit the others", ErrDamaged, name)
	}
	return f.err == nil
}

// Err returns the first fault that a getter or Require met.
func (f *File) Err() error { return f.err }
