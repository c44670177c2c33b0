package ascfast_test

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/rows"
)

func TestModelKeepsTheKindsOfColumns(t *testing.T) {
	kinds := []rows.Kind{{Levels: []string{"red", "", "grün"}}, {}, {Time: true}}
	data := rows.Float64([]float64{0, 1, 1e9, 0, 2, 1e9, 2, 9, 2e9, 1, 8, 2e9}, 3)
	result, err := ascfast.Fit(t.Context(), data, 2, ascfast.Options{ColumnKinds: kinds})
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := result.Model.Save(&file); err != nil {
		t.Fatal(err)
	}
	model, err := ascfast.Load(&file)
	if err != nil {
		t.Fatal(err)
	}
	if got := model.ColumnKinds(); !reflect.DeepEqual(got, kinds) {
		t.Errorf("the kinds came back as %v, want %v", got, kinds)
	}
}
