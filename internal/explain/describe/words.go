package describe

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/ascfast/ascfast/rows"
)

// A line has room for so many words, or so many longer parts.
const wordsInLine, longInLine = 7, 3

// Leading returns the few columns that sum the cluster up.
func (c Cluster) Leading() []Column {
	// A column with this effect tells nearly every row apart. One with more, such as a perfect category, outshines the others no further.
	const decisive = 4
	for at, column := range c.Columns {
		if column.Effect < min(c.Columns[0].Effect, decisive)/3 || at >= wordsInLine || column.Differs != Has && at >= longInLine {
			return c.Columns[:at]
		}
	}
	return c.Columns
}

// String says in a line what the cluster is, as in "high income (82,000 against 51,000), plan = team".
func (c Cluster) String() string {
	var parts []string
	for _, column := range c.Leading() {
		switch column.Differs {
		case Has, Level:
			parts = append(parts, column.Trait())
		default:
			parts = append(parts, column.String())
		}
	}
	if c.Inside > 0 {
		central := c.IDs
		for i := len(central); i < len(c.Typical); i++ {
			central = append(central, strconv.Itoa(c.Typical[i]))
		}
		return fmt.Sprintf("around %s; %s of the edges stay inside", strings.Join(central[:min(len(central), longInLine)], ", "), percent(c.Inside))
	}
	return cmp.Or(strings.Join(parts, ", "), "no single column stands out")
}

// String gives the trait and its figures, as in "plan = team (92% against 11%)".
func (c Column) String() string {
	own, rest := c.Figures()
	return c.Trait() + " (" + own + " against " + rest + ")"
}

// Trait names the difference, as in "high income", "plan = team" or "goal".
func (c Column) Trait() string {
	switch c.Differs {
	case Has:
		return c.Name
	case Level:
		return c.Name + " = " + c.Level
	}
	return string(c.Differs) + " " + c.Name
}

// Figures writes Mean and Rest with the digits that show their difference.
func (c Column) Figures() (own, rest string) {
	gap := math.Abs(c.Mean - c.Rest)
	switch c.Differs {
	case Has, Level:
		return percent(c.Mean), percent(c.Rest)
	case Late, Early:
		return date(c.Mean, gap), date(c.Rest, gap)
	}
	// One digit more keeps a small figure beside a large one from reading as zero.
	if small := min(math.Abs(c.Mean), math.Abs(c.Rest)); small > gap/200 && small < gap/10 {
		gap /= 10
	}
	return number(c.Mean, gap), number(c.Rest, gap)
}

func percent(share float64) string { return strconv.Itoa(int(math.Round(100*share))) + "%" }

func date(seconds, gap float64) string {
	layout := time.DateOnly
	if gap < 3*24*60*60 {
		layout = time.DateTime
	}
	return time.Unix(int64(math.Round(seconds)), 0).UTC().Format(layout)
}

func number(x, gap float64) string {
	x = roundTo(x, gap, 2)
	if math.Abs(x) >= 1e15 || !(gap > 1e-6) {
		return strconv.FormatFloat(x, 'g', 12, 64)
	}
	return withCommas(strconv.FormatFloat(x, 'f', max(0, 1-int(math.Floor(math.Log10(gap)))), 64))
}

// Value writes one cell of a column.
func Value(x float64, kind rows.Kind) string {
	switch {
	case x >= 0 && x < float64(len(kind.Levels)):
		return kind.Levels[int(x)]
	case kind.Time:
		return strings.TrimSuffix(date(x, 0), " 00:00:00")
	case math.Abs(x) >= 1000 && math.Abs(x) < 1e15:
		return Thousands(int(math.Round(x)))
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}

// Plural returns a count and its noun.
func Plural(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "s"):
		noun += "e"
	}
	return Thousands(n) + " " + noun + "s"
}

// Thousands writes a count with commas.
func Thousands(n int) string { return withCommas(strconv.Itoa(n)) }

func withCommas(text string) string {
	whole, _, _ := strings.Cut(text, ".")
	for at := len(whole) - 3; at > 0 && text[at-1] != '-'; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}
