// Package blast reads a set of proteins: their families and the BLAST scores between them.
package blast

import (
	"fmt"
	"math"
	"strconv"

	"github.com/ascfast/ascfast/examples/internal/table"
)

// Set is proteins with known families.
type Set struct {
	Family   []int32
	Families int
	// Scores holds -log10 of the best E-value of each pair that has a hit, with the lower number first.
	Scores map[[2]int]float64
}

// Read reads NAME.labels.csv, with the columns id and class, and NAME.abc.gz,
// whose lines are two ids and a score, separated by tabs.
func Read(name string) (*Set, error) {
	labels, err := table.Read(name+".labels.csv", ',')
	if err != nil {
		return nil, err
	}
	classes, err := table.Take(labels, "class")
	if err != nil {
		return nil, err
	}
	ids, err := table.Take(labels, "id")
	if err != nil {
		return nil, err
	}
	number := map[string]int{}
	for i, id := range ids {
		number[id] = i
	}
	hits, err := table.Read(name+".abc.gz", '\t')
	if err != nil {
		return nil, err
	}
	set := &Set{Scores: map[[2]int]float64{}}
	set.Family, set.Families = table.Number(classes)
	for line, hit := range hits {
		if !set.add(hit, number) {
			return nil, fmt.Errorf("%s.abc.gz, line %d: %q is not two listed ids and a score", name, line+1, hit)
		}
	}
	return set, nil
}

func (s *Set) add(hit []string, number map[string]int) bool {
	if len(hit) != 3 {
		return false
	}
	i, knowsFirst := number[hit[0]]
	j, knowsSecond := number[hit[1]]
	score, err := strconv.ParseFloat(hit[2], 64)
	pair := [2]int{min(i, j), max(i, j)}
	if best, ok := s.Scores[pair]; !ok || score > best {
		s.Scores[pair] = score
	}
	return knowsFirst && knowsSecond && err == nil
}

// Weight turns a score into a similarity.
type Weight func(score float64) float64

// Score is the score itself, where it is positive. It tells close families apart.
func Score(score float64) float64 { return max(score, 0) }

// Logistic stands for the chance that two proteins are related at all. It joins remote relatives.
func Logistic(score float64) float64 { return 1 / (1 + math.Exp(-2*score)) }

// Similarity returns the weight of two proteins' score, or zero where they have no hit.
func (s *Set) Similarity(i, j int, weight Weight) float64 {
	if score, ok := s.Scores[[2]int{min(i, j), max(i, j)}]; ok {
		return weight(score)
	}
	return 0
}
