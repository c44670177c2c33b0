package voices

import (
	"bytes"
	"encoding/binary"
	"math"
)

// WAV returns a file with the plain 44-byte header. It shares no code with the reader that it tests.
func WAV(rate, bits int, float bool, channels ...[]float32) []byte {
	var data []byte
	for i := range channels[0] {
		for _, channel := range channels {
			x := float64(channel[i])
			sample := uint64(int64(math.Round(math.Ldexp(x, bits-1))))
			switch {
			case float && bits == 32:
				sample = uint64(math.Float32bits(channel[i]))
			case float:
				sample = math.Float64bits(x)
			case bits == 8:
				sample += 128
			}
			data = binary.LittleEndian.AppendUint64(data, sample)[:len(data)+bits/8]
		}
	}
	tag, frame := uint16(1), len(channels)*bits/8
	if float {
		tag = 3
	}
	var file bytes.Buffer
	for _, field := range []any{
		[]byte("RIFF"), uint32(36 + len(data)), []byte("WAVEfmt "), uint32(16), tag, uint16(len(channels)),
		uint32(rate), uint32(rate * frame), uint16(frame), uint16(bits), []byte("data"), uint32(len(data)), data,
	} {
		_ = binary.Write(&file, binary.LittleEndian, field) // A buffer takes every one of these types.
	}
	return file.Bytes()
}
