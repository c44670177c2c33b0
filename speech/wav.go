package speech

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	wav "github.com/tphakala/go-wav"
	"github.com/tphakala/go-wav/pcm"
)

// sampleFormat is how a WAV file stores a sample.
type sampleFormat struct {
	bits  int
	float bool
}

// OpenWAV returns the recording in a WAV file of the given size. It reads the
// samples only as they are needed, so the file must stay open.
func OpenWAV(file io.ReaderAt, size int64) (*Recording, error) {
	section := io.NewSectionReader(file, 0, size)
	decoder, err := pcm.NewDecoder(section)
	if err == nil {
		_, err = decoder.SeekToFrame(0)
	}
	switch {
	case errors.Is(err, wav.ErrNotRIFF):
		return nil, errors.New("not a WAV file; convert it to one first")
	case errors.Is(err, wav.ErrUnsupported):
		return nil, fmt.Errorf("this kind of WAV file cannot be read; save it as PCM or float (%w)", err)
	case err != nil:
		return nil, fmt.Errorf("the WAV header cannot be read (%w)", err)
	}
	info := decoder.Info()
	start, _ := section.Seek(0, io.SeekCurrent)
	r := &Recording{rate: info.SampleRate, channels: info.Channels, length: int(size-start) / (info.Channels * info.SourceBitDepth / 8)}
	if promised := int(min(info.TotalFrames, math.MaxInt)); info.DataSizeKnown {
		r.length, r.missing = min(r.length, promised), max(0, promised-r.length)
	}
	r.format = sampleFormat{max(16, info.BitDepth), info.Format == wav.SampleFormatFloat}
	r.load = func(channels [][]float32, first int) error {
		return r.format.decode(channels, io.NewSectionReader(file, 0, size), first)
	}
	return r.checked()
}

func (f sampleFormat) decode(channels [][]float32, file io.Reader, first int) error {
	// Floats are read as they are, since they may lie beyond full scale.
	width, options := f.bits/8, []pcm.Option(nil)
	if !f.float {
		width, options = 4, append(options, pcm.WithConvertTo(32))
	}
	decoder, err := pcm.NewDecoder(file, options...)
	if err != nil {
		return err
	}
	if _, err := decoder.SeekToFrame(int64(first)); err != nil {
		return err
	}
	data := make([]byte, len(channels)*len(channels[0])*width)
	if _, err := io.ReadFull(decoder, data); err != nil {
		return fmt.Errorf("the samples cannot be read: %w", err)
	}
	for c, channel := range channels {
		for i := range channel {
			switch sample := data[(i*len(channels)+c)*width:]; {
			case !f.float:
				channel[i] = float32(int32(binary.LittleEndian.Uint32(sample))) / (1 << 31)
			case width == 4:
				channel[i] = math.Float32frombits(binary.LittleEndian.Uint32(sample))
			default:
				channel[i] = float32(math.Float64frombits(binary.LittleEndian.Uint64(sample)))
			}
		}
	}
	return nil
}

// wavWriter writes a file with the rate, channels, length and sample format of a recording.
type wavWriter struct {
	*pcm.Encoder
	format sampleFormat
	data   []byte
	// clipped counts the samples that lay beyond full scale.
	clipped int
}

func newWAVWriter(out io.Writer, like *Recording) (*wavWriter, error) {
	config := pcm.Config{SampleRate: like.rate, Channels: like.channels, BitDepth: like.format.bits, TotalFrames: uint64(like.length)}
	if like.format.float {
		config.Format = wav.SampleFormatFloat
	}
	// The length is known, so the encoder has no need to seek, which fails on a pipe.
	encoder, err := pcm.NewEncoder(struct{ io.Writer }{out}, config)
	return &wavWriter{Encoder: encoder, format: like.format}, err
}

func (w *wavWriter) write(channels [][]float32) error {
	width, full := w.format.bits/8, math.Ldexp(1, w.format.bits-1)
	data := w.data[:0]
	for i := range channels[0] {
		for _, channel := range channels {
			var bits uint64
			switch x := float64(channel[i]); {
			case !w.format.float:
				rounded := int64(math.RoundToEven(x * full))
				held := max(-int64(full), min(int64(full)-1, rounded))
				if bits = uint64(held); held != rounded {
					w.clipped++
				}
			case width == 4:
				bits = uint64(math.Float32bits(channel[i]))
			default:
				bits = math.Float64bits(x)
			}
			data = binary.LittleEndian.AppendUint64(data, bits)[:len(data)+width]
		}
	}
	w.data = data
	_, err := w.Write(data)
	return err
}
