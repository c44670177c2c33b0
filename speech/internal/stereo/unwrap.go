package stereo

import (
	"math"

	"github.com/ascfast/ascfast/speech/internal/dsp"
)

const (
	// longestDelay, in seconds, is that of microphones a metre apart.
	longestDelay = 0.003
	// The density of directions is kept on a grid of so many cells.
	angleCells, delayCells = 32, 481
	unwrapSteps            = 10
	// usualDelay is the width of the first guess at the density, which favours microphones that are close.
	usualDelay = 0.0005
)

// unwrap gives each point a direction, and the density of directions there. A
// phase fits many delays, a period apart. True ones recur at other frequencies,
// so expectation maximisation on their density picks them out, whatever the spacing.
func unwrap(points Points) (directions []Direction, densities []float64) {
	const cellsPerSecond = (delayCells - 1) / (2 * longestDelay)
	type candidate struct {
		Direction
		cell int
	}
	candidates := make([][]candidate, len(points))
	for i, p := range points {
		angle := p.angle()
		row, turn := min(int(angle/math.Pi*angleCells), angleCells-1), math.Atan2(p.z, p.y)/(2*math.Pi)
		for turn -= math.Floor(turn + longestDelay*p.hz); turn <= longestDelay*p.hz; turn++ {
			column := int((turn/p.hz+longestDelay)*cellsPerSecond + 0.5)
			candidates[i] = append(candidates[i], candidate{Direction{angle, turn / p.hz}, row*delayCells + column})
		}
	}
	density := dsp.NewGrid[float32](angleCells, delayCells)
	for cell := range density.Values {
		delay := (float64(cell%delayCells)/cellsPerSecond - longestDelay) / usualDelay
		density.Values[cell] = float32(1 / (1 + delay*delay))
	}
	for range unwrapSteps {
		counts := dsp.NewGrid[float32](angleCells, delayCells)
		for _, delays := range candidates {
			sum := float32(1e-12)
			for _, c := range delays {
				sum += density.Values[c.cell]
			}
			for _, c := range delays {
				counts.Values[c.cell] += density.Values[c.cell] / sum
			}
		}
		density = dsp.Blur(dsp.Blur(counts, 1, 1), 0, 1)
	}
	for _, delays := range candidates {
		if len(delays) == 0 {
			continue
		}
		best := delays[0]
		for _, c := range delays {
			if density.Values[c.cell] > density.Values[best.cell] {
				best = c
			}
		}
		directions, densities = append(directions, best.Direction), append(densities, float64(density.Values[best.cell]))
	}
	return directions, densities
}
