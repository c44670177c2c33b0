package metrics

import (
	"errors"
	"math"
	"testing"

	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

func TestDaviesBouldinEqualsScikitLearn(t *testing.T) {
	var values []float64
	var labels []int32
	for i := range 50_000 {
		label := i%4*3 - 1
		labels = append(labels, int32(label))
		values = append(values, float64(i*i%101)/10+float64(label), float64(i%17), float64(i%13*label))
	}
	var results [2]float64
	for i, threads := range []int{1, 5} {
		got, err := DaviesBouldin(parallel.New(t.Context(), threads), rows.Float64(values, 3), labels)
		if err != nil || !(math.Abs(got-1.8000485125052272) < 1e-11) {
			t.Errorf("got %v, %v", got, err)
		}
		results[i] = got
	}
	if results[0] != results[1] {
		t.Errorf("the thread count changes the result: %v", results)
	}
}

func TestDaviesBouldinRefusesBadInput(t *testing.T) {
	pool, data := parallel.New(t.Context(), 1), rows.Float32([]float32{1, 2, 3}, 1)
	if _, err := DaviesBouldin(pool, data, []int32{7, 7, 7}); !errors.Is(err, ErrOneCluster) {
		t.Errorf("one cluster gave %v", err)
	}
	if _, err := DaviesBouldin(pool, data, []int32{0, 1}); err == nil {
		t.Error("too few labels gave no error")
	}
	if _, err := DaviesBouldin(pool, rows.Weighted(data, []float64{1}), []int32{0, 1, 1}); err == nil {
		t.Error("a source that fails gave no error")
	}
}
