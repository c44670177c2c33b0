package assign

import (
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// Accumulator takes the labels of a pass, a block at a time and in any order.
type Accumulator interface {
	// Add takes the labels of the rows from first on, and does not keep the slice. Calls overlap, but not for one worker.
	Add(worker, first int, labels []int32) error
}

// Job is a table to label by, and what takes its labels.
type Job struct {
	Table *Table
	Into  []Accumulator
}

// Pass labels every row under tables that share a mapper. It reads the rows once.
func Pass(env work.Env, mapper Mapper, data rows.Source, jobs ...Job) error {
	n, _ := data.Dims()
	size := blockRows(mapper, n, env.Pool.Threads())
	newLabeler := blockLabelers(mapper, env.SIMD, jobs)
	labelers := make([]blockLabeler, env.Pool.Threads())
	return env.Pool.Try(parallel.BlockCount(n, size), func(worker, task int) error {
		if labelers[worker] == nil {
			labelers[worker] = newLabeler()
		}
		first, count := task*size, min(size, n-task*size)
		defer env.Advance(count)
		err := labelers[worker].read(data, first, count)
		for i := 0; i < len(jobs) && err == nil; i++ {
			labels := labelers[worker].labelsUnder(i)
			for j := 0; j < len(jobs[i].Into) && err == nil; j++ {
				err = jobs[i].Into[j].Add(worker, first, labels)
			}
		}
		return err
	})
}

// Give hands accumulators the labels of all rows, where those are known without a pass.
func Give(labels []int32, into ...Accumulator) error {
	for _, accumulator := range into {
		if err := accumulator.Add(0, 0, labels); err != nil {
			return err
		}
	}
	return nil
}

// blockRows shrinks the mapper's blocks where that keeps every thread busy. Results do not depend on it.
func blockRows(mapper Mapper, n, threads int) int {
	return min(mapper.BlockRows(), max(parallel.BlockCount(n, 2*threads), 256))
}

// blockLabeler is one goroutine's part of a pass.
type blockLabeler interface {
	read(data rows.Source, first, count int) error
	// labelsUnder returns the labels of the rows that were read last, under one job's table.
	labelsUnder(job int) []int32
}

// blockLabelers returns what makes a labeler of the jobs for each goroutine.
func blockLabelers(mapper Mapper, level kernel.SIMD, jobs []Job) func() blockLabeler {
	if len(jobs) == 1 || jobs[0].Table.Marks {
		return func() blockLabeler {
			var each separately
			for _, job := range jobs {
				each = append(each, NewReader(mapper, job.Table, level))
			}
			return each
		}
	}
	tables := make([]*Table, len(jobs))
	for i, job := range jobs {
		tables[i] = job.Table
	}
	shared := newStandings(tables)
	return func() blockLabeler { return newJoint(mapper, level, shared) }
}

// separately reads a block once for each table. A row's code cannot say whether it is an outlier.
type separately []*Reader

func (s separately) read(data rows.Source, first, count int) (err error) {
	for i := 0; i < len(s) && err == nil; i++ {
		err = s[i].read(data, first, count)
	}
	return err
}

func (s separately) labelsUnder(job int) []int32 { return s[job].Batch.Labels }

// Counts accumulates the size of each cluster. The counts of shards add up.
type Counts struct {
	k int
	// byWorker has the rows of no cluster first.
	byWorker [][]int
}

// NewCounts returns empty counts for a pass on the pool.
func NewCounts(pool *parallel.Pool, k int) *Counts { return &Counts{k, make([][]int, pool.Threads())} }

const fewClusters = 16

// Add counts a block.
func (c *Counts) Add(worker, _ int, labels []int32) error {
	if c.byWorker[worker] == nil {
		c.byWorker[worker] = make([]int, c.k+1)
	}
	sizes := c.byWorker[worker]
	if len(sizes) <= fewClusters {
		// With few clusters each addition would wait for the last, so four tallies take turns.
		var tallies [4][fewClusters]int
		for ; len(labels) >= 4; labels = labels[4:] {
			tallies[0][labels[0]-None]++
			tallies[1][labels[1]-None]++
			tallies[2][labels[2]-None]++
			tallies[3][labels[3]-None]++
		}
		for i := range sizes {
			sizes[i] += tallies[0][i] + tallies[1][i] + tallies[2][i] + tallies[3][i]
		}
	}
	for _, label := range labels {
		sizes[label-None]++
	}
	return nil
}

// Sizes returns the rows in each cluster, and in none.
func (c *Counts) Sizes() (sizes []int, outliers int) {
	all := make([]int, c.k+1)
	for _, part := range c.byWorker {
		for i, size := range part {
			all[i] += size
		}
	}
	return all[1:], all[0]
}

// Labels accumulates the labels themselves, one for each row.
type Labels []int32

// Add copies a block to its place.
func (l Labels) Add(_, first int, labels []int32) error {
	copy(l[first:], labels)
	return nil
}
