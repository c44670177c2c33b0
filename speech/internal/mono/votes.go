package mono

import "math"

const (
	// sureness turns a place between the voices, which lie at ±1, into a vote.
	sureness = 1.5
	// settlingSteps is how often the votes of neighbours in time are passed around.
	settlingSteps = 3
)

// axis maps two centres to -1 and 1.
type axis struct{ middle, scale float64 }

func (a axis) place(x float64) float64 { return (x - a.middle) * a.scale }

func vote(place float64) float64 { return math.Tanh(sureness * place) }

// twoMeans is k-means on a line, weighted by the squares of roots. The mean
// alone would be a poor border where one voice says much more than the other.
func twoMeans(values, roots []float64) (a axis) {
	for i, x := range values {
		a.middle += roots[i] * roots[i] * x
	}
	for range 10 {
		var sums, masses [2]float64
		for i, x := range values {
			side := 0
			if x > a.middle {
				side = 1
			}
			sums[side], masses[side] = sums[side]+roots[i]*roots[i]*x, masses[side]+roots[i]*roots[i]
		}
		if masses[0] == 0 || masses[1] == 0 {
			break
		}
		low, high := sums[0]/masses[0], sums[1]/masses[1]
		a = axis{(low + high) / 2, 2 / (high - low)}
	}
	return a
}

// pullOn is the Nyström extension of the cut to a track, by the lasting cues.
func (v *Voices) pullOn(t *Track) (pull float64) {
	for i, a := range v.anchors {
		if a.first != t.first || a.octaves[0] != t.octaves[0] {
			cues := v.lasting(t, a)
			pull += dot(v.weights.Cues, cues[:]) * v.pulls[i]
		}
	}
	return pull
}

// votes says how surely each track of a stretch is of the first voice, from -1 to 1. The anchors
// keep the voices apart over the whole recording, and the passing cues settle what those leave open.
func (v *Voices) votes(tracks []*Track) []float64 {
	n := len(tracks)
	pulls, votes, links := make([]float64, n), make([]float64, n), make([]float64, n*n)
	for i, a := range tracks {
		pulls[i] = v.pullOn(a)
		votes[i] = vote(v.side.place(pulls[i]))
		for j, b := range tracks[:i] {
			cues := v.passing(a, b)
			link := dot(v.weights.Cues[lastingCues:], cues[:]) / v.nearbyMass
			links[i*n+j], links[j*n+i] = link*b.mass, link*a.mass
		}
	}
	for range settlingSteps {
		for i, pull := range pulls {
			for j, link := range links[i*n:][:n] {
				pull += link * votes[j]
			}
			votes[i] = (votes[i] + vote(v.side.place(pull))) / 2
		}
	}
	return votes
}
