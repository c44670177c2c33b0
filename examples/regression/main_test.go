package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

// Two rings follow opposite laws, so only a model for each ring can predict them.
func TestClustersHelpWhereLawsDiffer(t *testing.T) {
	text, random := []byte("a,b,school,leak,y\n"), rand.New(rand.NewPCG(1, 2))
	for i := range 1000 {
		radius, slope := 1+0.05*random.NormFloat64(), 3.0
		if i%2 == 1 {
			radius, slope = radius+1.5, -1
		}
		a, b := math.Sincos(2 * math.Pi * random.Float64())
		text = fmt.Appendf(text, "%g,%g,north,%g,%[3]g\n", radius*a, radius*b, slope*radius*a)
	}
	path := filepath.Join(t.TempDir(), "rings.csv")
	if err := os.WriteFile(path, text, 0o666); err != nil {
		t.Fatal(err)
	}
	x, y, err := load(path, "y", []string{"leak"})
	if err != nil || x.Dim != 2 {
		t.Fatalf("%d columns, %v", x.Dim, err)
	}
	errorOf := func(k int, cluster clusterer) float64 {
		predicted, err := heldOut(x, y, k, cluster)
		if err != nil {
			t.Fatal(err)
		}
		return rmse(predicted, y)
	}
	if global, means, ours := errorOf(1, spectral), errorOf(2, byKMeans), errorOf(2, spectral); ours > min(global, means)/4 {
		t.Errorf("the error is %.3f, with k-means %.3f and with one model %.3f", ours, means, global)
	}
}

func TestEncodeWords(t *testing.T) {
	if got := fmt.Sprint(encode([]string{"no", "yes", "1", "yes"})); got != "[[0 1 0 1] [0 0 1 0]]" {
		t.Error(got)
	}
}
