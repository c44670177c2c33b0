package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/ascfast/ascfast/examples/internal/blast"
)

// writeSet makes four families with strong hits inside them, and a few chance hits between.
func writeSet(t *testing.T) string {
	var hits bytes.Buffer
	zipped, labels, random := gzip.NewWriter(&hits), []byte("id,class\n"), rand.New(rand.NewPCG(1, 2))
	for i := range 80 {
		labels = fmt.Appendf(labels, "p%d,family %d\n", i, i%4)
		for j := range 80 {
			if related := i%4 == j%4; related && random.Float64() < 0.4 {
				fmt.Fprintf(zipped, "p%d\tp%d\t%g\n", i, j, 5+60*random.Float64())
			} else if !related && random.Float64() < 0.05 {
				fmt.Fprintf(zipped, "p%d\tp%d\t%g\n", i, j, random.NormFloat64()-1)
			}
		}
	}
	name := filepath.Join(t.TempDir(), "set")
	if err := errors.Join(zipped.Close(), os.WriteFile(name+".abc.gz", hits.Bytes(), 0o666), os.WriteFile(name+".labels.csv", labels, 0o666)); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestFindsFamilies(t *testing.T) {
	set, err := blast.Read(writeSet(t))
	if err != nil {
		t.Fatal(err)
	}
	for _, weight := range []blast.Weight{blast.Score, blast.Logistic} {
		result, err := families(set, weight, set.Families)
		if err != nil {
			t.Fatal(err)
		}
		if f := fMeasure(set.Family, result.Labels); f != 1 || result.K != 4 {
			t.Errorf("F-measure %v with %d clusters", f, result.K)
		}
	}
}

func TestFMeasure(t *testing.T) {
	// The family of three has an F1 of 4/5, and the family of one 2/3.
	if got, want := fMeasure([]int32{0, 0, 0, 1}, []int32{5, 5, 6, 6}), (3*4.0/5+2.0/3)/4; math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}
