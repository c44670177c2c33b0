package command

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/setting"
)

// mustBe is the error of a flag's value. It says what the value should have been.
type mustBe string

func (e mustBe) Error() string { return string(e) }

// parser is the value of a flag that a function parses and stores.
type parser struct {
	// placeholder stands for the value in the help.
	placeholder string
	set         func(text string) error
}

func (p parser) Set(text string) error { return p.set(text) }
func (p parser) Type() string          { return p.placeholder }
func (p parser) String() string        { return "" }

// parserOf also checks the value's range.
func parserOf(v setting.Value) parser {
	return parser{v.Placeholder, func(text string) error {
		if !v.Parse(text) || !v.Check() {
			return mustBe(v.Wanted)
		}
		return nil
	}}
}

// choice takes one of a few words. The target keeps its value if the flag is not given.
func choice[T ~string](target *T, allowed ...T) parser {
	return parserOf(setting.Choice(target, allowed...))
}

func count(target *int, least, most int) parser { return parserOf(setting.Count(target, least, most)) }
func seed(target *uint64) parser                { return parserOf(setting.Seed(target)) }

// maxKs bounds the values of k in one run, each of which is a column of labels.
const maxKs = 1000

// clusterCounts takes auto, or numbers and ranges such as 2-5,8. It drops repeats.
func clusterCounts(target *[]int) parser {
	return parser{"N|auto", func(text string) error {
		if *target = nil; strings.EqualFold(text, "auto") {
			*target = []int{ascfast.AutoK}
			return nil
		}
		for part := range strings.SplitSeq(text, ",") {
			lo, hi, ok := parseRange(part)
			if !ok || lo < 1 || hi > ascfast.MaxClusters {
				return mustBe(fmt.Sprintf("auto, a number from 1 to %s, or several such as 3,5,8 or 2-10", thousands(ascfast.MaxClusters)))
			}
			for k := lo; k <= hi && len(*target) <= maxKs; k++ {
				if !slices.Contains(*target, k) {
					*target = append(*target, k)
				}
			}
		}
		if len(*target) > maxKs {
			return mustBe(fmt.Sprintf("at most %s values", thousands(maxKs)))
		}
		return nil
	}}
}

// parseRange reads N, or LO-HI with LO no larger than HI.
func parseRange(text string) (lo, hi int, ok bool) {
	first, last, isRange := strings.Cut(text, "-")
	if !isRange {
		last = first
	}
	lo, loErr := strconv.Atoi(strings.TrimSpace(first))
	hi, hiErr := strconv.Atoi(strings.TrimSpace(last))
	return lo, hi, loErr == nil && hiErr == nil && lo <= hi
}
