package stereo

import (
	"math"
	"slices"
)

const (
	// trialCount is the number of points whose directions are tried as a voice's.
	trialCount  = 100
	swapRounds  = 3
	polishSteps = 6
	// leastMisfit is about what rounding to 16 bits leaves.
	leastMisfit = 1e-5
)

// misfit is one less the cosine between a point and a direction. It knows nothing of wraps.
func (p point) misfit(d Direction) float64 { return max(0, 1-p.dot(d.at(p.hz))) }

func (p point) nearest(directions []Direction) (voice int, misfit float64) {
	misfit = math.Inf(1)
	for i, d := range directions {
		if m := p.misfit(d); m < misfit {
			voice, misfit = i, m
		}
	}
	return voice, misfit
}

// Misfit returns the median misfit of the points to their nearest directions.
// It is about 0.002 in the open air, and 0.01 to 0.1 in a room with echoes.
func (points Points) Misfit(directions []Direction) float64 {
	misfits := make([]float64, len(points))
	for i, p := range points {
		_, misfits[i] = p.nearest(directions)
	}
	return max(leastMisfit, median(misfits))
}

// refine lowers the sum of log(floor + misfit) over the points, a loss that cares little for strays.
func (points Points) refine(directions, ofPoints []Direction) {
	floor := points.Misfit(directions) / 2
	trials := slices.Clone(directions)
	for i := 0; i < len(ofPoints); i += 1 + len(ofPoints)/trialCount {
		trials = append(trials, ofPoints[i])
	}
	for voice, trial := range points.swap(trials, len(directions), floor) {
		directions[voice] = trials[trial]
	}
	for range polishSteps {
		points.polish(directions, floor)
	}
}

// swap starts from the first k trials, and exchanges one at a time for the best other, as k-medoids
// does. It mends a cut that gave a cluster to an echo or to a wrong wrap, and left two voices in one.
func (points Points) swap(trials []Direction, k int, floor float64) (chosen []int) {
	losses := make([][]float32, len(trials))
	for i, d := range trials {
		losses[i] = make([]float32, len(points))
		for j, p := range points {
			losses[i][j] = float32(math.Log(floor + p.misfit(d)))
		}
	}
	for voice := range k {
		chosen = append(chosen, voice)
	}
	for step := range swapRounds * k {
		voice := step % k
		without := slices.Clone(losses[chosen[(voice+1)%k]])
		for other := 2; other < k; other++ {
			for j, loss := range losses[chosen[(voice+other)%k]] {
				without[j] = min(without[j], loss)
			}
		}
		least := math.Inf(1)
		for trial := range trials {
			var sum float64
			for j, loss := range losses[trial] {
				sum += float64(min(loss, without[j]))
			}
			if sum < least {
				least, chosen[voice] = sum, trial
			}
		}
	}
	return chosen
}

// polish takes one step of reweighted least squares.
func (points Points) polish(directions []Direction, floor float64) {
	type sums struct{ angle, angleWeight, delay, delayWeight float64 }
	all := make([]sums, len(directions))
	for _, p := range points {
		voice, misfit := p.nearest(directions)
		s, at, weight, radians := &all[voice], directions[voice].at(p.hz), 1/(floor+misfit), 2*math.Pi*p.hz
		s.angle, s.angleWeight = s.angle+weight*p.angle(), s.angleWeight+weight
		s.delay += weight * radians * (at.y*p.z - at.z*p.y)
		s.delayWeight += weight * radians * radians * math.Hypot(at.y, at.z) * math.Hypot(p.y, p.z)
	}
	for voice, s := range all {
		if s.delayWeight > 0 {
			directions[voice] = Direction{s.angle / s.angleWeight, directions[voice].Delay + s.delay/s.delayWeight}
		}
	}
}
