package network

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/parallel"
)

func TestLearnsAProbabilityThatNoLineGives(t *testing.T) {
	const cases = 512
	random, features, want := rand.New(rand.NewPCG(1, 1)), make([]float32, 2*cases), make([]float32, cases)
	var examples []Example
	for i := range cases {
		features[i], features[cases+i] = 2*random.Float32()-1, 2*random.Float32()-1
		want[i] = Sigmoid(4 * features[i] * features[cases+i])
		examples = append(examples, NewExample(features, cases, i, want[i]))
	}
	for _, level := range simd.Available() {
		e := linalg.NewEngine(parallel.New(t.Context(), 1), linalg.Backend{}, level)
		n, err := Train(e, examples, 150, random)
		if err != nil {
			t.Fatal(err)
		}
		logits := make([]float32, cases)
		n.NewRunner(e, 2, cases).Logits(logits, features)
		for i, logit := range logits {
			if got := Sigmoid(logit); !(math.Abs(float64(got-want[i])) < 0.05) {
				t.Fatalf("%v: case %d has %.2f, want %.2f", level, i, got, want[i])
			}
		}
	}
}
