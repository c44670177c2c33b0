package network

import "math"

// Adam descends a gradient for a set number of steps, at a rate that falls evenly to zero.
type Adam struct {
	rate           float64
	step, steps    int
	mean, variance []float32
}

// NewAdam returns an optimiser for a vector of the given size.
func NewAdam(size, steps int, rate float64) *Adam {
	return &Adam{rate, 0, steps, make([]float32, size), make([]float32, size)}
}

// Step moves the parameters against the gradient, and clears that.
func (a *Adam) Step(parameters, gradient []float32) {
	const (
		meanDecay, varianceDecay = 0.9, 0.99
		// tiny keeps the moments of idle parameters from decaying into subnormals, which are slow.
		tiny = 1e-15
	)
	rate := a.rate * (1 - float64(a.step)/float64(a.steps))
	a.step++
	rate *= math.Sqrt(1-math.Pow(varianceDecay, float64(a.step))) / (1 - math.Pow(meanDecay, float64(a.step)))
	for i, g := range gradient {
		g += tiny
		a.mean[i] = meanDecay*a.mean[i] + (1-meanDecay)*g
		a.variance[i] = varianceDecay*a.variance[i] + (1-varianceDecay)*g*g
		parameters[i] -= float32(rate) * a.mean[i] / (float32(math.Sqrt(float64(a.variance[i]))) + 1e-8)
	}
	clear(gradient)
}
