package speech

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tphakala/go-wav/pcm"

	"github.com/ascfast/ascfast/internal/lab/voices"
)

func open(t *testing.T, file []byte) (*Recording, [][]float32) {
	t.Helper()
	r, err := OpenWAV(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	channels, err := r.read(0, r.length)
	if err != nil {
		t.Fatal(err)
	}
	return r, channels
}

func TestSampleFormats(t *testing.T) {
	man, woman := voices.Man(1).Say(8000, 1, 0), voices.Woman(1).Say(8000, 1, 0)
	channels := [][]float32{voices.Mix(man, voices.Scaled(woman, 0.3)), voices.Mix(woman, voices.Scaled(man, 0.3))}
	for _, format := range []sampleFormat{{8, false}, {16, false}, {24, false}, {32, false}, {32, true}, {64, true}} {
		t.Run(fmt.Sprint(format), func(t *testing.T) {
			mix, samples := open(t, voices.WAV(8000, format.bits, format.float, channels...))
			var first, second bytes.Buffer
			if _, err := SeparateWAV(t.Context(), mix, []io.Writer{&first, &second}, Options{}); err != nil {
				t.Fatal(err)
			}
			written, a := open(t, first.Bytes())
			_, b := open(t, second.Bytes())
			if want := (sampleFormat{max(16, format.bits), format.float}); written.format != want || written.rate != 8000 || written.length != len(man) {
				t.Fatalf("the voice is %+v", written)
			}
			step := math.Ldexp(1, 1-min(format.bits, 20))
			for c, channel := range channels {
				for i, x := range channel {
					if math.Abs(float64(samples[c][i]-x)) > step || math.Abs(float64(a[c][i]+b[c][i]-x)) > 2*step {
						t.Fatalf("sample %d of channel %d, %g, was read as %g and written as %g + %g", i, c, x, samples[c][i], a[c][i], b[c][i])
					}
				}
			}
		})
	}
}

func TestHeadersAsProgramsWriteThem(t *testing.T) {
	const dataChunk = 36
	plain := voices.WAV(8000, 16, false, voices.Man(1).Say(8000, 1, 0))
	_, want := open(t, plain)
	sized := func(size uint32) []byte {
		file := slices.Clone(plain)
		binary.LittleEndian.PutUint32(file[dataChunk+4:], size)
		return file
	}
	var large bytes.Buffer
	if err := pcm.EncodeInterleaved(&large, pcm.Config{SampleRate: 8000, Channels: 1, BitDepth: 16, Extensible: true, RF64: pcm.RF64Always}, plain[dataChunk+8:]); err != nil {
		t.Fatal(err)
	}
	tags := []byte("LIST\x05\x00\x00\x00INFOx\x00")
	for name, file := range map[string][]byte{
		"RF64, extensible":  large.Bytes(),
		"tags first":        slices.Concat(plain[:dataChunk], tags, plain[dataChunk:]),
		"tags last":         slices.Concat(plain, tags),
		"through a pipe":    sized(math.MaxUint32),
		"never finished":    sized(0),
		"promises too much": sized(1 << 30),
	} {
		if r, got := open(t, file); !slices.Equal(got[0], want[0]) || (r.missing > 0) != (name == "promises too much") {
			t.Errorf("%s: %d samples, and %d missing", name, r.length, r.missing)
		}
	}
}

func TestMuLaw(t *testing.T) {
	file := voices.WAV(8000, 8, false, make([]float32, 3))
	file[20] = 7
	copy(file[44:], []byte{0xff, 0x80, 0x00})
	if r, got := open(t, file); !slices.Equal(got[0], []float32{0, 32124.0 / 32768, -32124.0 / 32768}) || r.format != (sampleFormat{16, false}) {
		t.Errorf("the samples are %v, in %+v", got, r.format)
	}
}

func TestFilesThatAreRefused(t *testing.T) {
	sound := make([]float32, 100)
	plain := voices.WAV(8000, 16, false, sound)
	compressed := slices.Clone(plain)
	compressed[20] = 2
	for want, file := range map[string][]byte{
		"not a WAV file":  []byte("fLaC and then a good many bytes"),
		"save it as PCM":  compressed,
		"header":          plain[:30],
		"no samples":      plain[:44],
		"has 3 channels":  voices.WAV(8000, 16, false, sound, sound, sound),
		"rate is 4000 Hz": voices.WAV(4000, 16, false, sound),
	} {
		if _, err := OpenWAV(bytes.NewReader(file), int64(len(file))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}

func TestLoudSamplesAreHeldAtFullScale(t *testing.T) {
	var file bytes.Buffer
	w, err := newWAVWriter(&file, &Recording{rate: 8000, channels: 1, length: 3, format: sampleFormat{16, false}})
	if err != nil {
		t.Fatal(err)
	}
	if err := w.write([][]float32{{1.5, -1.5, 0.5}}); err != nil {
		t.Fatal(err)
	}
	if _, got := open(t, file.Bytes()); !slices.Equal(got[0], []float32{32767.0 / 32768, -1, 0.5}) || w.clipped != 2 {
		t.Errorf("the samples are %v, and %d count as clipped", got, w.clipped)
	}
}
