package explore

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/show/page"
	"github.com/ascfast/ascfast/rows"
)

// nested fits rows in groups of parts. Each group stands out in one column, and each part less so in another.
func nested(t *testing.T, groups, parts, each int) Clustering {
	t.Helper()
	random, columns := rand.New(rand.NewPCG(1, 2)), groups+parts
	var values []float64
	for i := range groups * parts * each {
		row := make([]float64, columns)
		for j := range row {
			row[j] = random.NormFloat64()
		}
		row[i%groups] += 80
		row[groups+i/groups%parts] += 7
		values = append(values, row...)
	}
	c := Clustering{Rows: rows.Float64(values, columns), Options: ascfast.Options{Map: true, Scale: ascfast.Unscaled}}
	for j := range columns {
		c.Options.ColumnNames = append(c.Options.ColumnNames, fmt.Sprintf(`<img src=x onerror="document.title='run'">%d`, j))
	}
	var err error
	if c.Result, err = ascfast.Fit(t.Context(), c.Rows, groups, c.Options); err != nil {
		t.Fatal(err)
	}
	return c
}

func draw(t *testing.T, format Format, clusterings ...Clustering) string {
	t.Helper()
	var out bytes.Buffer
	if err := Write(t.Context(), &out, format, clusterings...); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestPictureNumbersAndDescribesEachCluster(t *testing.T) {
	picture := draw(t, SVG, nested(t, 3, 2, 150))
	for label := range 3 {
		// A number stands on the map and in the key. The levels may repeat it.
		if got := strings.Count(picture, fmt.Sprintf(">%d</text>", label)); got < 2 {
			t.Errorf("cluster %d is numbered %d times", label, got)
		}
	}
	if strings.Contains(picture, "<img") || strings.Count(picture, ">high &lt;img") < 3 {
		t.Error("the columns' names are missing, or are not text")
	}
}

func TestWideRowsNeedAMap(t *testing.T) {
	c := nested(t, 2, 2, 50)
	var err error
	if c.Result, err = ascfast.Fit(t.Context(), c.Rows, 2, ascfast.Options{}); err != nil {
		t.Fatal(err)
	}
	if err := Write(t.Context(), new(bytes.Buffer), PNG, c); !errors.Is(err, ascfast.ErrNoMap) {
		t.Errorf("got %v", err)
	}
}

func TestPageOfManyRowsWithLongIDsIsBounded(t *testing.T) {
	if testing.Short() {
		t.Skip("it draws a full page")
	}
	c := nested(t, 2, 2, 40_000)
	c.Name = func(row int) string { return fmt.Sprint(row, strings.Repeat("<", 100)) }
	if text := draw(t, HTML, c); len(text) > page.MaxBytes || !strings.Contains(text, "160,000 rows in 2 clusters (") {
		t.Errorf("the page has %d bytes, or does not say that it is a sample", len(text))
	}
}
