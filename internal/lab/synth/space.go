package synth

import (
	"math"
	"math/rand/v2"
)

// Blobs returns n points in k Gaussian groups of unit variance in d
// dimensions, whose centres are at least 10 apart.
func Blobs(n, d, k int, seed uint64) *Data {
	data := newData(n, d, k, seed)
	centres := latticeCentres(d, k, data.layout())
	data.draw = func(dst []float32, class int, rng *rand.Rand) {
		for j, centre := range centres[class*d:][:d] {
			dst[j] = centre + float32(rng.NormFloat64())
		}
	}
	return data
}

// latticeCentres jitters k points of the smallest cubic lattice that holds them.
func latticeCentres(d, k int, rng *rand.Rand) []float32 {
	const spacing, jitter = 12, 1
	side := max(2, int(math.Ceil(math.Pow(float64(k), 1/float64(d)))))
	centres := make([]float32, k*d)
	for class := range k {
		for j, digits := 0, class; j < d; j, digits = j+1, digits/side {
			centres[class*d+j] = float32(spacing*(digits%side)) + jitter*(2*rng.Float32()-1)
		}
	}
	return centres
}

// Sheets returns n points on k curved three-dimensional sheets in d
// dimensions. Their sizes differ by up to four times. They are apart from
// about 16 dimensions up, and may cross in fewer.
func Sheets(n, d, k int, seed uint64) *Data {
	data := newData(n, d, k, seed)
	rng := data.layout()
	sheets := make([]sheet, k)
	for class := range sheets {
		sheets[class] = newSheet(d, rng)
		for range rng.IntN(4) {
			data.lots = append(data.lots, int32(class))
		}
	}
	data.draw = func(dst []float32, class int, rng *rand.Rand) { sheets[class].draw(dst, rng) }
	return data
}

// sheet maps a cube into space as a sum of sine waves along random directions.
type sheet struct {
	origin []float32
	waves  [8]wave
}

type wave struct {
	frequency [3]float64
	phase     float64
	direction []float32
}

func newSheet(d int, rng *rand.Rand) sheet {
	s := sheet{origin: gaussianVector(d, 0.3, rng)}
	for i := range s.waves {
		s.waves[i] = wave{
			frequency: [3]float64{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()},
			phase:     2 * math.Pi * rng.Float64(),
			direction: gaussianVector(d, 0.3, rng),
		}
	}
	return s
}

func (s *sheet) draw(dst []float32, rng *rand.Rand) {
	const noise = 0.05
	for j, origin := range s.origin {
		dst[j] = origin + noise*float32(rng.NormFloat64())
	}
	u, v, w := 2*rng.Float64()-1, 2*rng.Float64()-1, 2*rng.Float64()-1
	for _, wave := range &s.waves {
		height := float32(math.Sin(u*wave.frequency[0] + v*wave.frequency[1] + w*wave.frequency[2] + wave.phase))
		for j, step := range wave.direction {
			dst[j] += height * step
		}
	}
}

func gaussianVector(d int, deviation float64, rng *rand.Rand) []float32 {
	vector := make([]float32, d)
	for j := range vector {
		vector[j] = float32(deviation * rng.NormFloat64())
	}
	return vector
}
