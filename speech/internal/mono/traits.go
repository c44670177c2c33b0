package mono

import (
	"math"

	"github.com/ascfast/ascfast/speech/internal/dsp"
)

// The traits of a track: what stays much the same while one person speaks. Each is a short vector.
const (
	// meanPitch is in octaves.
	meanPitch = iota
	// envelope is the first cosine coefficients of the level at the harmonics.
	envelope
	// bands is the logarithm of each band's share of the mass.
	bands
	// loudness is the logarithm of the mass in a frame.
	loudness
	// fundamental is the level of the first harmonic.
	fundamental
	// breathiness is how far the first harmonic lies above the second and the third.
	breathiness
	// clarity is the contrast of the harmonics in the lower and in the upper spectrum.
	clarity
	// Each coefficient and each pair of bands is also a trait of its own, since some tell
	// more of the speaker, and others of the vowel.
	firstCoefficient
	firstBands = firstCoefficient + envelopeCoefficients
	traitCount = firstBands + bandCount/2
)

const (
	envelopePlaces       = 28
	envelopeCoefficients = 10
	bandCount            = 14
	// A track is no solo if, within soloReach frames, the share duet of the mass is not that of each frame's strongest pitch.
	soloReach, duet = 40, 0.15
)

// profile sums what a track's frames show, each weighted by its mass.
type profile struct {
	mass, octave float32
	levels       [envelopePlaces]float32
	bands        [bandCount]float32
	harmonics    [3]float32
	contrasts    [2]float32
}

// describe gives the tracks their masses and traits. The stretch begins at frame first.
func (s *Stretch) describe(first int) {
	var bandOf [Bins]int
	for f := range bandOf {
		bandOf[f] = int(bandCount * math.Sqrt(float64(f)/Bins))
	}
	profiles := make([]profile, len(s.tracks))
	strongest, totals := make([]float32, s.frames), make([]float32, s.frames)
	for t, points := range s.points {
		amplitude, level, contrast := s.amplitude.Row(t), s.level.Row(t), s.contrast.Row(t)
		for i := range points {
			p, sums := &points[i], &profiles[points[i].track]
			mass := float32(quietest)
			for f, share := range p.share {
				part := share * amplitude[f*padding]
				mass, sums.bands[bandOf[f]] = mass+part, sums.bands[bandOf[f]]+part
			}
			strongest[t], totals[t] = max(strongest[t], mass), totals[t]+mass
			sums.mass, sums.octave = sums.mass+mass, sums.octave+mass*p.octave
			for place := range sums.levels {
				// Places crowd at the low end, as the ear's bands do.
				height := float32(place+5) / (envelopePlaces + 5)
				harmonic, _ := nearestHarmonic(height * height * Bins * binHz / p.hz)
				f := fineBin(harmonic * p.hz)
				sums.levels[place] += mass * level[f]
				sums.contrasts[2*place/envelopePlaces] += mass * contrast[f]
			}
			for h := range sums.harmonics {
				sums.harmonics[h] += mass * level[fineBin(float32(h+1)*p.hz)]
			}
		}
	}
	nearStrongest, nearTotals := make([]float32, s.frames), make([]float32, s.frames)
	dsp.RunningMean(nearStrongest, strongest, soloReach)
	dsp.RunningMean(nearTotals, totals, soloReach)
	for i, track := range s.tracks {
		middle := track.middle() - first
		track.solo = max(0, 1-(1-nearStrongest[middle]/nearTotals[middle])/duet)
		track.mass = float64(profiles[i].mass) * s.unit
		track.traits = profiles[i].traits(len(track.octaves), float32(math.Log(s.unit)))
	}
}

// traits takes the logarithm of the scene's unit, so that levels compare across scenes.
func (p *profile) traits(frames int, logUnit float32) (traits [traitCount][]float32) {
	for c := range envelopeCoefficients {
		var sum float32
		for place, level := range p.levels {
			sum += level * float32(math.Cos(math.Pi*float64(c+1)*(float64(place)+0.5)/envelopePlaces))
		}
		traits[envelope] = append(traits[envelope], sum/p.mass)
	}
	for _, mass := range p.bands {
		traits[bands] = append(traits[bands], roughLog(mass/p.mass+0.005))
	}
	for c := range envelopeCoefficients {
		traits[firstCoefficient+c] = traits[envelope][c : c+1]
	}
	for pair := range bandCount / 2 {
		traits[firstBands+pair] = traits[bands][2*pair:][:2]
	}
	h := p.harmonics
	traits[meanPitch] = []float32{p.octave / p.mass}
	traits[loudness] = []float32{roughLog(p.mass/float32(frames)) + logUnit}
	traits[fundamental] = []float32{h[0]/p.mass + logUnit/2}
	traits[breathiness] = []float32{(h[0] - h[1]) / p.mass, (h[0] - h[2]) / p.mass}
	traits[clarity] = []float32{p.contrasts[0] / p.mass, p.contrasts[1] / p.mass}
	return traits
}
