package dataio_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/rows"
)

func TestCellsInMemory(t *testing.T) {
	for _, c := range []struct {
		cells  []string
		kind   rows.Kind
		values []float64
	}{
		{[]string{"red", " blue", "NA"}, rows.Kind{Levels: []string{"NA", "blue", "red"}}, []float64{2, 1, 0}},
		{[]string{"true"}, rows.Kind{Levels: []string{"False", "True"}}, []float64{1}},
		{[]string{"1970-01-02"}, rows.Kind{Time: true}, []float64{86400}},
		{[]string{"1.5", "-2"}, rows.Kind{}, []float64{1.5, -2}},
	} {
		kind, err := dataio.KindOf(c.cells, slices.Repeat([]int{9}, len(c.cells)))
		values, _ := dataio.ValuesOf(kind, c.cells)
		if err != nil || !reflect.DeepEqual(kind, c.kind) || !slices.Equal(values, c.values) {
			t.Errorf("%q gave %v, %v, %v", c.cells, kind, values, err)
		}
	}
	if _, err := dataio.ValuesOf(rows.Kind{}, []string{"a; b"}); err == nil || !strings.Contains(err.Error(), `"a; b" is not a number`) || strings.Contains(err.Error(), "--") {
		t.Errorf("a word among numbers gave %v", err)
	}
}
