package modelfile

import (
	"encoding/binary"
	"slices"
)

// Element is the type of an array's entries.
type Element interface {
	byte | int32 | int64 | float32 | float64
}

// kindOf returns the letter that Python's struct module has for T.
func kindOf[T Element]() byte {
	switch any(T(0)).(type) {
	case int32:
		return 'i'
	case int64:
		return 'q'
	case float32:
		return 'f'
	case float64:
		return 'd'
	}
	return 'B'
}

// Put adds an array.
func Put[T Element](f *File, name string, values []T) {
	data, _ := binary.Append(nil, binary.LittleEndian, values) // Fails only for types of no fixed size.
	f.add(name, section{kindOf[T](), data})
}

// Get returns an array. One that is missing, of another type or not finite is a fault of the file.
func Get[T Element](f *File, name string) []T {
	values := GetUnchecked[T](f, name)
	f.Require(!slices.ContainsFunc(values, func(x T) bool { return x*0 != 0 }), name)
	return values
}

// GetUnchecked is Get that lets NaN and infinity through.
func GetUnchecked[T Element](f *File, name string) []T {
	s, size := f.sections[name], binary.Size(T(0))
	if !f.Require(s.kind == kindOf[T]() && len(s.data)%size == 0, name) {
		return nil
	}
	values := make([]T, len(s.data)/size)
	_, err := binary.Decode(s.data, binary.LittleEndian, values)
	f.Require(err == nil, name)
	return values
}

// GetOne returns the entry of an array of length one.
func GetOne[T Element](f *File, name string) T {
	values := Get[T](f, name)
	if !f.Require(len(values) == 1, name) {
		return 0
	}
	return values[0]
}

// PutLists adds lists of varying length, as the arrays name and name.lengths.
func PutLists[T Element](f *File, name string, lists [][]T) {
	lengths := make([]int32, len(lists))
	for i, list := range lists {
		lengths[i] = int32(len(list))
	}
	Put(f, name, slices.Concat(lists...))
	Put(f, name+".lengths", lengths)
}

// GetLists returns what PutLists added.
func GetLists[T Element](f *File, name string) [][]T {
	var lists [][]T
	values := Get[T](f, name)
	for _, length := range Get[int32](f, name+".lengths") {
		if !f.Require(length >= 0 && int(length) <= len(values), name) {
			return nil
		}
		lists, values = append(lists, values[:length:length]), values[length:]
	}
	f.Require(len(values) == 0, name)
	return lists
}

// PutStrings adds strings as lists of bytes.
func PutStrings(f *File, name string, texts []string) {
	lists := make([][]byte, len(texts))
	for i, text := range texts {
		lists[i] = []byte(text)
	}
	PutLists(f, name, lists)
}

// GetStrings returns what PutStrings added.
func GetStrings(f *File, name string) []string {
	var texts []string
	for _, list := range GetLists[byte](f, name) {
		texts = append(texts, string(list))
	}
	return texts
}
