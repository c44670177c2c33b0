package speech_test

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/ascfast/ascfast/internal/lab/voices"
	"github.com/ascfast/ascfast/speech"
)

// BenchmarkSeparate takes a minute of sound from a WAV file to WAV files.
func BenchmarkSeparate(b *testing.B) {
	const seconds = 60
	places := []place{{0.8, 5e-4}, {1.2, -4e-4}, {0.9, 2e-4}, {1.1, -1e-4}}
	for _, rate := range []int{16000, 48000} {
		for _, c := range []struct{ channels, k int }{{1, 2}, {2, 2}, {2, 4}} {
			b.Run(fmt.Sprintf("rate=%d/channels=%d/voices=%d", rate, c.channels, c.k), func(b *testing.B) {
				_, left, right := stage(rate, seconds, places[:c.k]...)
				file := voices.WAV(rate, 16, false, [][]float32{voices.Scaled(left, 0.5), voices.Scaled(right, 0.5)}[:c.channels]...)
				mix, err := speech.OpenWAV(bytes.NewReader(file), int64(len(file)))
				if err != nil {
					b.Fatal(err)
				}
				for b.Loop() {
					if _, err := speech.SeparateWAV(b.Context(), mix, slices.Repeat([]io.Writer{io.Discard}, c.k), speech.Options{}); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(seconds*float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
			})
		}
	}
}
