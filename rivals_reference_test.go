package ascfast_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/lab/synth"
	"github.com/ascfast/ascfast/rows"
)

// These tests work each method out from its definition, in float64 with gonum's plain decompositions.

func matrixOf(n, columns int, entry func(i, j int) float64) *mat.Dense {
	m := mat.NewDense(n, columns, nil)
	m.Apply(func(i, j int, _ float64) float64 { return entry(i, j) }, m)
	return m
}

func product(factors ...mat.Matrix) *mat.Dense {
	var p mat.Dense
	p.Product(factors...)
	return &p
}

// affinities returns the Gaussian between the listed rows, with the given diagonal.
func (t table) affinities(from, to []int, sigma, diagonal float64) *mat.Dense {
	return matrixOf(len(from), len(to), func(i, j int) float64 {
		if from[i] == to[j] {
			return diagonal
		}
		return math.Exp(-math.Pow(floats.Distance(t.row(from[i]), t.row(to[j]), 2)/sigma, 2) / 2)
	})
}

func (t table) all() (ids []int) {
	for i := range t.classes {
		ids = append(ids, i)
	}
	return ids
}

func unitRows(m *mat.Dense) *mat.Dense {
	n, k := m.Dims()
	return matrixOf(n, k, func(i, j int) float64 { return m.At(i, j) / floats.Norm(m.RawRowView(i), 2) })
}

// normalizedTop returns the k largest pairs of D^-1/2 W D^-1/2.
func normalizedTop(t *testing.T, w *mat.Dense, k int) ([]float64, *mat.Dense) {
	n, _ := w.Dims()
	degrees := product(w, matrixOf(n, 1, func(int, int) float64 { return 1 }))
	normalized := matrixOf(n, n, func(i, j int) float64 { return w.At(i, j) / math.Sqrt(degrees.At(i, 0)*degrees.At(j, 0)) })
	var decomposition mat.EigenSym
	if !decomposition.Factorize(mat.NewSymDense(n, normalized.RawMatrix().Data), true) {
		t.Fatal("the reference did not converge")
	}
	var vectors mat.Dense
	decomposition.VectorsTo(&vectors)
	values := decomposition.Values(nil)
	slices.Reverse(values)
	return values[:k], matrixOf(n, k, func(i, j int) float64 { return vectors.At(i, n-1-j) })
}

func embeddingOf(t *testing.T, result *ascfast.Result, data rows.Source) *mat.Dense {
	embedding := result.Embedding
	if result.Model != nil {
		var err error
		if embedding, err = result.Model.Transform(t.Context(), data, ascfast.Runtime{}); err != nil {
			t.Fatal(err)
		}
	}
	return matrixOf(embedding.Len(), embedding.Dim, func(i, j int) float64 { return float64(embedding.At(i)[j]) })
}

// matchesSpectrum compares eigenvalues, and embeddings by their rows' inner products, which no rotation changes.
func matchesSpectrum(t *testing.T, result *ascfast.Result, got *mat.Dense, values []float64, want *mat.Dense, tolerance float64) {
	t.Helper()
	if !floats.EqualApprox(result.Eigenvalues[:len(values)], values, tolerance/10) {
		t.Errorf("the eigenvalues are %v, want %v", result.Eigenvalues, values)
	}
	a, b := product(got, got.T()).RawMatrix().Data, product(want, want.T()).RawMatrix().Data
	if off := floats.Distance(a, b, 2) / floats.Norm(b, 2); !(off < tolerance) {
		t.Errorf("the embedding is off by %.2g", off)
	}
}

// strip is an uneven cloud, long enough to have distinct eigenvalues.
func strip(n int) table {
	return tableOf(synth.Blobs(n, 2, 1, 3)).mapped(func(column int, x float64) float64 {
		return math.Mod(math.Abs(x), 1) * []float64{20, 1}[column]
	})
}

func TestNJWEqualsItsDefinition(t *testing.T) {
	data := strip(260)
	for _, c := range []struct {
		sigma  float64
		eigen  ascfast.Eigen
		solver []string
	}{
		{0.25, "", []string{"chebyshev", "lobpcg"}}, {2, "", []string{"lanczos"}}, {2, ascfast.Dsyevr, []string{"dsyevr", "ql"}},
	} {
		values, vectors := normalizedTop(t, data.affinities(data.all(), data.all(), c.sigma, 0), 3)
		for _, backend := range []ascfast.Backend{ascfast.AutoBackend, ascfast.PureGo} {
			result := mustFit(t, data.source(), 3, ascfast.Options{Method: ascfast.NJW, Sigma: c.sigma, Eigen: c.eigen, Runtime: ascfast.Runtime{Backend: backend}})
			matchesSpectrum(t, result, embeddingOf(t, result, nil), values, unitRows(vectors), 2e-3)
			if !slices.Contains(c.solver, result.Settings.Eigen) {
				t.Errorf("sigma %v ran %s", c.sigma, result.Settings.Eigen)
			}
		}
	}
}

func TestNJWTakesWeightsAndRepeatsAsCopies(t *testing.T) {
	data, copies := strip(40), table{columns: 2}
	var weights []float64
	var firsts []int
	for i := range 40 {
		weights, firsts = append(weights, float64(1+i%3)), append(firsts, len(copies.classes))
		copies.values, copies.classes = append(copies.values, slices.Repeat(data.row(i), 1+i%3)...), append(copies.classes, make([]int32, 1+i%3)...)
	}
	values, vectors := normalizedTop(t, copies.affinities(copies.all(), copies.all(), 2, 0), 3)
	opts := ascfast.Options{Method: ascfast.NJW, Sigma: 2}
	repeated := mustFit(t, copies.source(), 3, opts)
	matchesSpectrum(t, repeated, embeddingOf(t, repeated, nil), values, unitRows(vectors), 1e-4)
	weighted := mustFit(t, rows.Weighted(data.source(), weights), 3, opts)
	once := matrixOf(40, 3, func(i, j int) float64 { return vectors.At(firsts[i], j) })
	matchesSpectrum(t, weighted, embeddingOf(t, weighted, nil), values, unitRows(once), 1e-4)
}

// mappingOf returns P, and for each anchor the row that leans on it most, which is the anchor itself if it is a row.
func mappingOf(t *testing.T, result *ascfast.Result, data table) (p *mat.Dense, anchors []int) {
	mapping, err := result.Model.Mapping(t.Context(), data.source(), ascfast.Runtime{})
	if err != nil {
		t.Fatal(err)
	}
	p = mat.NewDense(mapping.Rows, mapping.Columns, nil)
	for i := range mapping.Rows {
		columns, weights := mapping.Row(i)
		for at, j := range columns {
			p.Set(i, int(j), float64(weights[at]))
		}
	}
	for j := range mapping.Columns {
		anchors = append(anchors, floats.MaxIdx(mat.Col(nil, j, p)))
	}
	return p, anchors
}

func TestGaussianASCEqualsAlgorithm1(t *testing.T) {
	// In many dimensions no row is a mix of others, so only an anchor has a weight of 1.
	data := tableOf(synth.Blobs(200, 12, 1, 1))
	result := mustFit(t, data.source(), 3, ascfast.Options{Affinity: ascfast.Gaussian, Sigma: 2, Anchors: 40})
	p, anchors := mappingOf(t, result, data)
	values, u := normalizedTop(t, data.affinities(anchors, anchors, 2, 0), 3)
	embedding := product(p, unitRows(u))
	matchesSpectrum(t, result, embeddingOf(t, result, data.source()), values, embedding, 1e-4)
	isKMeansOf(t, embedding, result)
}

// isKMeansOf checks that every row is nearest to the mean of its own cluster.
func isKMeansOf(t *testing.T, embedding *mat.Dense, result *ascfast.Result) {
	t.Helper()
	_, k := embedding.Dims()
	means := mat.NewDense(result.K, k, nil)
	for i, label := range result.Labels {
		floats.AddScaled(means.RawRowView(int(label)), 1/float64(result.Sizes[label]), embedding.RawRowView(i))
	}
	for i, label := range result.Labels {
		for c := range result.K {
			if row := embedding.RawRowView(i); floats.Distance(row, means.RawRowView(c), 2) < 0.99*floats.Distance(row, means.RawRowView(int(label)), 2) {
				t.Fatalf("row %d is in cluster %d, but nearer to %d", i, label, c)
			}
		}
	}
}

// landmarksOf lists the rows that the model finds at no distance.
func landmarksOf(t *testing.T, result *ascfast.Result, data table) (landmarks []int) {
	err := result.Model.Stream(t.Context(), data.source(), ascfast.Runtime{}, ascfast.Outputs{Confidence: true}, func(b ascfast.Batch) error {
		for i, distance := range b.Distance {
			if distance == 0 {
				landmarks = append(landmarks, b.First+i)
			}
		}
		return nil
	})
	if err != nil || len(landmarks) != result.Settings.Anchors {
		t.Fatal(landmarks, err)
	}
	return landmarks
}

func TestLSCEqualsItsDefinition(t *testing.T) {
	const n, m, s, k, sigma = 200, 25, 4, 3, 1.5
	data := strip(n)
	// With one neighbour the distance to it shows which rows are the landmarks.
	opts := ascfast.Options{Method: ascfast.LSC, RandomLandmarks: true, Sigma: sigma, Anchors: m, Neighbors: 1}
	landmarks := landmarksOf(t, mustFit(t, data.source(), k, opts), data)
	z := data.affinities(data.all(), landmarks, sigma, 1)
	for i := range n {
		row := z.RawRowView(i)
		least := slices.Sorted(slices.Values(row))[m-s]
		for j, x := range row {
			if x < least {
				row[j] = 0
			}
		}
		floats.Scale(1/floats.Sum(row), row)
	}
	var svd mat.SVD
	svd.Factorize(matrixOf(n, m, func(i, j int) float64 { return z.At(i, j) / math.Sqrt(mat.Sum(z.ColView(j))) }), mat.SVDThin)
	var left mat.Dense
	svd.UTo(&left)
	values := svd.Values(nil)[:k]
	floats.Mul(values, values)
	want := matrixOf(n, k, func(i, j int) float64 { return left.At(i, j) * math.Sqrt(float64(n)/k) })
	opts.Neighbors = s
	result := mustFit(t, data.source(), k, opts)
	matchesSpectrum(t, result, embeddingOf(t, result, data.source()), values, want, 1e-4)
	isKMeansOf(t, want, result)
}

func TestNystromEqualsItsDefinition(t *testing.T) {
	const n, m, k, sigma = 200, 30, 3, 2.5
	data := tableOf(synth.Blobs(n, 6, 1, 1))
	result := mustFit(t, data.source(), k, ascfast.Options{Method: ascfast.Nystrom, Sigma: sigma, Anchors: m})
	landmarks := landmarksOf(t, result, data)
	var inverse mat.Dense
	if err := inverse.Inverse(data.affinities(landmarks, landmarks, sigma, 1)); err != nil {
		t.Fatal(err)
	}
	c := data.affinities(data.all(), landmarks, sigma, 1)
	values, vectors := normalizedTop(t, product(c, &inverse, c.T()), k)
	matchesSpectrum(t, result, embeddingOf(t, result, data.source()), values, unitRows(vectors), 5e-3)
	isKMeansOf(t, unitRows(vectors), result)
}

func TestLDMGIEqualsItsDefinition(t *testing.T) {
	const n, size, k, sigma = 300, 7, 3, 0.4
	data := strip(n)
	identity := func(i, j int) float64 { return float64(1 - min(max(i-j, j-i), 1)) }
	h := matrixOf(size, size, func(i, j int) float64 { return identity(i, j) - 1.0/size })
	laplacian := mat.NewDense(n, n, nil)
	for i := range n {
		clique := data.all()
		slices.SortFunc(clique, func(a, b int) int {
			return cmp.Compare(floats.Distance(data.row(i), data.row(a), 2), floats.Distance(data.row(i), data.row(b), 2))
		})
		x := product(h, matrixOf(size, 2, func(i, j int) float64 { return data.row(clique[i])[j] }))
		gram := product(x, x.T())
		var inverse mat.Dense
		if err := inverse.Inverse(matrixOf(size, size, func(i, j int) float64 { return gram.At(i, j) + sigma*sigma*identity(i, j) })); err != nil {
			t.Fatal(err)
		}
		selection := matrixOf(n, size, func(i, j int) float64 { return identity(i, clique[j]) })
		laplacian.Add(laplacian, product(selection, h, &inverse, h, selection.T()))
	}
	var decomposition mat.EigenSym
	decomposition.Factorize(mat.NewSymDense(n, laplacian.RawMatrix().Data), true)
	var vectors mat.Dense
	decomposition.VectorsTo(&vectors)
	values, want := decomposition.Values(nil)[:k], unitRows(matrixOf(n, k, vectors.At))
	for j, value := range values {
		values[j] = 1 - sigma*sigma*value
	}
	for _, solver := range []ascfast.Eigen{ascfast.Iterative, ascfast.Dsyevr} {
		result := mustFit(t, data.source(), k, ascfast.Options{Method: ascfast.LDMGI, Sigma: sigma, Neighbors: size - 1, Eigen: solver})
		matchesSpectrum(t, result, embeddingOf(t, result, nil), values, want, 2e-3)
		isKMeansOf(t, want, result)
	}
}

func TestPICEqualsItsDefinition(t *testing.T) {
	const n, k, seed = 260, 3, 7
	data := strip(n)
	for _, sigma := range []float64{0.25, 3} {
		result := mustFit(t, data.source(), k, ascfast.Options{Method: ascfast.PIC, Sigma: sigma, Seed: seed})
		var p int
		if _, err := fmt.Sscanf(result.Notes[0], "the power iteration stopped at p = %d", &p); err != nil {
			t.Fatal(err)
		}
		values, vectors := normalizedTop(t, data.affinities(data.all(), data.all(), sigma, 0), n)
		random := rand.New(rand.NewPCG(seed, 0))
		noise := matrixOf(n, k, func(int, int) float64 { return random.NormFloat64() })
		for j, value := range values {
			values[j] = math.Pow(value, float64(2*p+1))
		}
		var svd mat.SVD
		svd.Factorize(product(vectors, mat.NewDiagDense(n, values), vectors.T(), noise), mat.SVDThin)
		var left mat.Dense
		svd.UTo(&left)
		matchesSpectrum(t, result, embeddingOf(t, result, nil), nil, unitRows(&left), 1e-3)
	}
}
