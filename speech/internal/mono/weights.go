package mono

import (
	"io"
	"slices"

	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/internal/modelfile"
	"github.com/ascfast/ascfast/speech/internal/network"
)

// Weights is all that is learned.
type Weights struct {
	Pitch, Mask network.Network
	// Cues weighs the similarities of two tracks. A weight may be negative.
	Cues []float32
}

// EqualCues returns the weights that learning starts from.
func EqualCues() []float32 { return slices.Repeat([]float32{1}, cueCount) }

type array struct {
	name   string
	values *[]float32
	size   int
}

func (w *Weights) arrays() []array {
	return []array{
		{"speech.pitch", (*[]float32)(&w.Pitch), network.Size(pitchInputs)},
		{"speech.cues", &w.Cues, cueCount},
		{"speech.mask", (*[]float32)(&w.Mask), network.Size(maskInputs)},
	}
}

// Write saves the weights in the container of models.
func (w Weights) Write(out io.Writer) error {
	var file modelfile.File
	for _, a := range w.arrays() {
		modelfile.Put(&file, a.name, *a.values)
	}
	return file.Write(out)
}

// ReadWeights reads what Write wrote.
func ReadWeights(r io.Reader) (w Weights, err error) {
	file, err := modelfile.Read(r)
	if err != nil {
		return w, err
	}
	for _, a := range w.arrays() {
		*a.values = modelfile.Get[float32](file, a.name)
		file.Require(len(*a.values) == a.size, a.name)
	}
	return w, file.Err()
}

// Separator applies a set of weights. Several goroutines may use it at once.
type Separator struct {
	engine  linalg.Engine
	weights Weights
	comb    *comb
}

// NewSeparator returns a separator that computes on the given engine.
func NewSeparator(e linalg.Engine, w Weights) *Separator { return &Separator{e, w, newComb()} }
