package main

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// copies makes entities of four random words, with one to three records each. A copy has a typing error in two fields.
func copies(entities int) (records [][]string, entity []int32) {
	random := rand.New(rand.NewPCG(1, 2))
	letter := func() string { return string(rune('a' + random.IntN(26))) }
	for e := range int32(entities) {
		original := make([]string, 4)
		for i := range 8 * len(original) {
			original[i/8] += letter()
		}
		for range 1 + e%3 {
			record := slices.Clone(original)
			for _, field := range []int{0, 1 + random.IntN(3)} {
				at := random.IntN(8)
				record[field] = record[field][:at] + letter() + record[field][at+1:]
			}
			records, entity = append(records, record), append(entity, e)
		}
	}
	return records, entity
}

func TestBlocksKeepCopiesTogether(t *testing.T) {
	records, entity := copies(150)
	blocks, err := span(records)
	if err != nil {
		t.Fatal(err)
	}
	if all := slices.Sorted(slices.Values(slices.Concat(blocks...))); !slices.Equal(all, everyRecord(len(records))) {
		t.Error("the blocks do not hold each record once")
	}
	completeness, reduction := withinBlocks(blocks).score(entity)
	sorted, _ := sortedNeighborhood(records, []int{0}, 4).score(entity)
	if completeness < 0.95 || reduction < 0.98 || sorted >= completeness {
		t.Errorf("completeness %.3f and reduction %.3f; sorting finds %.3f", completeness, reduction, sorted)
	}
}

func TestScore(t *testing.T) {
	// Of three true pairs one is a candidate, and of ten pairs two are.
	if completeness, reduction := withinBlocks([][]int32{{0, 1}, {2, 3}, {4}}).score([]int32{7, 7, 7, 8, 9}); completeness != 1.0/3 || reduction != 0.8 {
		t.Errorf("completeness %v, reduction %v", completeness, reduction)
	}
}
