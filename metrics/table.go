package metrics

import (
	"fmt"
	"maps"
	"slices"
)

// denseLimit bounds the values that are counted by indexing: 32 MB at most.
const denseLimit = 2048

// Table counts the rows in each pair of class and cluster. The zero value is
// an empty table. It is not safe for concurrent use.
type Table struct {
	dense [][]int64
	// sparse has the pairs outside [0, denseLimit), the class in the high half of the key.
	sparse map[uint64]int64
}

// Add counts a block of rows, given their true classes and their clusters.
func (t *Table) Add(truth, labels []int32) error {
	if len(truth) != len(labels) {
		return fmt.Errorf("metrics: %d classes do not match %d labels", len(truth), len(labels))
	}
	for i, class := range truth {
		if cluster := labels[i]; uint(class) < uint(len(t.dense)) && uint(cluster) < uint(len(t.dense[class])) {
			t.dense[class][cluster]++
		} else {
			t.addOutside(class, cluster)
		}
	}
	return nil
}

func (t *Table) addOutside(class, cluster int32) {
	if uint(class) < denseLimit && uint(cluster) < denseLimit {
		t.dense = extend(t.dense, int(class)+1)
		t.dense[class] = extend(t.dense[class], int(cluster)+1)
		t.dense[class][cluster]++
		return
	}
	if t.sparse == nil {
		t.sparse = map[uint64]int64{}
	}
	t.sparse[uint64(uint32(class))<<32|uint64(uint32(cluster))]++
}

func extend[T any](s []T, n int) []T { return append(s, make([]T, max(0, n-len(s)))...) }

// counts is a table without its empty cells, classes and clusters, renumbered from 0.
type counts struct {
	// cells has each class's cells.
	cells                    [][]cell
	classSizes, clusterSizes []int64
	rows                     int64
}

type cell struct {
	cluster int
	count   int64
}

// compact visits the cells in a fixed order, so that sums over them are repeatable.
func (t *Table) compact() *counts {
	c := new(counts)
	classes, clusters := numbering{}, numbering{}
	put := func(class, cluster uint32, count int64) {
		i, j := classes.of(class), clusters.of(cluster)
		c.cells, c.classSizes = extend(c.cells, i+1), extend(c.classSizes, i+1)
		c.clusterSizes = extend(c.clusterSizes, j+1)
		c.cells[i] = append(c.cells[i], cell{j, count})
		c.classSizes[i] += count
		c.clusterSizes[j] += count
		c.rows += count
	}
	for class, row := range t.dense {
		for cluster, count := range row {
			if count > 0 {
				put(uint32(class), uint32(cluster), count)
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(t.sparse)) {
		put(uint32(key>>32), uint32(key), t.sparse[key])
	}
	return c
}

// numbering gives values consecutive numbers in order of first sight.
type numbering map[uint32]int

func (n numbering) of(value uint32) int {
	number, seen := n[value]
	if !seen {
		number = len(n)
		n[value] = number
	}
	return number
}
