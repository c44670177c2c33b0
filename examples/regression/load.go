package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/ascfast/ascfast/examples/internal/table"
	"github.com/ascfast/ascfast/kernel"
)

// load reads a table. A column of words becomes one column of 0 and 1 for each word but the first.
func load(path, target string, dropped []string) (x kernel.Points, y []float64, err error) {
	records, err := table.Read(path, ',')
	if err != nil {
		return x, nil, err
	}
	var columns [][]float64
	for _, name := range append([]string{target}, dropped...) {
		cells, err := table.Take(records, name)
		if err != nil {
			return x, nil, err
		} else if name == target {
			y = numbers(cells)
		}
	}
	for _, name := range slices.Clone(records[0]) {
		cells, _ := table.Take(records, name)
		columns = append(columns, encode(cells)...)
	}
	if len(y) < 2*maxK || len(columns) == 0 {
		return x, nil, fmt.Errorf("%s needs %d rows or more, a number in every cell of %s, and another column", path, 2*maxK, target)
	}
	x = kernel.NewPoints(len(y), len(columns))
	for at := range x.Values {
		x.Values[at] = float32(columns[at%x.Dim][at/x.Dim])
	}
	return x, y, nil
}

// numbers returns nil unless every cell is one.
func numbers(cells []string) (values []float64) {
	for _, cell := range cells {
		v, err := strconv.ParseFloat(cell, 64)
		if err != nil || math.IsNaN(v-v) {
			return nil
		}
		values = append(values, v)
	}
	return values
}

func encode(cells []string) [][]float64 {
	if values := numbers(cells); values != nil {
		return [][]float64{values}
	}
	words, distinct := table.Number(cells)
	columns := make([][]float64, distinct)
	for row, word := range words {
		if columns[word] == nil {
			columns[word] = make([]float64, len(cells))
		}
		columns[word][row] = 1
	}
	return columns[min(1, distinct):]
}

// standardize scales all rows by the mean and deviation of the training rows.
func standardize(x kernel.Points, train []int32) kernel.Points {
	scaled, column := kernel.NewPoints(len(x.Values)/x.Dim, x.Dim), make([]float64, len(train))
	for j := range x.Dim {
		for i, row := range train {
			column[i] = float64(x.At(int(row))[j])
		}
		mean, deviation := stat.MeanStdDev(column, nil)
		for at := j; deviation > 0 && at < len(x.Values); at += x.Dim {
			scaled.Values[at] = float32((float64(x.Values[at]) - mean) / deviation)
		}
	}
	return scaled
}
