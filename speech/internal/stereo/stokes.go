package stereo

import (
	"math"

	"github.com/ascfast/ascfast/speech/internal/dsp"
)

// stokes is a 2 × 2 covariance of unit trace, as the vector (r₁₁ - r₂₂, 2 Re r₁₂, 2 Im r₁₂).
// One sound from one place has length 1, and diffuse sound length 0.
type stokes struct{ x, y, z float64 }

// stokesOf returns the covariance of one point, and its power. Silence has the zero vector.
func stokesOf(left, right complex64) (s stokes, power float64) {
	a, b := dsp.Power(left), dsp.Power(right)
	if a+b == 0 {
		return s, 0
	}
	cross := complex128(left) * complex128(dsp.Conj(right))
	return stokes{a - b, 2 * real(cross), 2 * imag(cross)}.times(1 / (a + b)), a + b
}

func (s stokes) dot(t stokes) float64   { return s.x*t.x + s.y*t.y + s.z*t.z }
func (s stokes) plus(t stokes) stokes   { return stokes{s.x + t.x, s.y + t.y, s.z + t.z} }
func (s stokes) times(c float64) stokes { return stokes{c * s.x, c * s.y, c * s.z} }
func (s stokes) length() float64        { return math.Sqrt(s.dot(s)) }

// apply multiplies a pair of channels by the matrix trace·I + s·σ, where σ are Pauli's matrices.
func (s stokes) apply(trace float64, left, right complex128) (complex128, complex128) {
	return scaled(left, trace+s.x) + complex(s.y, s.z)*right, complex(s.y, -s.z)*left + scaled(right, trace-s.x)
}

func scaled(x complex128, c float64) complex128 { return complex(c*real(x), c*imag(x)) }

// Direction is where a sound comes from, as two microphones can tell.
type Direction struct {
	// Angle is 2·atan(right/left) of the amplitudes: 0 for the left channel alone, and π for the right.
	Angle float64
	// Delay is the time, in seconds, by which the right channel lags the left.
	Delay float64
}

func (d Direction) at(hz float64) stokes {
	across, along := math.Sincos(d.Angle)
	sin, cos := math.Sincos(2 * math.Pi * hz * d.Delay)
	return stokes{along, across * cos, across * sin}
}
