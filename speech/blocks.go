package speech

import (
	"fmt"
	"math"

	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/speech/internal/dsp"
)

// blocks cuts a recording's frames into runs that are worked on one at a time.
type blocks struct {
	mix *Recording
	// window is in samples. A block has size frames, and is read with margin more on each side.
	window, size, margin int
	// transforms has one for each worker, made when first needed.
	transforms []*dsp.Transform
}

// block is frames [lo, hi) of a recording, within spectra that begin at frame first.
type block struct {
	first, lo, hi int
	spectra       []dsp.Spectrogram
}

func (j *job) newBlocks(windowSeconds float64, size, margin int) blocks {
	window := dsp.WindowSize(windowSeconds * float64(j.mix.rate))
	return blocks{j.mix, window, size, margin, make([]*dsp.Transform, j.engine.Pool.Threads())}
}

func (b blocks) hop() int       { return b.window / dsp.Overlap }
func (b blocks) bins() int      { return b.window/2 + 1 }
func (b blocks) binHz() float64 { return float64(b.mix.rate) / float64(b.window) }
func (b blocks) frames() int    { return parallel.BlockCount(b.mix.length, b.hop()) + dsp.Overlap - 1 }
func (b blocks) count() int     { return parallel.BlockCount(b.frames(), b.size) }

func (b blocks) transform(worker int) *dsp.Transform {
	if b.transforms[worker] == nil {
		b.transforms[worker] = dsp.NewTransform(b.window)
	}
	return b.transforms[worker]
}

func (b blocks) read(worker, index int) (block, error) {
	lo, hi := index*b.size, min((index+1)*b.size, b.frames())
	first := max(0, lo-b.margin)
	spectra, err := b.mix.spectra(b.transform(worker), first, min(hi+b.margin, b.frames()))
	return block{first, lo, hi, spectra}, err
}

// sample returns what look makes of at most count blocks. They are spread over
// the recording by loudness, so that pauses, however long, take few of them.
func sample[T any](j *job, b blocks, count int, look func(block) T) ([]T, error) {
	report(j.opts.Runtime, StageListen, 0, 0)
	loudness := make([]float64, b.count())
	err := j.engine.Pool.Try(len(loudness), func(_, i int) error {
		channels, err := b.mix.read(i*b.size*b.hop(), b.size*b.hop())
		var power float64
		for _, samples := range channels {
			// Differences ignore an offset, and most of any rumble.
			for at, x := range samples[1:] {
				power += float64(x-samples[at]) * float64(x-samples[at])
			}
		}
		// The fourth root leaves a soft voice its share.
		loudness[i] = math.Sqrt(math.Sqrt(power))
		return err
	})
	if err != nil {
		return nil, err
	}
	picks, _ := dsp.Draw(loudness, count)
	if len(picks) == 0 {
		return nil, fmt.Errorf("%w: the recording is silent", ErrNoSpeech)
	}
	seen := make([]T, len(picks))
	return seen, j.engine.Pool.Try(len(picks), func(worker, i int) error {
		picked, err := b.read(worker, picks[i])
		if err == nil {
			seen[i] = look(picked)
		}
		return err
	})
}
