package mono

import "math"

// A cue is a similarity of two tracks, from 0 to 1. The lasting cues compare
// traits, and hold across a recording. The passing ones vanish for tracks that lie apart in time.
const (
	lastingCues = traitCount + 6
	passingCues = 12
	cueCount    = lastingCues + passingCues
	// farthestGap is the number of frames past which the passing cues are zero.
	farthestGap = 120
)

// spreads holds the variance of each trait among the tracks of a recording.
type spreads [traitCount]float64

func spreadsOf(tracks []*Track) (s spreads) {
	total := totalMass(tracks)
	for trait := range s {
		mean := make([]float32, len(tracks[0].traits[trait]))
		for _, t := range tracks {
			for i, v := range t.traits[trait] {
				mean[i] += v * float32(t.mass/total)
			}
		}
		s[trait] = 1e-6
		for _, t := range tracks {
			s[trait] += squaredDistance(t.traits[trait], mean) * t.mass / total
		}
	}
	return s
}

func totalMass(tracks []*Track) (total float64) {
	for _, t := range tracks {
		total += t.mass
	}
	return total
}

func squaredDistance(a, b []float32) (sum float64) {
	for i, v := range a {
		sum += float64((v - b[i]) * (v - b[i]))
	}
	return sum
}

// cues returns the lasting cues of two tracks, followed by the passing ones.
func (s *spreads) cues(a, b *Track) (all [cueCount]float32) {
	lasting, passing := s.lasting(a, b), s.passing(a, b)
	copy(all[copy(all[:], lasting[:]):], passing[:])
	return all
}

func (s *spreads) likeness(a, b *Track, trait int) float32 {
	return float32(math.Exp(-squaredDistance(a.traits[trait], b.traits[trait]) / (2 * s[trait])))
}

func (s *spreads) lasting(a, b *Track) (cues [lastingCues]float32) {
	for trait := range traitCount {
		cues[trait] = s.likeness(a, b, trait)
	}
	interval := float64(a.traits[meanPitch][0] - b.traits[meanPitch][0])
	near := float32(gaussian(interval, 0.3))
	copy(cues[traitCount:], []float32{
		float32(gaussian(interval, 0.1)), near, float32(gaussian(interval, 0.7)),
		near * cues[bands], near * cues[envelope], 1,
	})
	return cues
}

func (s *spreads) passing(a, b *Track) (cues [passingCues]float32) {
	if b.first < a.first {
		a, b = b, a
	}
	gap := float64(b.first - a.last())
	if gap > farthestGap {
		return cues
	}
	// One voice has one pitch at a time, but a false track often runs an octave from a true one.
	var overlap, octave float64
	for t := b.first; t <= min(a.last(), b.last()); t++ {
		interval := abs(a.octaves[t-a.first] - b.octaves[t-b.first])
		overlap, octave = overlap+1, octave+gaussian(float64(interval)-1, 0.04)
	}
	if overlap > 0 {
		cues[0], cues[1] = float32(1-math.Exp(-overlap)), float32(1-math.Exp(-overlap/5))
		cues[2], cues[3] = float32(overlap)/float32(min(len(a.octaves), len(b.octaves))), float32(octave/overlap)
	}
	// A voice resumes near the pitch where it left off.
	step := float64(a.octaves[len(a.octaves)-1] - b.octaves[0])
	if b.last() > a.last() && gap > -4 {
		soon, later := gaussian(gap, 4), gaussian(gap, 16)
		small, modest := gaussian(step, 0.08), gaussian(step, 0.25)
		copy(cues[4:], []float32{
			float32(soon * small), float32(soon * modest), float32(later * small), float32(later * modest),
			float32(later), float32(soon*modest) * s.likeness(a, b, envelope),
		})
	}
	// Where people take turns, the one who speaks mostly goes on.
	solo := a.solo * b.solo
	cues[10], cues[11] = solo*float32(gaussian(max(0, gap), 12)), solo*float32(gaussian(max(0, gap), 40))
	return cues
}

func dot(weights, cues []float32) (sum float64) {
	for i, cue := range cues {
		sum += float64(weights[i] * cue)
	}
	return sum
}
