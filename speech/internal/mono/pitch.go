package mono

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"

	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/speech/internal/dsp"
)

const (
	// The candidate pitches run from 65 to 407 Hz.
	pitches       = 128
	lowestPitchHz = 65
	perOctave     = 48
	// combBins ends the comb at 2.5 kHz, above which harmonics blur.
	combBins = 640
	// The network looks at so many multiples of half the pitch, and reads the level of the first few.
	halfHarmonics = 24
	levelPlaces   = 12
	pitchInputs   = halfHarmonics + 4 + levelPlaces + 19
)

// pitchHz returns the frequency of a candidate, which may lie between two.
func pitchHz(candidate float32) float32 {
	return lowestPitchHz * float32(math.Exp2(float64(candidate)/perOctave))
}

// comb holds the harmonic patterns of the candidates.
type comb struct {
	// teeth has a column for each candidate: a cosine of zero mean and unit norm, decaying with the harmonic.
	teeth linalg.Matrix[float32]
	// places holds, for each multiple of the pitch that the network sees, every candidate's fine bin.
	places [][pitches]int
}

func newComb() *comb {
	c := &comb{teeth: linalg.NewMatrix[float32](combBins, pitches)}
	var multiples []float32
	for half := range halfHarmonics {
		multiples = append(multiples, float32(half+1)/2)
	}
	// Harmonics at the thirds betray a candidate that is three times the true pitch.
	multiples = append(multiples, 1.0/3, 2.0/3, 4.0/3, 5.0/3)
	c.places = make([][pitches]int, len(multiples))
	for p := range pitches {
		hz := pitchHz(float32(p))
		for i, multiple := range multiples {
			c.places[i][p] = fineBin(hz * multiple)
		}
		var tooth, decay [combBins]float64
		var sum, decaySum, norm float64
		for f := fineBin(hz / 4); f < combBins; f++ {
			harmonic := float64(f) * fineHz / float64(hz)
			decay[f] = 1 / math.Sqrt(max(1, harmonic))
			tooth[f] = decay[f] * math.Cos(2*math.Pi*harmonic)
			sum, decaySum = sum+tooth[f], decaySum+decay[f]
		}
		for f := range tooth {
			tooth[f] -= decay[f] * sum / decaySum
			norm += tooth[f] * tooth[f]
		}
		for f, v := range tooth {
			c.teeth.Row(f)[p] = float32(v / math.Sqrt(norm))
		}
	}
	return c
}

// scores returns the cosine between each candidate's comb and the root of each frame's amplitudes.
// The second plane has the scores once the best candidate's harmonics are damped, where a weaker voice shows.
func (c *comb) scores(e linalg.Engine, s *scene) (plain, residual dsp.Plane) {
	roots := linalg.NewMatrix[float32](s.frames, combBins)
	for t := range s.frames {
		row := roots.Row(t)
		for f, a := range s.amplitude.Row(t)[:combBins] {
			row[f] = float32(math.Sqrt(float64(a)))
		}
	}
	plain = c.cosines(e, roots)
	for t := range s.frames {
		row, perBin := roots.Row(t), fineHz/pitchHz(float32(argmax(plain.Row(t))))
		for f := range row {
			_, off := nearestHarmonic(float32(f) * perBin)
			row[f] *= 0.1 + 2*off
		}
	}
	return plain, c.cosines(e, roots)
}

func (c *comb) cosines(e linalg.Engine, roots linalg.Matrix[float32]) dsp.Plane {
	scores, norms := dsp.NewGrid[float32](roots.Rows, pitches), make([]float32, roots.Rows)
	linalg.Gemm(e, linalg.Wrap(roots.Rows, pitches, scores.Values), blas.NoTrans, roots, c.teeth)
	e.SIMD.SquaredNorms(norms, roots.Values, combBins)
	for t, norm := range norms {
		row, scale := scores.Row(t), float32(1/math.Sqrt(float64(norm)+1e-6))
		for p := range row {
			row[p] *= scale
		}
	}
	return scores
}

// nearestHarmonic rounds a multiple of the pitch to a harmonic, and says how far off it is.
func nearestHarmonic(multiple float32) (harmonic, off float32) {
	harmonic = float32(max(1, int32(multiple+0.5)))
	return harmonic, abs(multiple - harmonic)
}

// pitchFeatures makes the inputs of the pitch network, a frame at a time.
type pitchFeatures struct {
	*scene
	places [][pitches]int
	// The near planes hold the best score within two candidates, since pitch drifts between frames.
	plain, residual, nearPlain, nearResidual dsp.Plane
	batch
}

func (c *comb) features(e linalg.Engine, s *scene) *pitchFeatures {
	plain, residual := c.scores(e, s)
	for i := range plain.Values {
		// Inputs of about unit size train fastest.
		plain.Values[i], residual.Values[i] = 4*plain.Values[i], 4*residual.Values[i]
	}
	return &pitchFeatures{s, c.places, plain, residual, dilate(plain), dilate(residual), batch{pitches, make([]float32, 0, pitchInputs*pitches)}}
}

func dilate(scores dsp.Plane) dsp.Plane {
	near := dsp.NewGrid[float32](scores.Frames, pitches)
	for t := range scores.Frames {
		row, best := scores.Row(t), near.Row(t)
		for p := range best {
			best[p] = slices.Max(row[max(0, p-2):min(pitches, p+3)])
		}
	}
	return near
}

// of returns the inputs for every candidate of a frame. The next call overwrites them.
func (x *pitchFeatures) of(t int) []float32 {
	x.values = x.values[:0]
	level, contrast, plain := x.level.Row(t), x.contrast.Row(t), x.plain.Row(t)
	loudest, best := level[argmax(level)], argmax(plain)
	for i := range x.places {
		input := x.next()
		for p, f := range &x.places[i] {
			input[p] = contrast[f]
		}
	}
	for i := range levelPlaces {
		input := x.next()
		for p, f := range &x.places[i] {
			input[p] = level[f] - loudest + 1
		}
	}
	for _, shift := range [...]int{-3, -1, 0, 1, 3} {
		x.addShifted(plain, shift)
	}
	for _, step := range [...]int{-4, -2, -1, 1, 2, 4} {
		x.addShifted(x.nearPlain.Row(t+step), 0)
	}
	x.addShifted(x.residual.Row(t), 0)
	x.addShifted(x.nearResidual.Row(t-2), 0)
	x.addShifted(x.nearResidual.Row(t+2), 0)
	x.addConstant(plain[best])
	x.addConstant(loudest)
	height, above, apart := x.next(), x.next(), x.next()
	for p := range pitches {
		height[p], above[p] = float32(p-pitches/2)/perOctave, float32(p-best)/perOctave
		apart[p] = min(1, 4*abs(above[p]))
	}
	return x.values
}

// peakOffset returns how far the top of a parabola through row[p] and its neighbours lies from p.
func peakOffset(row []float32, p int) float32 {
	if p == 0 || p == len(row)-1 {
		return 0
	}
	if bend := 2*row[p] - row[p-1] - row[p+1]; bend > 0 {
		return max(-1, min(1, (row[p+1]-row[p-1])/(2*bend)))
	}
	return 0
}
