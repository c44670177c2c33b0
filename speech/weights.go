package speech

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/ascfast/ascfast/speech/internal/mono"
)

//go:embed default.weights
var defaultWeights string

// Weights is what separation on one microphone has learned: how to find
// pitches, how much each cue says about two tracks, and how to share out the spectrogram.
type Weights struct{ learned mono.Weights }

// DefaultWeights returns the weights that ship with the package. They were learned from
// 48 readers of LibriSpeech (Panayotov, Chen, Povey and Khudanpur, 2015; CC BY 4.0).
func DefaultWeights() *Weights {
	w, err := LoadWeights(strings.NewReader(defaultWeights))
	if err != nil {
		panic(err)
	}
	return w
}

// LoadWeights reads what [Weights.Save] wrote.
func LoadWeights(r io.Reader) (*Weights, error) {
	learned, err := mono.ReadWeights(r)
	if err != nil {
		return nil, fmt.Errorf("no weights for voices can be read from it: %w", err)
	}
	return &Weights{learned}, nil
}

// Save writes the weights.
func (w *Weights) Save(out io.Writer) error { return w.learned.Write(out) }

// WithEqualCues returns a copy in which every cue counts the same, to show what learning their weights adds.
func (w *Weights) WithEqualCues() *Weights {
	equal := *w
	equal.learned.Cues = mono.EqualCues()
	return &equal
}

func (w *Weights) check() error {
	if w.learned.Mask == nil {
		return errors.New("the weights are empty; get them from DefaultWeights, LoadWeights or Learn")
	}
	return nil
}
