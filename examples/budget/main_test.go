package main

import (
	"testing"

	"github.com/ascfast/ascfast/query"
)

func TestQualityGrowsWithBudget(t *testing.T) {
	for _, p := range []problem{planted("exact", 90, 3, 0.8, 0, 0), planted("noisy", 90, 3, 0.8, 0, 0.1)} {
		curve, err := p.curve(query.Uniform, []float64{0.2, 6})
		if err != nil {
			t.Fatal(err)
		}
		if curve.Y[0] > 0.5 || curve.Y[1] < 0.99 {
			t.Errorf("%s: NMI %v", p.name, curve.Y)
		}
	}
}
