package describe

import (
	"math"
	"strconv"

	"github.com/ascfast/ascfast/internal/explain/members"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// Table is rows, and what is known of their columns.
type Table struct {
	rows.Source
	// Names and Kinds have one entry a column, or are nil.
	Names []string
	Kinds []rows.Kind
	// Rescaled and Cosine make a typical row near the centre in the sense that the fit had.
	Rescaled, Cosine bool
}

// name returns what a column is called. Without names, a sparse one goes by its index as LIBSVM and SciPy write it.
func (t *Table) name(column int) string {
	if t.Names != nil {
		return t.Names[column]
	}
	if t.sparse() {
		return "index " + strconv.Itoa(column)
	}
	return "column " + strconv.Itoa(column+1)
}

const (
	// mostRows of a cluster give its means to a fourteenth of a standard deviation, and fairRows to a sixth.
	mostRows, fairRows, leastRows = 200, 36, 8
	// sampleValues bounds what is read in all, until clusters are down to leastRows. fewValues take no time to speak of.
	sampleValues, fewValues = 1 << 19, 1 << 16
	// leastEffect is Cohen's "small".
	leastEffect = 0.2
)

// profiler measures the groups of one kind of table.
type profiler interface {
	// width is the number of values in a row.
	width() int
	// measure reads the samples of the groups from first on, and sets their mean weights. Calls overlap, but not for one worker.
	measure(worker, first int, samples [][]int, weights []float64) error
	// total adds up the groups, which have the given shares of all weight.
	total(shares []float64)
	// compare offers a group's rows and columns to its portrait.
	compare(worker, group int, p *portrait)
}

// Rows describes the clusters of a table.
func Rows(env work.Env, t Table, labels members.Labels, sizes []int) ([]Cluster, error) {
	n, _ := t.Dims()
	groups := members.NewGroups(n, sizes)
	profile, err := newProfiler(env, t, len(groups))
	if err != nil {
		return nil, err
	}
	quota := t.quota(len(groups), profile.width())
	samples, err := members.Pick(labels, groups, func(int) int { return quota })
	if err != nil {
		return nil, err
	}
	pool := env.Pool
	if min(n, quota*len(groups))*profile.width() <= fewValues {
		// Waking another thread would take longer than the work.
		pool = pool.Serial()
	}
	shares, err := measureAll(pool, profile, groups, samples, quota)
	if err != nil {
		return nil, err
	}
	profile.total(shares)
	clusters := make([]Cluster, len(sizes))
	return clusters, pool.Blocks(len(sizes), 1+len(sizes)/64, func(worker, lo, hi int) {
		for c := lo; c < hi; c++ {
			p := newPortrait(&t, len(sizes), shares[c], samples[c], sizes[c])
			if shares[c] > 0 {
				profile.compare(worker, c, p)
			}
			clusters[c] = p.cluster(sizes[c])
		}
	})
}

// quota returns the number of rows to read of each group.
func (t *Table) quota(groups, width int) int {
	quota := min(max(sampleValues/(groups*width), leastRows), mostRows)
	if t.sparse() {
		return quota
	}
	// A fit reads dense rows so fast that more than a sixteenth of them would be felt.
	n, _ := t.Dims()
	return min(quota, max(max(n/16, fewValues/width)/groups, fairRows))
}

func (t *Table) sparse() bool {
	matrix, _ := rows.AsSparse(t.Source)
	return matrix != nil
}

func newProfiler(env work.Env, t Table, groups int) (profiler, error) {
	if matrix, weights := rows.AsSparse(t.Source); matrix != nil {
		return newSparse(matrix, weights, groups, env.Pool.Threads()), nil
	}
	return newDense(env, t, groups)
}

// measureAll returns each group's share of all weight.
func measureAll(pool *parallel.Pool, profile profiler, groups members.Groups, samples [][]int, quota int) ([]float64, error) {
	// A large file is paged in as it is read, so many groups share one walk through it.
	const largeValues, walkValues = 1 << 25, 1 << 22
	batch := 1
	if groups.Rows()*profile.width() > largeValues {
		walks := parallel.BlockCount(len(groups)*quota*profile.width(), walkValues*pool.Threads()) * pool.Threads()
		batch = parallel.BlockCount(len(groups), walks)
	}
	shares := make([]float64, len(groups))
	err := pool.Try(parallel.BlockCount(len(groups), batch), func(worker, task int) error {
		lo, hi := task*batch, min((task+1)*batch, len(groups))
		return profile.measure(worker, lo, samples[lo:hi], shares[lo:hi])
	})
	var total float64
	for g, size := range groups {
		shares[g] *= float64(size)
		total += shares[g]
	}
	for g := range shares {
		shares[g] /= total
	}
	return shares, err
}

// portrait collects the typical rows and telling columns of a cluster.
type portrait struct {
	table *Table
	// share is the cluster's of all weight, and least the effect that chance does not explain.
	share, least float64
	sample       []int
	typical      best[int]
	columns      best[finding]
}

// finding is a Column before it is named.
type finding struct {
	column, level int
	differs       Difference
	mean, rest    float64
}

func newPortrait(t *Table, k int, share float64, sample []int, size int) *portrait {
	// The largest of many columns is chosen, and the rest is a sample too.
	const standardErrors = 4
	p := &portrait{table: t, share: share, sample: sample}
	if p.typical.limit, p.columns.limit = listed(k); !t.sparse() {
		// Words say little one by one, but a few numbers say most.
		p.columns.limit = min(p.columns.limit, max(100/k, longInLine))
	}
	p.least = max(leastEffect, standardErrors*math.Sqrt(max(1/float64(len(sample))-1/float64(size), 0)))
	if !(share < 1) {
		p.least = math.Inf(1)
	}
	return p
}

// number offers a column of numbers, whose moments are those of (x - centre)·gain.
func (p *portrait) number(column int, own, all moments, centre, gain float64) {
	rest, effect := contrast(own, all, p.share)
	if size := math.Abs(effect); size >= p.least && p.columns.wants(size) {
		above, below := High, Low
		if p.table.Kinds != nil && p.table.Kinds[column].Time {
			above, below = Late, Early
		}
		f := finding{column: column, differs: above, mean: centre + own.mean/gain, rest: centre + rest/gain}
		if effect < 0 {
			f.differs = below
		}
		p.columns.offer(size, f)
	}
}

// common returns a finding about what the given shares of the cluster's rows and of all rows have, and its effect.
func (p *portrait) common(f finding, own, all float64) (finding, float64) {
	rest, effect := contrast(indicator(own), indicator(all), p.share)
	f.mean, f.rest = own, min(max(rest, 0), 1)
	return f, effect
}

func (p *portrait) offer(f finding, effect float64) {
	if effect >= p.least {
		p.columns.offer(effect, f)
	}
}

func (p *portrait) cluster(size int) Cluster {
	c := Cluster{Size: size, Typical: append([]int{}, p.typical.items...), Columns: make([]Column, len(p.columns.items))}
	for i, f := range p.columns.items {
		gap, effect := math.Abs(f.mean-f.rest), p.columns.scores[i]
		column := Column{Index: f.column, Name: p.table.name(f.column), Differs: f.differs, Mean: roundTo(f.mean, gap, 4), Rest: roundTo(f.rest, gap, 4), Effect: roundTo(effect, effect, 3)}
		if f.differs == Level {
			column.Level = p.table.Kinds[f.column].Levels[f.level]
		}
		c.Columns[i] = column
	}
	return c
}
