package main

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// q is the length of a q-gram.
const q = 3

// qgrams counts the runs of q characters in each record's fields. Padding makes a field's ends count.
func qgrams(records [][]string) (*sparse.CSR[float32], error) {
	var row, column []int32
	number := map[string]int32{}
	for i, record := range records {
		for _, field := range record {
			letters := []rune(" " + strings.ToLower(field) + " ")
			for at := range len(letters) - q + 1 {
				gram := string(letters[at : at+q])
				if _, ok := number[gram]; !ok {
					number[gram] = int32(len(number))
				}
				row, column = append(row, int32(i)), append(column, number[gram])
			}
		}
	}
	return sparse.FromTriplets(len(records), len(number), row, column, slices.Repeat([]float32{1}, len(row)))
}

// span returns the blocks of the records.
func span(records [][]string) ([][]int32, error) {
	if len(records) < 2 {
		return nil, errors.New("blocking needs two records or more")
	}
	vectors, err := qgrams(records)
	if err != nil {
		return nil, err
	}
	weigh(vectors)
	graph, err := similarities(vectors)
	if err != nil {
		return nil, err
	}
	return bisect(graph, everyRecord(len(records)))
}

func everyRecord(n int) []int32 {
	all := make([]int32, n)
	for i := range all {
		all[i] = int32(i)
	}
	return all
}

// weigh turns counts into tf-idf vectors of unit length.
func weigh(vectors *sparse.CSR[float32]) {
	records := make([]float64, vectors.Columns)
	for _, gram := range vectors.Indices {
		records[gram]++
	}
	for i := range vectors.Rows {
		grams, values := vectors.Row(i)
		var squares float64
		for at, gram := range grams {
			values[at] *= float32(math.Log(1 + float64(vectors.Rows)/records[gram]))
			squares += float64(values[at] * values[at])
		}
		for at := range values {
			values[at] /= float32(math.Sqrt(squares))
		}
	}
}

// similarities links each record to its nearest few by their squared cosine, which lets chance likeness fade.
func similarities(vectors *sparse.CSR[float32]) (*sparse.CSR[float64], error) {
	graph, err := ascfast.NeighborsOf(context.Background(), rows.Sparse(vectors), ascfast.Options{Neighbors: min(10, vectors.Rows-1)})
	if err != nil {
		return nil, err
	}
	for i := range graph.Rows {
		own := map[int32]float32{}
		grams, values := vectors.Row(i)
		for at, gram := range grams {
			own[gram] = values[at]
		}
		neighbors, weights := graph.Row(i)
		for link, j := range neighbors {
			var cosine float32
			grams, values := vectors.Row(int(j))
			for at, gram := range grams {
				cosine += own[gram] * values[at]
			}
			weights[link] = float64(cosine * cosine)
		}
	}
	return graph, nil
}

// bisect cuts a block, whose graph is given, in two for as long as that has positive modularity.
func bisect(graph *sparse.CSR[float64], block []int32) ([][]int32, error) {
	if len(block) < 2 {
		return [][]int32{block}, nil
	}
	cut, err := ascfast.FitGraph(context.Background(), graph, 2, ascfast.Options{})
	if err != nil || cut.K < 2 || modularity(graph, cut.Labels) <= 0 {
		return [][]int32{block}, err
	}
	var blocks [][]int32
	for side := range int32(2) {
		var nodes, records []int32
		for node, label := range cut.Labels {
			if label == side {
				nodes, records = append(nodes, int32(node)), append(records, block[node])
			}
		}
		parts, err := bisect(sparse.Submatrix(graph, nodes), records)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, parts...)
	}
	return blocks, nil
}

// modularity is Newman and Girvan's: the share of the weight within the two sides, less what chance would put there.
func modularity(graph *sparse.CSR[float64], side []int32) float64 {
	var within float64
	var volume [2]float64
	for i := range graph.Rows {
		neighbors, weights := graph.Row(i)
		for at, j := range neighbors {
			if volume[side[i]] += weights[at]; side[i] == side[j] {
				within += weights[at]
			}
		}
	}
	total := volume[0] + volume[1]
	if total == 0 {
		return 1 // records with nothing in common belong apart
	}
	return within/total - (volume[0]*volume[0]+volume[1]*volume[1])/(total*total)
}
