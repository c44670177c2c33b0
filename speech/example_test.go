package speech_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/ascfast/ascfast/internal/lab/voices"
	"github.com/ascfast/ascfast/speech"
)

func ExampleSeparate() {
	// Three seconds of a man and a woman who talk at once. Any []float32 will do.
	samples := voices.Mix(voices.Man(1).Say(16000, 3, 0), voices.Woman(1).Say(16000, 3, 0))
	mix, err := speech.NewRecording(16000, samples)
	if err != nil {
		log.Fatal(err)
	}
	var separated [2][]float32
	result, err := speech.Separate(context.Background(), mix, 2, speech.Options{}, func(voice int, channels [][]float32) error {
		separated[voice] = append(separated[voice], channels[0]...)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	for i, voice := range result.Voices {
		fmt.Printf("%d samples, above 160 Hz: %t\n", len(separated[i]), voice.Pitch > 160)
	}
	// Output:
	// 48000 samples, above 160 Hz: false
	// 48000 samples, above 160 Hz: true
}

func ExampleSeparateWAV() {
	in, err := os.Open("interview.wav")
	if err != nil {
		log.Fatal(err)
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		log.Fatal(err)
	}
	mix, err := speech.OpenWAV(in, info.Size())
	if err != nil {
		log.Fatal(err)
	}
	var files []io.Writer
	for _, name := range []string{"low.wav", "high.wav"} {
		out, err := os.Create(name)
		if err != nil {
			log.Fatal(err)
		}
		defer out.Close()
		files = append(files, out)
	}
	if _, err := speech.SeparateWAV(context.Background(), mix, files, speech.Options{}); err != nil {
		log.Fatal(err)
	}
}
