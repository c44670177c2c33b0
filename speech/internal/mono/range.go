package mono

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// Pitches returns the mean pitch of each voice, in Hz.
func (v *Voices) Pitches() [2]float64 {
	return [2]float64{lowestPitchHz * math.Exp2(v.ranges[0].mean), lowestPitchHz * math.Exp2(v.ranges[1].mean)}
}

// pitchRange is a normal distribution over octaves.
type pitchRange struct{ mean, deviation float64 }

func rangesOf(anchors []*Track, pulls []float64) (ranges [2]pitchRange) {
	var octaves []float64
	var weights [2][]float64
	for i, a := range anchors {
		for _, octave := range a.octaves {
			octaves = append(octaves, float64(octave))
			for voice, sign := range [2]float64{1, -1} {
				weights[voice] = append(weights[voice], max(1e-12, sign*pulls[i])/float64(len(a.octaves)))
			}
		}
	}
	for voice := range ranges {
		mean, deviation := stat.PopMeanStdDev(octaves, weights[voice])
		ranges[voice] = pitchRange{mean, math.Hypot(deviation, widestStep)}
	}
	return ranges
}

// lean returns, from -1 to 1, how much likelier a pitch is for the first voice than for the second.
func lean(ranges [2]pitchRange, octave float32) float32 {
	var densities [2]float64
	for voice, r := range ranges {
		densities[voice] = 1e-3 + gaussian(float64(octave)-r.mean, r.deviation)/r.deviation
	}
	return float32((densities[0] - densities[1]) / (densities[0] + densities[1]))
}
