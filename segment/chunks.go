package segment

import (
	"bytes"
	"encoding/binary"
	"iter"
)

// The second bytes of JPEG's markers.
const app1, firstRestart, endOfImage, startOfScan = 0xe1, 0xd0, 0xd9, 0xda

// jpegSegments yields the marker and the data of each segment. The data of a scan is its coded pixels.
func jpegSegments(file []byte) iter.Seq2[byte, []byte] {
	return func(yield func(byte, []byte) bool) {
		for rest := toMarker(from(file, 2)); len(rest) >= 4 && rest[1] != endOfImage; {
			after := from(rest, 2+max(int64(binary.BigEndian.Uint16(rest[2:])), 2))
			marker, data, next := rest[1], rest[4:len(rest)-len(after)], toMarker(after)
			if marker == startOfScan {
				data = after[:len(after)-len(next)]
			}
			if rest = next; !yield(marker, data) {
				return
			}
		}
	}
}

// toMarker skips padding, coded pixels and their restart markers.
func toMarker(data []byte) []byte {
	for {
		at := bytes.IndexByte(data, 0xff)
		if at < 0 || at == len(data)-1 {
			return nil
		}
		if marker := data[at+1]; marker != 0 && marker != 0xff && marker&^7 != firstRestart {
			return data[at:]
		}
		data = data[at+1:]
	}
}

// pngChunks yields the name and the data of each chunk. Its length comes before them, and a checksum after.
func pngChunks(file []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for rest := from(file, 8); len(rest) >= 8 && string(rest[4:8]) != "IEND"; {
			after := from(rest, 8+int64(binary.BigEndian.Uint32(rest)))
			if !yield(string(rest[4:8]), rest[8:len(rest)-len(after)]) {
				return
			}
			rest = from(after, 4)
		}
	}
}

// from returns data[offset:], or nothing if that is past the end.
func from(data []byte, offset int64) []byte { return data[min(offset, int64(len(data))):] }
