package describe

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// String says in a line what the cluster is, as in "high income (82,000 against 51,000), plan = team".
func (c Cluster) String() string {
	const wordsInLine, longInLine = 7, 3
	var parts []string
	for _, column := range c.Columns {
		if column.Effect < c.Columns[0].Effect/3 || len(parts) >= wordsInLine || column.Differs != Has && len(parts) >= longInLine {
			break
		}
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
	// A small figure beside a large one gets a digit more.
	if math.Abs(x) < gap/2 && x != 0 {
		gap /= 10
	}
	x = roundTo(x, gap, 2)
	if math.Abs(x) >= 1e15 || !(gap > 1e-6) {
		return strconv.FormatFloat(x, 'g', 12, 64)
	}
	text := strconv.FormatFloat(x, 'f', max(0, 1-int(math.Floor(math.Log10(gap)))), 64)
	whole, _, _ := strings.Cut(text, ".")
	for at := len(whole) - 3; at > 0 && text[at-1] != '-'; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}
