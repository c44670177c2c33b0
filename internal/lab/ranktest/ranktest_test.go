package ranktest

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// Wanted values come from SciPy 1.18's friedmanchisquare, rankdata and wilcoxon, with their defaults.

func check(t *testing.T, got, want Test) {
	t.Helper()
	if !(math.Abs(got.Statistic-want.Statistic) < 1e-10 && math.Abs(got.P/want.P-1) < 1e-10) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestFriedmanEqualsSciPy(t *testing.T) {
	ranks, test := Friedman([][]float64{{1, 1, 2}, {3, 2, 1}, {2, 2, 2}, {1, 3, 3}, {1, 2, 3}, {0, 5, 5}})
	check(t, test, Test{2.4705882352941178, 0.2907492353099862})
	if !floats.EqualApprox(ranks, []float64{19.0 / 12, 25.0 / 12, 28.0 / 12}, 1e-12) {
		t.Errorf("the mean ranks are %v", ranks)
	}
	_, test = Friedman([][]float64{
		{4, 2, 1, 3}, {4, 1, 2, 3}, {3, 2, 1, 3}, {3, 4, 1, 2}, {4, 2, 1, 3}, {4, 3, 1, 2}, {4, 3, 1, 2}, {1, 3, 2, 4}, {2, 3, 1, 4},
	})
	check(t, test, Test{13.314606741573023, 0.004003368193068343})
}

func sequence(n, modulus int, offset float64) (values []float64) {
	for i := 1; i <= n; i++ {
		values = append(values, float64(i*37%modulus)-offset)
	}
	return values
}

func TestWilcoxonEqualsSciPy(t *testing.T) {
	for name, c := range map[string]struct {
		differences []float64
		want        Test
	}{
		"plain":            {[]float64{6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75}, Test{24, 0.041259765625}},
		"ties":             {[]float64{1, -1, 2, 2, -3, 3, 3, 4, 5}, Test{7.5, 0.0859375}},
		"zeros":            {[]float64{0, 0, 1, 2, -3, 4, 5, 6}, Test{3, 0.15625}},
		"one sign":         {[]float64{1, 2, 3, 4, 5}, Test{0, 0.0625}},
		"one":              {[]float64{3}, Test{0, 1}},
		"balanced":         {[]float64{1, -1}, Test{1.5, 1}},
		"last exact, tied": {sequence(13, 7, 2), Test{11, 0.0595703125}},
		"normal, tied":     {sequence(14, 7, 2), Test{18, 0.09661420844785218}},
		"last exact":       {sequence(50, 101, 35.25), Test{313, 0.0013800985654270903}},
		"normal":           {sequence(51, 101, 35.25), Test{313, 0.0010354490002525902}},
		"many":             {sequence(200, 11, 4), Test{5229, 1.8907634931238916e-05}},
	} {
		t.Run(name, func(t *testing.T) { check(t, Wilcoxon(c.differences), c.want) })
	}
}

func TestNoDifferenceIsNoEvidence(t *testing.T) {
	_, test := Friedman([][]float64{{1, 1, 1}, {2, 2, 2}})
	check(t, test, Test{0, 1})
	check(t, Wilcoxon(make([]float64, 20)), Test{0, 1})
}
