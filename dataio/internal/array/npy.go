package array

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

// Magic begins every .npy file.
const Magic = "\x93NUMPY"

// maxHeader is far above the 10,000 bytes that NumPy itself accepts.
const maxHeader = 1 << 20

var errHeader = errors.New("the .npy header is damaged or cut short; save the array again")

// Header describes the array in a .npy file.
type Header struct {
	Type    Type
	Fortran bool
	Shape   []int
	// Size is the length of the header, and Bytes that of the data after it.
	Size, Bytes int64
}

// ReadHeader reads the header of a .npy file of the given size, and checks that the size agrees.
func ReadHeader(r io.Reader, fileSize int64) (Header, error) {
	dictionary, size, err := readDictionary(r)
	if err != nil {
		return Header{}, err
	}
	h := Header{Size: size}
	descr, order, shape := entry(dictionary, "descr"), entry(dictionary, "fortran_order"), entry(dictionary, "shape")
	h.Fortran = strings.HasPrefix(order, "True")
	shape, _, closed := strings.Cut(shape, ")")
	if !closed || !strings.HasPrefix(shape, "(") || !h.Fortran && !strings.HasPrefix(order, "False") {
		return h, errHeader
	}
	if h.Type, err = parseType(descr); err != nil {
		return h, err
	}
	h.Bytes = int64(h.Type.Size)
	for field := range strings.FieldsFuncSeq(shape[1:], func(c rune) bool { return c == ',' || c == 'L' }) {
		n, err := strconv.Atoi(field)
		if err != nil || n < 0 || n > 0 && h.Bytes > math.MaxInt64/int64(n) {
			return h, errHeader
		}
		h.Shape, h.Bytes = append(h.Shape, n), h.Bytes*int64(n)
	}
	switch held := fileSize - h.Size; {
	case held < h.Bytes:
		return h, fmt.Errorf("the file is truncated: shape %v needs %d bytes of data and there are %d; copy or save it again", h.Shape, h.Bytes, held)
	case held > h.Bytes:
		return h, fmt.Errorf("%d bytes follow the array of shape %v; save one array to each file", held-h.Bytes, h.Shape)
	}
	return h, nil
}

// readDictionary returns the header's text, without spaces and with one kind of quote.
func readDictionary(r io.Reader) (string, int64, error) {
	var lead [12]byte
	size := 10
	if _, err := io.ReadFull(r, lead[:size]); err != nil || string(lead[:6]) != Magic {
		return "", 0, errHeader
	}
	if version := lead[6]; version == 2 || version == 3 {
		size = 12
		if _, err := io.ReadFull(r, lead[10:]); err != nil {
			return "", 0, errHeader
		}
	} else if version != 1 {
		return "", 0, fmt.Errorf("version %d of the .npy format is unknown; save the array as version 1, 2 or 3", version)
	}
	length := int64(binary.LittleEndian.Uint32(lead[8:]))
	text, err := io.ReadAll(io.LimitReader(r, min(length, maxHeader)))
	if err != nil || int64(len(text)) != length {
		return "", 0, errHeader
	}
	return strings.ReplaceAll(strings.ReplaceAll(string(text), " ", ""), `"`, "'"), int64(size) + length, nil
}

// entry returns the text from a key's value on.
func entry(dictionary, key string) string {
	_, value, _ := strings.Cut(dictionary, "'"+key+"':")
	return value
}

func parseType(descr string) (Type, error) {
	if strings.HasPrefix(descr, "[") {
		return Type{}, errors.New("the array has named fields; save a plain array, as numpy.lib.recfunctions.structured_to_unstructured gives")
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(descr, "'"), "'")
	code := strings.TrimLeft(name, "<>|=")
	if code == "" {
		return Type{}, errHeader
	}
	t := Type{Kind: code[0]}
	t.Size, _ = strconv.Atoi(code[1:])
	switch code {
	case "b1":
		t.Kind = 'u'
	case "f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8":
	default:
		if t.Kind != 'S' && t.Kind != 'U' || t.Size < 1 || t.Size > maxHeader {
			return t, fmt.Errorf("the array's type %.20q is not a real number of up to 64 bits; convert it with astype(\"float64\")", name)
		}
		if t.Kind == 'U' {
			t.Size *= 4
		}
	}
	t.Swapped = t.Size > 1 && (name[0] == '>' && !bigEndianMachine() || name[0] == '<' && bigEndianMachine())
	return t, nil
}

// EncodeHeader returns the header of a .npy file of rows in the machine's byte order.
func EncodeHeader(t Type, shape ...int) []byte {
	order, sizes := '<', ""
	if bigEndianMachine() {
		order = '>'
	}
	for _, n := range shape {
		sizes += strconv.Itoa(n) + ", "
	}
	const length = 128 - 10
	text := fmt.Sprintf("{'descr': '%c%c%d', 'fortran_order': False, 'shape': (%s), }", order, t.Kind, t.Size, strings.TrimSuffix(sizes, " "))
	return fmt.Appendf([]byte(Magic+"\x01\x00"), "%c\x00%-*s\n", length, length-1, text)
}
