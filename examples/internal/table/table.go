// Package table reads the small text tables of the examples.
package table

import (
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// Read returns the records of a file, which is decompressed if its name ends in .gz. There is at least one.
func Read(path string, separator rune) ([][]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var text io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		if text, err = gzip.NewReader(file); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	reader := csv.NewReader(text)
	reader.Comma, reader.TrimLeadingSpace = separator, separator != '\t'
	records, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	} else if len(records) == 0 {
		return nil, fmt.Errorf("%s is empty", path)
	}
	return records, nil
}

// Take removes the named column from a table whose first record is its header, and returns its other cells.
func Take(records [][]string, name string) (cells []string, err error) {
	column := slices.Index(records[0], name)
	if column < 0 {
		return nil, fmt.Errorf("there is no column %q among %q", name, records[0])
	}
	for i, record := range records {
		cells = append(cells, record[column])
		records[i] = slices.Delete(record, column, column+1)
	}
	return cells[1:], nil
}

// Number numbers the distinct cells from 0, in order of appearance.
func Number(cells []string) (numbers []int32, distinct int) {
	seen := map[string]int32{}
	for _, cell := range cells {
		if _, ok := seen[cell]; !ok {
			seen[cell] = int32(len(seen))
		}
		numbers = append(numbers, seen[cell])
	}
	return numbers, len(seen)
}
