package mono

import (
	"math"

	"github.com/ascfast/ascfast/speech/internal/dsp"
	"github.com/ascfast/ascfast/speech/internal/network"
)

// What each voice's pitches say about a bin. All but share are weighted by their salience.
const (
	// share is the part of the bin that the harmonics explain.
	share = iota
	// lobe is how far the bin lies within the main lobe of a harmonic.
	lobe
	// tuned is how near the bin's instantaneous frequency lies to a harmonic.
	tuned
	// These compare the bin's level with those of the nearest harmonic and of its two neighbours.
	nearestLevel
	lowerLevel
	upperLevel
	// standing is the mean contrast of those three harmonics.
	standing
	// These are share and lobe, times how well the pitch suits the voice.
	suitedShare
	suitedLobe
	claimCount
)

const (
	maskInputs = 2*(claimCount+16) + 18
	// lobeHz is half the width of the Hann window's main lobe.
	lobeHz = 2 * binHz
)

// claim is what the tracks of one voice say about the bins of a stretch.
type claim struct {
	planes [claimCount]dsp.Plane
	// frames has two columns: the summed salience, and that times the pitch.
	frames dsp.Plane
}

// maskFeatures makes the inputs of the mask network, a frame at a time.
type maskFeatures struct {
	frequency, level, contrast dsp.Plane
	claims                     [2]claim
	// leads holds the first voice's lead in amplitude, over boxes of several shapes.
	leads []dsp.Plane
	// The octaves between the voices, and those that they range over, say how far the votes can be trusted.
	interval, spread float32
	batch
}

func newMaskFeatures(s *Stretch, votes []float64, ranges [2]pitchRange) *maskFeatures {
	x := &maskFeatures{frequency: s.frequency, level: coarse(s.level), contrast: coarse(s.contrast), batch: batch{Bins, make([]float32, 0, maskInputs*Bins)}}
	for voice := range x.claims {
		c := &x.claims[voice]
		c.frames = dsp.NewGrid[float32](s.frames, 2)
		for i := range c.planes {
			c.planes[i] = dsp.NewGrid[float32](s.frames, Bins)
		}
	}
	x.interval, x.spread = float32(math.Abs(ranges[0].mean-ranges[1].mean)), float32(ranges[0].deviation+ranges[1].deviation)
	x.addClaims(s, votes, ranges)
	x.addLeads(s)
	return x
}

// addClaims gives each pitch's claims to the two voices, by its track's vote.
func (x *maskFeatures) addClaims(s *Stretch, votes []float64, ranges [2]pitchRange) {
	var rows [claimCount][Bins]float32
	for t, points := range s.points {
		for i := range points {
			p := &points[i]
			s.claimsOf(&rows, p, t)
			first, suits := float32(1+votes[p.track])/2, lean(ranges, p.octave)
			for voice, belongs := range [2]float32{first, 1 - first} {
				c := &x.claims[voice]
				for f := range Bins {
					rows[suitedShare][f], rows[suitedLobe][f] = suits*rows[share][f], suits*rows[lobe][f]
				}
				suits = -suits
				for kind := range rows {
					row := (*[Bins]float32)(c.planes[kind].Row(t))
					for f, v := range &rows[kind] {
						row[f] += belongs * v
					}
				}
				c.frames.Row(t)[0] += belongs * p.salience
				c.frames.Row(t)[1] += belongs * p.salience * (p.octave - 1)
			}
		}
	}
}

func (x *maskFeatures) addLeads(s *Stretch) {
	amplitude, lead := coarse(s.amplitude), dsp.NewGrid[float32](s.frames, Bins)
	for i, a := range amplitude.Values {
		lead.Values[i] = a * (x.claims[0].planes[share].Values[i] - x.claims[1].planes[share].Values[i])
	}
	for _, box := range [...][2]int{{1, 12}, {1, 50}, {6, 3}, {ExcerptFrames, 1}} {
		leads, totals := dsp.Blur(lead, box[0], box[1]), dsp.Blur(amplitude, box[0], box[1])
		for i, total := range totals.Values {
			leads.Values[i] *= 2 / (total + quietest)
		}
		x.leads = append(x.leads, leads)
	}
}

func (s *Stretch) claimsOf(rows *[claimCount][Bins]float32, p *point, t int) {
	level, contrast, frequency := s.level.Row(t), s.contrast.Row(t), s.frequency.Row(t)
	rows[share] = p.share
	perHz := 1 / p.hz
	for f, hz := range frequency {
		harmonic, off := nearestHarmonic(float32(f) * binHz * perHz)
		_, mistuned := nearestHarmonic(hz * perHz)
		nearest, lower, upper := fineBin(harmonic*p.hz), fineBin(max(1, harmonic-1)*p.hz), fineBin((harmonic+1)*p.hz)
		here := level[f*padding]
		rows[lobe][f] = p.salience * 2 * max(0, 1-off*p.hz*(1/lobeHz))
		rows[tuned][f] = p.salience * (1 - 4*min(mistuned, 0.5))
		rows[nearestLevel][f] = p.salience * 2 * (level[nearest] - here)
		rows[lowerLevel][f] = p.salience * (level[lower] - here)
		rows[upperLevel][f] = p.salience * (level[upper] - here)
		rows[standing][f] = p.salience * (contrast[nearest] + contrast[lower] + contrast[upper]) / 3
	}
}

// of returns the inputs for every bin of a frame. The next call overwrites them.
func (x *maskFeatures) of(t int) []float32 {
	x.values = x.values[:0]
	for _, c := range x.claims {
		for _, plane := range c.planes {
			x.addShifted(plane.Row(t), 0)
		}
		for _, at := range [...][2]int{{-4, 0}, {-2, 0}, {-1, 0}, {1, 0}, {2, 0}, {4, 0}, {0, -1}, {0, 1}} {
			x.addShifted(c.planes[share].Row(t+at[0]), at[1])
		}
		x.addShifted(c.planes[lobe].Row(t-2), 0)
		x.addShifted(c.planes[lobe].Row(t+2), 0)
		for _, step := range [...]int{-6, -2, 0, 2, 6} {
			x.addConstant(c.frames.Row(t + step)[0])
		}
		x.addConstant(c.frames.Row(t)[1])
	}
	for _, leads := range x.leads {
		x.addShifted(leads.Row(t), 0)
	}
	level := x.level.Row(t)
	for _, at := range [...][2]int{{-4, 0}, {-2, 0}, {2, 0}, {4, 0}, {0, -2}, {0, -1}, {0, 1}, {0, 2}} {
		x.addShifted(x.level.Row(t+at[0]), at[1])
		input := x.values[len(x.values)-Bins:]
		for f, here := range level {
			input[f] = 2 * (input[f] - here)
		}
	}
	x.addConstant(2 * x.interval)
	x.addConstant(2 * x.spread)
	x.addShifted(level, 0)
	x.addShifted(x.contrast.Row(t), 0)
	height, offset := x.next(), x.next()
	for f, hz := range x.frequency.Row(t) {
		height[f], offset[f] = roughLog(float32(f+2)/32), hz/binHz-float32(f)
	}
	return x.values
}

// Masks returns the first voice's share of each bin in frames [lo, hi) of a stretch.
// One more column has its share of all that lies above them.
func (v *Voices) Masks(s *Stretch, lo, hi int) dsp.Plane {
	features, runner := newMaskFeatures(s, v.votes(s.tracks), v.ranges), v.weights.Mask.NewRunner(v.engine, maskInputs, Bins)
	masks := dsp.NewGrid[float32](hi-lo, Bins+1)
	for t := lo; t < hi; t++ {
		mask, amplitude := masks.Row(t-lo), s.amplitude.Row(t)
		runner.Logits(mask[:Bins], features.of(t))
		for f, logit := range mask[:Bins] {
			mask[f] = network.Sigmoid(logit)
		}
		// Harmonics cannot be told apart up there, so it goes as the top octave does.
		var first, total float32
		for f := Bins / 2; f < Bins; f++ {
			a := amplitude[f*padding] + quietest
			first, total = first+a*mask[f], total+a
		}
		mask[Bins] = first / total
	}
	return masks
}
