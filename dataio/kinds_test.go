package dataio

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ascfast/ascfast/rows"
)

func tableOf(t *testing.T, data *Dataset) string {
	t.Helper()
	return fmt.Sprint(data.Columns, data.Kinds, valuesOf(t, data.Source))
}

func TestCategoriesAndDates(t *testing.T) {
	model := Options{Columns: []string{"k", "d"}, Kinds: []rows.Kind{{Levels: []string{"z", "NA"}}, {Time: true}}}
	for content, c := range map[string]struct {
		options Options
		want    string
	}{
		"k,x\nb,1\nnone,2\nb,3\n":                                                    {want: "[k x] [{[b none] false} {[] false}] [0 1 1 2 0 3]"},
		"k\ne\u0301\n\u00e9\nb\nb\n":                                                 {want: "[k] [{[b \u00e9] false}] [1 1 0 0]"},
		"f,g\ntrue,TRUE\nFalse,TRUE\ntrue,TRUE\n":                                    {want: "[f g] [{[False True] false} {[False True] false}] [1 1 0 1 1 1]"},
		"New York,Tier 1\nRome,Tier 2\nNew York,Tier 1\n":                            {want: "[] [{[New York Rome] false} {[Tier 1 Tier 2] false}] [0 0 1 1 0 0]"},
		"x,k\n1,c\n2,NA\n3,b\n4,b\n5,c\n":                                            {Options{Missing: "mean"}, "[x k] [{[] false} {[b c] false}] [1 1 2 0 3 0 4 0 5 1]"},
		"x,k\n1,c\n2,\n3,b\n4,b\n":                                                   {Options{Missing: "drop"}, "[x k] [{[] false} {[b c] false}] [1 1 3 0 4 0]"},
		"zip,k\n20,NA\n10.0,EU\n10,EU\n":                                             {Options{CategoryColumns: []string{"zip", "k"}}, "[zip k] [{[10 20] false} {[EU NA] false}] [1 1 0 0 0 0]"},
		"x,d\n1,1970-01-02\n2,1970-01-01T02:00:00.5+01:00\n3,1 Jan 1970 00:01\n":     {want: "[x d] [{[] false} {[] true}] [1 86400 2 3600.5 3 60]"},
		"x,d\n1,1/2/1970\n2,1/13/1970\n":                                             {want: "[x d] [{[] false} {[] true}] [1 86400 2 1.0368e+06]"},
		"x,d\n1,2/1/1970\n2,13/1/1970\n":                                             {want: "[x d] [{[] false} {[] true}] [1 86400 2 1.0368e+06]"},
		"x,d\n1,01/02/1970\n":                                                        {Options{DateOrder: "mdy"}, "[x d] [{[] false} {[] true}] [1 86400]"},
		"d\n2.1.1970\n1.1.1970\n3.1.1970\n":                                          {want: "[d] [{[] true}] [86400 0 172800]"},
		"d,k\n1970-01-01,NA\n1970-01-02,new\n1970-01-03,z\n":                         {model, "[k d] [{[z NA] false} {[] true}] [1 0 -1 86400 0 172800]"},
		"@relation r\n@attribute k {2,1}\n@attribute class {a,b}\n@data\n2,a\n1,b\n": {want: "[k] [{[1 2] false}] [1 0]"},
		"@relation r\n@attribute class {a,b}\n@data\nb\na\n":                         {Options{LabelColumn: "none"}, "[class] [{[a b] false}] [1 0]"},
	} {
		data, err := Open(t.Context(), []string{save(t, "t", content)}, c.options)
		if err != nil {
			t.Errorf("%q: %v", content, err)
		} else if got := tableOf(t, data); got != c.want {
			t.Errorf("%q gives %s, want %s", content, got, c.want)
		}
	}
}

// The table spans many chunks, with runs of empty rows across their ends, and a column that begins empty.
func TestLevelsAndEmptyRowsIgnoreChunksAndThreads(t *testing.T) {
	var content strings.Builder
	var want []float64
	content.WriteString("x,late\n")
	for i := range 90_000 {
		switch level := 9 - i/10_000; {
		case i%1000 > 0 && i%1000 < 900:
			content.WriteString(" ,    \n")
		case i < 20_000:
			fmt.Fprintf(&content, "%d,\n", i)
		default:
			fmt.Fprintf(&content, "%d,level %d\n", i, level)
			want = append(want, float64(i), float64(level-1))
		}
	}
	path := save(t, "t.csv", content.String())
	for _, threads := range []int{1, 4} {
		data := open(t, Options{Missing: "drop", Threads: threads}, path)
		if data.InputRows() != 90_000 || data.kept.input(1) != 20_900 || !slices.Equal(valuesOf(t, data.Source), want) {
			t.Errorf("%d threads give %d rows, with the levels %v", threads, data.InputRows(), data.Kinds)
		}
	}
}

func TestArraysCannotStandForCategories(t *testing.T) {
	_, err := Open(t.Context(), []string{save(t, "x.npy", vector("<f8", 1.0))}, Options{Kinds: []rows.Kind{{Levels: []string{"a"}}}})
	wantError(t, err, "levels")
}
