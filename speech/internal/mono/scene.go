package mono

import (
	"math"

	"github.com/ascfast/ascfast/speech/internal/dsp"
)

const (
	// WindowSeconds is long enough to resolve the harmonics of a low voice.
	WindowSeconds = 0.064
	// Bins is the number of bins that are looked at.
	Bins  = 256
	binHz = 1 / WindowSeconds
	// padding is how many times finer the spectrum is in which harmonics are looked up.
	padding  = 4
	fineBins = padding * Bins
	fineHz   = binHz / padding
	// quietest is the amplitude, against the scene's typical one, below which levels flatten out.
	quietest = 0.003
	// contrastHz is the band that a level is compared with.
	contrastHz = 250
)

// scene is a few seconds of sound, in the forms that the stages read.
// Amplitudes are relative to the scene's own, so that its loudness does not matter.
type scene struct {
	frames   int
	spectrum dsp.Spectrogram
	// unit is the amplitude that counts as 1.
	unit float64
	// These have fineBins columns. level is half the natural logarithm of the
	// amplitude, and contrast is the level less the mean of its band.
	amplitude, level, contrast dsp.Plane
}

// newScene reads the lowest Bins bins of a spectrogram.
func newScene(spectrum dsp.Spectrogram) *scene {
	plane := func() dsp.Plane { return dsp.NewGrid[float32](spectrum.Frames, fineBins) }
	s := &scene{spectrum.Frames, spectrum.Band(Bins), math.SmallestNonzeroFloat32, plane(), plane(), plane()}
	var power float64
	for _, x := range s.spectrum.Values {
		power += dsp.Power(x)
	}
	s.unit = max(s.unit, math.Sqrt(power/float64(len(s.spectrum.Values))))
	for i, x := range s.spectrum.Values {
		s.spectrum.Values[i] = complex(float32(float64(real(x))/s.unit), float32(float64(imag(x))/s.unit))
	}

	short, long, samples := dsp.NewFFT(2*Bins), dsp.NewFFT(2*fineBins), make([]float64, 2*fineBins)
	for t := range s.frames {
		copy(samples, short.Inverse(s.spectrum.Row(t)))
		amplitude, level, contrast := s.amplitude.Row(t), s.level.Row(t), s.contrast.Row(t)
		for f, x := range long.Forward(samples)[:fineBins] {
			amplitude[f] = float32(math.Sqrt(real(x)*real(x)+imag(x)*imag(x))) * (0.5 / Bins)
			level[f] = roughLog(amplitude[f]+quietest) / 2
		}
		dsp.RunningMean(contrast, level, contrastHz/2/fineHz)
		for f, mean := range contrast {
			contrast[f] = 2 * (level[f] - mean)
		}
	}
	return s
}

// roughLog is the natural logarithm to within 0.006, at a fraction of the cost of math.Log.
func roughLog(x float32) float32 {
	bits := math.Float32bits(x)
	fraction := float32(bits&(1<<23-1)) / (1 << 23)
	return math.Ln2 * (float32(int32(bits>>23)-127) + fraction + 0.3466*fraction*(1-fraction))
}

// fineBin returns the fine bin nearest to a frequency.
func fineBin(hz float32) int { return max(0, min(int(hz*(1/fineHz)+0.5), fineBins-1)) }

// instantaneous returns the frequency, in Hz, of the sinusoid that dominates
// each bin. It is read from how far the phase turns from frame to frame.
func (s *scene) instantaneous() dsp.Plane {
	hz := dsp.NewGrid[float32](s.frames, Bins)
	// A sinusoid at the centre of bin f turns by f quarters in a hop.
	unturn := [dsp.Overlap]complex64{1, -1i, -1, 1i}
	for t := range s.frames {
		before, after, row := s.spectrum.Row(t-1), s.spectrum.Row(t+1), hz.Row(t)
		for f, x := range s.spectrum.Row(t) {
			turn := (x*dsp.Conj(before[f]) + after[f]*dsp.Conj(x)) * unturn[f%dsp.Overlap]
			row[f] = binHz * float32(float64(f)+math.Atan2(float64(imag(turn)), float64(real(turn)))*dsp.Overlap/(2*math.Pi))
		}
	}
	return hz
}

// coarse returns every padding-th column of a fine plane.
func coarse(fine dsp.Plane) dsp.Plane {
	p := dsp.NewGrid[float32](fine.Frames, Bins)
	for i := range p.Values {
		p.Values[i] = fine.Values[i*padding]
	}
	return p
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

func gaussian(distance, width float64) float64 {
	return math.Exp(-distance * distance / (2 * width * width))
}

func argmax(values []float32) (best int) {
	for i, v := range values {
		if v > values[best] {
			best = i
		}
	}
	return best
}

// batch lays a network's inputs out one after another, each for all cases.
type batch struct {
	cases  int
	values []float32
}

// next adds an input, for the caller to fill.
func (b *batch) next() []float32 {
	b.values = b.values[:len(b.values)+b.cases]
	return b.values[len(b.values)-b.cases:]
}

func (b *batch) addConstant(v float32) {
	input := b.next()
	for i := range input {
		input[i] = v
	}
}

// addShifted adds the input row[i+shift]. Cases that would fall off the row keep their own value.
func (b *batch) addShifted(row []float32, shift int) {
	input := b.next()
	if copy(input, row); shift != 0 {
		copy(input[max(0, -shift):], row[max(0, shift):])
	}
}
