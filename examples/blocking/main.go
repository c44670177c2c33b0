// Blocking puts records that may describe one entity into small blocks, so that only pairs
// within a block need comparing. It follows SPAN (Shu, Chen, Xiong and Meng),
// and is scored beside the sorted neighbourhood method.
//
//	go run ./examples/blocking FILE.csv[.gz]
//
// The column class names each record's entity. It and rec_id, which gives it away, are left out.
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/ascfast/ascfast/examples/internal/table"
)

// pairs is a set of candidate pairs, each with the lower record first.
type pairs map[[2]int32]bool

// addWindows adds the pairs that lie fewer than window places apart in a list of records.
func (p pairs) addWindows(records []int32, window int) pairs {
	for i, a := range records {
		for _, b := range records[i+1 : min(i+window, len(records))] {
			p[[2]int32{min(a, b), max(a, b)}] = true
		}
	}
	return p
}

func withinBlocks(blocks [][]int32) pairs {
	candidates := pairs{}
	for _, block := range blocks {
		candidates.addWindows(block, len(block))
	}
	return candidates
}

// sortedNeighborhood slides a window over the records once for each key. A key is the fields from that one on.
func sortedNeighborhood(records [][]string, keys []int, window int) pairs {
	candidates, order := pairs{}, everyRecord(len(records))
	for _, key := range keys {
		slices.SortFunc(order, func(a, b int32) int {
			return cmp.Or(slices.Compare(records[a][key:], records[b][key:]), slices.Compare(records[a], records[b]))
		})
		candidates.addWindows(order, window)
	}
	return candidates
}

// score returns the share of the true pairs that are candidates, and the share of all pairs that are not.
func (p pairs) score(entity []int32) (completeness, reduction float64) {
	var found, truePairs float64
	for pair := range p {
		if entity[pair[0]] == entity[pair[1]] {
			found++
		}
	}
	seen := map[int32]float64{}
	for _, e := range entity {
		truePairs += seen[e]
		seen[e]++
	}
	n := float64(len(entity))
	return found / truePairs, 1 - float64(len(p))/(n*(n-1)/2)
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: blocking FILE.csv[.gz]")
	}
	records, err := table.Read(os.Args[1], ',')
	if err != nil {
		log.Fatal(err)
	}
	classes, err := table.Take(records, "class")
	if err != nil {
		log.Fatal(err)
	}
	table.Take(records, "rec_id") // not every file has one
	header, records := records[0], records[1:]
	entity, _ := table.Number(classes)
	report := func(method string, candidates pairs) {
		completeness, reduction := candidates.score(entity)
		fmt.Printf("%-38s %7d pairs  completeness %.3f  reduction %.4f\n", method, len(candidates), completeness, reduction)
	}
	blocks, err := span(records)
	if err != nil {
		log.Fatal(err)
	}
	report(fmt.Sprintf("spectral, %d blocks", len(blocks)), withinBlocks(blocks))
	var keys []int
	for key := range header {
		keys = append(keys, key)
	}
	for _, keys := range [][]int{keys[:1], keys} {
		for _, window := range []int{2, 3, 4, 10} {
			report(fmt.Sprintf("sorted by %d of %d fields, window %d", len(keys), len(header), window), sortedNeighborhood(records, keys, window))
		}
	}
}
