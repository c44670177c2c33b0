package network

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas"

	"github.com/ascfast/ascfast/internal/machine/linalg"
)

const (
	batchSize    = 256
	learningRate = 0.006
)

// Example is the inputs of one case, followed by the probability that is wanted for it.
type Example []float32

// NewExample copies one case from a batch that is laid out as for [Runner.Logits].
func NewExample(features []float32, batch, which int, target float32) Example {
	example := make(Example, 0, len(features)/batch+1)
	for i := which; i < len(features); i += batch {
		example = append(example, features[i])
	}
	return append(example, target)
}

// Train returns the network of least cross-entropy that so many passes over the examples find.
// There must be at least one example.
func Train(e linalg.Engine, examples []Example, epochs int, random *rand.Rand) (Network, error) {
	inputs := len(examples[0]) - 1
	n, gradient := make(Network, Size(inputs)), make(Network, Size(inputs))
	r := n.NewRunner(e, inputs, batchSize)
	for _, l := range []layer{r.first, r.second, r.last} {
		for i := range l.weights.Values {
			l.weights.Values[i] = float32(random.NormFloat64() / math.Sqrt(float64(l.weights.Rows)))
		}
	}
	first, second, last := gradient.layers(inputs)
	batch, errors := linalg.NewMatrix[float32](batchSize, inputs+1), make([]float32, batchSize)
	features := batch.ColumnRange(0, inputs)
	hiddenErrors, deeperErrors := linalg.NewMatrix[float32](batchSize, firstUnits), linalg.NewMatrix[float32](batchSize, secondUnits)
	steps := 1 + epochs*len(examples)/batchSize
	adam := NewAdam(len(n), steps, learningRate)
	for range steps {
		if err := e.Pool.Err(); err != nil {
			return nil, err
		}
		for i := range batchSize {
			copy(batch.Row(i), examples[random.IntN(len(examples))])
		}
		r.forward(errors, blas.NoTrans, features)
		deeperErrors.Clear()
		for i, logit := range errors {
			miss := (Sigmoid(logit) - batch.Row(i)[inputs]) / batchSize
			last.bias[0] += miss
			e.SIMD.AddScaled(last.weights.Values, r.deeper.Row(i), miss)
			e.SIMD.AddScaled(deeperErrors.Row(i), r.last.weights.Values, miss)
		}
		second.addGradient(e, deeperErrors, r.deeper, r.hidden)
		hiddenErrors.Clear()
		linalg.Gemm(e, hiddenErrors, blas.NoTrans, deeperErrors, r.second.weights.Transposed())
		first.addGradient(e, hiddenErrors, r.hidden, features)
		adam.Step(n, gradient)
	}
	return n, nil
}

// addGradient takes the errors of a layer's outputs back through the rectifier, in place, and on to its parameters.
func (l layer) addGradient(e linalg.Engine, errors, outputs, inputs matrix) {
	for i, output := range outputs.Values {
		active := uint32(-int32(math.Float32bits(output)) >> 31)
		errors.Values[i] = math.Float32frombits(math.Float32bits(errors.Values[i]) & active)
	}
	for i := range errors.Rows {
		e.SIMD.AddScaled(l.bias, errors.Row(i), 1)
	}
	linalg.Gemm(e, l.weights, blas.Trans, inputs, errors)
}
