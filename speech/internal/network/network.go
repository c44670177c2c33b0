package network

import (
	"math"

	"gonum.org/v1/gonum/blas"

	"github.com/ascfast/ascfast/internal/machine/linalg"
)

// The widths of the two hidden layers, whose units are rectified.
const (
	firstUnits  = 64
	secondUnits = 32
)

type matrix = linalg.Matrix[float32]

// Network holds all parameters in one slice, so that it saves and trains as a vector.
type Network []float32

// Size returns the length of a network with so many inputs.
func Size(inputs int) int {
	return (inputs+1)*firstUnits + (firstUnits+1)*secondUnits + secondUnits + 1
}

// layer has a row of weights for each input.
type layer struct {
	weights matrix
	bias    []float32
}

func (n Network) layers(inputs int) (first, second, last layer) {
	take := func(inputs, units int) layer {
		l := layer{linalg.Wrap(inputs, units, n[:inputs*units]), n[inputs*units:][:units]}
		n = n[(inputs+1)*units:]
		return l
	}
	return take(inputs, firstUnits), take(firstUnits, secondUnits), take(secondUnits, 1)
}

// Runner evaluates a network on batches of one size. Each goroutine needs its own.
type Runner struct {
	engine              linalg.Engine
	first, second, last layer
	hidden, deeper      matrix
}

// NewRunner returns a runner that shares the network's parameters.
func (n Network) NewRunner(e linalg.Engine, inputs, batch int) *Runner {
	r := &Runner{engine: e, hidden: linalg.NewMatrix[float32](batch, firstUnits), deeper: linalg.NewMatrix[float32](batch, secondUnits)}
	r.first, r.second, r.last = n.layers(inputs)
	return r
}

// Logits sets dst to the log odds of each case. features holds a batch's first input, then its second, and so on.
func (r *Runner) Logits(dst, features []float32) {
	r.forward(dst, blas.Trans, linalg.Wrap(r.first.weights.Rows, r.hidden.Rows, features))
}

func (r *Runner) forward(logits []float32, t blas.Transpose, features matrix) {
	r.first.apply(r.engine, r.hidden, t, features)
	r.second.apply(r.engine, r.deeper, blas.NoTrans, r.hidden)
	weights := (*[secondUnits]float32)(r.last.weights.Values)
	for i := range logits {
		units := (*[secondUnits]float32)(r.deeper.Row(i))
		var even, odd float32
		for j := 0; j < secondUnits-1; j += 2 {
			even, odd = even+units[j]*weights[j], odd+units[j+1]*weights[j+1]
		}
		logits[i] = r.last.bias[0] + even + odd
	}
}

func (l layer) apply(e linalg.Engine, dst matrix, t blas.Transpose, src matrix) {
	for i := range dst.Rows {
		copy(dst.Row(i), l.bias)
	}
	linalg.Gemm(e, dst, t, src, l.weights)
	// The sign bit masks the negatives; a branch would be mispredicted half of the time.
	for i, v := range dst.Values {
		bits := math.Float32bits(v)
		dst.Values[i] = math.Float32frombits(bits &^ uint32(int32(bits)>>31))
	}
}

// Sigmoid turns log odds into a probability.
func Sigmoid(logit float32) float32 { return float32(1 / (1 + math.Exp(-float64(logit)))) }
