package ascfast_test

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/metrics"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

var asText = ascfast.Options{Scale: ascfast.TFIDF, Metric: ascfast.Cosine}

// corpus is word counts, with the topic of each document.
type corpus struct {
	*sparse.CSR[float32]
	classes []int32
}

const topicWords = 150

// documents returns n documents in order of topic. Half of their words come from a stock that all topics share.
func documents(n, topics int, seed uint64) *corpus {
	c := &corpus{CSR: &sparse.CSR[float32]{Columns: (topics + 2) * topicWords, Offsets: []int64{0}}}
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range n {
		topic, counts := i*topics/n, map[int32]float32{}
		var words []int32
		for draw := range 30 + random.IntN(30) {
			word := int32(draw%2*(topic+1)*topicWords) + int32(topicWords*math.Pow(random.Float64(), 2))
			if counts[word]++; counts[word] == 1 {
				words = append(words, word)
			}
		}
		values := make([]float32, len(words))
		for at, word := range words {
			values[at] = counts[word]
		}
		c.add(words, values, int32(topic))
	}
	return c
}

func (c *corpus) add(words []int32, counts []float32, class int32) *corpus {
	c.Indices, c.Values = append(c.Indices, words...), append(c.Values, counts...)
	c.Rows, c.Offsets, c.classes = c.Rows+1, append(c.Offsets, int64(len(c.Values))), append(c.classes, class)
	return c
}

// rebuilt returns the corpus that change makes, one document at a time.
func (c *corpus) rebuilt(change func(out *corpus, words []int32, counts []float32, class int32)) *corpus {
	out := &corpus{CSR: &sparse.CSR[float32]{Columns: c.Columns, Offsets: []int64{0}}}
	for i, class := range c.classes {
		words, counts := c.Row(i)
		change(out, slices.Clone(words), slices.Clone(counts), class)
	}
	return out
}

// spareWord is in no document.
func (c *corpus) spareWord() int32 { return int32(c.Columns - 1) }

func (c *corpus) source() rows.Source { return rows.Sparse(c.CSR) }

func (c *corpus) dense(t *testing.T) rows.Source {
	block, err := c.source().Read(0, c.Rows, new(rows.Scratch))
	if err != nil {
		t.Fatal(err)
	}
	return rows.FromBlock(block, c.Columns)
}

func TestSparseRowsFindTheirTopics(t *testing.T) {
	plain := documents(600, 4, 1)
	times := func(factor float32) *corpus {
		return plain.rebuilt(func(out *corpus, words []int32, counts []float32, class int32) {
			for at := range counts {
				counts[at] *= factor
			}
			out.add(words, counts, class)
		})
	}
	offset := plain.rebuilt(func(out *corpus, words []int32, counts []float32, class int32) {
		out.add(append(words, plain.spareWord()), append(counts, 1e7), class)
	})
	repeated := plain.rebuilt(func(out *corpus, words []int32, counts []float32, class int32) {
		for range 25 {
			out.add(words, counts, class)
		}
	})
	for name, c := range map[string]struct {
		*corpus
		opts ascfast.Options
	}{
		"tfidf and cosine":       {plain, asText},
		"tfidf":                  {plain, ascfast.Options{Scale: ascfast.TFIDF}},
		"cosine":                 {plain, ascfast.Options{Metric: ascfast.Cosine}},
		"euclidean":              {plain, ascfast.Options{}},
		"minmax and cosine":      {plain, ascfast.Options{Scale: ascfast.MinMax, Metric: ascfast.Cosine}},
		"huge values":            {times(1e35), ascfast.Options{}},
		"tiny values":            {times(1e-35), ascfast.Options{}},
		"tiny values by cosine":  {times(1e-35), ascfast.Options{Metric: ascfast.Cosine}},
		"an offset column":       {offset, ascfast.Options{}},
		"repeated rows":          {repeated, asText},
		"a sample":               {plain, ascfast.Options{Scale: ascfast.TFIDF, Anchors: 200}},
		"twelve rows":            {documents(12, 4, 1), asText},
		"four rows":              {documents(4, 4, 1), asText},
		"a row of its own words": {documents(600, 4, 1).add([]int32{plain.spareWord()}, []float32{3}, -1), asText},
		"an empty row":           {documents(600, 4, 1).add(nil, nil, -1), ascfast.Options{Scale: ascfast.TFIDF}},
		"a sentinel value":       {documents(600, 4, 1).add([]int32{0}, []float32{3e38}, -1), ascfast.Options{}},
	} {
		t.Run(name, func(t *testing.T) { matchesClasses(t, c.classes, mustFit(t, c.source(), 4, c.opts).Labels) })
	}
}

func TestSparseAutomaticAndSeveralK(t *testing.T) {
	c := documents(700, 7, 2)
	results, err := ascfast.FitMany(t.Context(), c.source(), []int{3, ascfast.AutoK, 7}, asText)
	if err != nil {
		t.Fatal(err)
	}
	if results[0].K != 3 || results[1].K != 7 {
		t.Errorf("found %d and %d clusters", results[0].K, results[1].K)
	}
	matchesClasses(t, c.classes, results[2].Labels)
	if k := mustFit(t, documents(500, 1, 2).source(), ascfast.AutoK, asText).K; k != 1 {
		t.Errorf("one topic gave %d clusters", k)
	}
}

func TestSparseClustersSmallerThanAVote(t *testing.T) {
	for _, k := range []int{25, 39} {
		if result := mustFit(t, documents(40, 2, 2).source(), k, ascfast.Options{Scale: ascfast.TFIDF, Neighbors: 15}); result.K != k {
			t.Errorf("%d clusters for %d", result.K, k)
		}
	}
}

func TestSparseModelsReproduceTheFit(t *testing.T) {
	c, unseen := documents(900, 3, 3), documents(90, 3, 4)
	for _, opts := range []ascfast.Options{asText, {Scale: ascfast.Standard}, {Scale: ascfast.TFIDF, Anchors: 300}} {
		// Five clusters of three topics leave many rows near a border.
		result := mustFit(t, c.source(), 5, opts)
		model := reloaded(t, result.Model)
		for _, data := range []rows.Source{c.source(), c.dense(t)} {
			if labels, err := model.Predict(t.Context(), data, ascfast.Runtime{Threads: 3}); err != nil || !slices.Equal(labels, result.Labels) {
				t.Errorf("%+v: the loaded model labels the training rows differently (%v)", opts, err)
			}
		}
		opts.Threads = 7
		if !slices.Equal(mustFit(t, c.source(), 5, opts).Labels, result.Labels) {
			t.Errorf("%+v: the labels depend on the threads", opts)
		}
	}
	result := mustFit(t, c.source(), 3, asText)
	labels, err := result.Model.Predict(t.Context(), unseen.source(), ascfast.Runtime{})
	if err != nil {
		t.Fatal(err)
	}
	matchesClasses(t, slices.Concat(c.classes, unseen.classes), slices.Concat(result.Labels, labels))
	if !slices.Equal(mustFit(t, c.dense(t), 3, asText).Labels, result.Labels) {
		t.Error("tfidf of the same rows in dense form gave other labels")
	}
}

func TestPlainSparseRowsSkipTheSearchAndKeepTheirLabels(t *testing.T) {
	// With a few words of each document left, many rows are in doubt.
	data := documents(6000, 4, 1).rebuilt(func(out *corpus, words []int32, counts []float32, class int32) {
		out.add(words[:2+out.Rows%9], counts[:2+out.Rows%9], class)
	}).source()
	opts := ascfast.Options{Anchors: 1500}
	result := mustFit(t, data, 4, opts)
	file := saved(t, result.Model)
	model, err := ascfast.Load(bytes.NewReader(file))
	if err != nil || !bytes.Contains(file, []byte("centres.margins")) {
		t.Fatal("the model has no shortcut: ", err)
	}
	var mapped []int32
	err = model.Stream(t.Context(), data, ascfast.Runtime{}, ascfast.Outputs{Mapping: true}, func(b ascfast.Batch) error {
		mapped = append(mapped, b.Labels...)
		return nil
	})
	if err != nil || !slices.Equal(mapped, result.Labels) {
		t.Errorf("asking for P changes the labels (%v)", err)
	}
	// Several k take no shortcut.
	voted, err := ascfast.FitMany(t.Context(), data, []int{4, 2}, opts)
	if err != nil {
		t.Fatal(err)
	}
	if ari := metrics.ARI(voted[0].Labels, result.Labels); ari < 0.93 {
		t.Errorf("the labels have an ARI of %.3f with those of the vote", ari)
	}
}

func TestSparseRowOutputs(t *testing.T) {
	c := documents(300, 3, 5)
	result := mustFit(t, c.source(), 3, asText)
	c.add([]int32{c.spareWord()}, []float32{1}, -1)
	want := ascfast.Outputs{Embedding: true, Confidence: true}
	err := result.Model.Stream(t.Context(), c.source(), ascfast.Runtime{}, want, func(b ascfast.Batch) error {
		for i, confidence := range b.Confidence {
			stranger, embedded := b.First+i == 300, slices.ContainsFunc(b.Embedding.At(i), func(x float32) bool { return x != 0 })
			if stranger != (confidence < 0.3) || stranger != (b.Distance[i] > 1.4) || stranger == embedded {
				t.Errorf("row %d has confidence %v, distance %v and embedding %v", b.First+i, confidence, b.Distance[i], b.Embedding.At(i))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	row, _ := c.source().Read(250, 1, new(rows.Scratch))
	values := make([]float64, row.Len())
	for j := range values {
		values[j] = row.At(j)
	}
	if label, err := result.Model.PredictRow(values); err != nil || label != int(result.Labels[250]) {
		t.Errorf("one row got %d, %v", label, err)
	}
}

func TestSparseWeights(t *testing.T) {
	c := documents(600, 3, 6)
	weights := slices.Repeat([]float64{2}, 600)
	clear(weights[200:400])
	for i := 200; i < 400; i++ {
		c.classes[i] = -1
	}
	for _, affinity := range []ascfast.Affinity{ascfast.Learned, ascfast.NeighborGraph} {
		opts := asText
		opts.Affinity = affinity
		// Were the rows of no weight to count, they would take one of three clusters.
		result := mustFit(t, rows.Weighted(c.source(), weights), 3, opts)
		counted := slices.Concat(result.Labels[:200], result.Labels[400:])
		if slices.Sort(counted); len(slices.Compact(counted)) != 3 {
			t.Errorf("%s: rows of weight zero took a cluster", affinity)
		}
		matchesClasses(t, c.classes, mustFit(t, rows.Weighted(c.source(), weights), 2, opts).Labels)
	}
}

func TestVeryWideRowsAreNeverDensified(t *testing.T) {
	c := documents(300, 3, 7)
	c.Columns = math.MaxInt32
	for at := range c.Indices {
		c.Indices[at] *= 1 << 20
	}
	data := rows.Weighted(c.source(), slices.Repeat([]float64{1}, c.Rows))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	matchesClasses(t, c.classes, mustFit(t, data, 3, asText).Labels)
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 100<<20 {
		t.Errorf("allocated %d MB", (after.TotalAlloc-before.TotalAlloc)>>20)
	}
}

func TestSparseMatricesOfOtherOrigins(t *testing.T) {
	c := documents(200, 2, 8)
	matrix, err := sparse.ToMatrix(c.CSR)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(mustFit(t, rows.Matrix(matrix), 5, ascfast.Options{}).Labels, mustFit(t, c.source(), 5, ascfast.Options{}).Labels) {
		t.Error("a james-bowman matrix gave other labels")
	}
	narrow := c.rebuilt(func(out *corpus, words []int32, counts []float32, class int32) {
		out.add([]int32{class}, []float32{float32(words[0]) + counts[0]/7}, class)
	})
	narrow.Columns = 20
	if !slices.Equal(mustFit(t, narrow.source(), 5, ascfast.Options{}).Labels, mustFit(t, narrow.dense(t), 5, ascfast.Options{}).Labels) {
		t.Error("narrow rows got other labels than in dense form")
	}
}

func TestSparseWarnings(t *testing.T) {
	few := documents(3, 3, 9).rebuilt(func(out *corpus, words []int32, counts []float32, class int32) {
		for range 10 {
			out.add(words, counts, class)
		}
	})
	if result := mustFit(t, few.source(), 5, asText); result.K != 3 || len(result.Warnings) != 1 {
		t.Errorf("three distinct rows gave %d clusters and the warnings %q", result.K, result.Warnings)
	}
	empty := &sparse.CSR[float32]{Rows: 5, Columns: 100, Offsets: make([]int64, 6)}
	if result := mustFit(t, rows.Sparse(empty), 2, ascfast.Options{}); result.K != 1 || len(result.Warnings) != 1 {
		t.Errorf("empty rows gave %d clusters and the warnings %q", result.K, result.Warnings)
	}
}

func TestBadSparseRows(t *testing.T) {
	for cause, c := range map[error]*corpus{
		ascfast.ErrZeroRow:   documents(400, 2, 1).add([]int32{3}, []float32{0}, 0),
		ascfast.ErrNotFinite: documents(400, 2, 1).add([]int32{3}, []float32{float32(math.NaN())}, 0),
	} {
		for _, anchors := range []int{0, 50} {
			_, err := ascfast.Fit(t.Context(), c.source(), 2, ascfast.Options{Metric: ascfast.Cosine, Anchors: anchors})
			if fault, ok := errors.AsType[*ascfast.DataError](err); !ok || !errors.Is(err, cause) || fault.Row != 400 {
				t.Errorf("got %v, not %v in the last row", err, cause)
			}
		}
	}
	outside := documents(10, 2, 1).add([]int32{1 << 20}, []float32{1}, 0)
	if _, err := ascfast.Fit(t.Context(), outside.source(), 2, asText); !errors.Is(err, ascfast.ErrShape) {
		t.Errorf("a column out of range gave %v", err)
	}
	_, err := ascfast.Fit(t.Context(), documents(10, 2, 1).source(), 2, ascfast.Options{Method: ascfast.NJW})
	if _, ok := errors.AsType[*ascfast.OptionError](err); !ok {
		t.Errorf("njw on sparse rows gave %v", err)
	}
}

func BenchmarkSparseFit(b *testing.B) {
	data := documents(20_000, 20, 1).source()
	for b.Loop() {
		mustFit(b, data, 20, asText)
	}
}
