package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/rows"
)

// Data is a data set with its true classes.
type Data struct {
	Name   string
	Source rows.Source
	// Columns names the columns in messages, and may be nil.
	Columns []string
	// Kinds says which columns are categories or dates, and may be nil.
	Kinds []rows.Kind
	// Classes has each row's class from 0, or -1 for a row that is clustered but not scored.
	Classes []int32
	// K is the number of clusters to ask for, or ascfast.AutoK.
	K int
}

// Method is a method of ascfast, or a form of one.
type Method string

// The forms that are not an ascfast.Method.
const (
	GaussianASC Method = "asc-gaussian"
	RandomLSC   Method = "lsc-random"
)

// Methods lists the methods that can be compared.
func Methods() []Method {
	return []Method{"asc", GaussianASC, "njw", "lsc", RandomLSC, "pic", "nystrom", "ldmgi"}
}

// Setting is something that can be swept. It has its flag's name.
type Setting string

// The settings.
const (
	Scale     Setting = "scale"
	Sigma     Setting = "sigma"
	Anchors   Setting = "anchors"
	Neighbors Setting = "neighbors"
)

// Reads reports whether a setting applies to the method.
func (m Method) Reads(s Setting) bool {
	return variant{method: m}.options(ascfast.Options{}, 0, 0).Reads(string(s))
}

// Amount is a number of anchors: a Count, a Percent of the rows, or with neither the method's default.
type Amount struct {
	Count   int
	Percent float64
}

func (a Amount) String() string {
	if a.Percent > 0 {
		return fmt.Sprintf("%g%%", a.Percent)
	}
	return fmt.Sprint(a.Count)
}

// PaperSigmas returns the widths that the paper chooses among.
func PaperSigmas() []float64 { return []float64{0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 10} }

// Plan says what to run. Each method runs with every combination of the listed
// values that it reads. An empty list, or a zero in one, means the default.
type Plan struct {
	Methods   []Method
	Scales    []ascfast.Scale
	Sigmas    []float64
	Anchors   []Amount
	Neighbors []int
	// Runs is the number of seeds, from Options.Seed up.
	Runs int
	// Tuning, if it has runs, chooses among Scales and Sigmas instead of reporting each.
	Tuning Tuning
	// Options holds the rest, which all runs share.
	Options ascfast.Options
	// Clock, if set, replaces the time of day for timing runs.
	Clock func() time.Duration
	// Progress, if set, is told when a method starts on a data set, and after each of its fits.
	Progress func(label string, done, total int)
}

// variant is a method with one value for each setting.
type variant struct {
	method    Method
	scale     ascfast.Scale
	sigma     float64
	anchors   Amount
	neighbors int
}

// value returns a setting as it is typed, and as a number if it is one.
func (v variant) value(s Setting) (text string, number float64) {
	switch s {
	case Scale:
		return string(v.scale), math.NaN()
	case Anchors:
		return v.anchors.String(), cmp.Or(v.anchors.Percent, float64(v.anchors.Count))
	case Neighbors:
		return fmt.Sprint(v.neighbors), float64(v.neighbors)
	}
	if v.sigma == 0 {
		return "auto", math.NaN()
	}
	return fmt.Sprint(v.sigma), v.sigma
}

// name is the method, followed by its values of the given settings.
func (v variant) name(swept []Setting) string {
	words := []string{string(v.method)}
	for _, s := range swept {
		if text, _ := v.value(s); v.method.Reads(s) {
			words = append(words, string(s)+"="+text)
		}
	}
	return strings.Join(words, " ")
}

// options returns the variant's options for n rows and k clusters.
func (v variant) options(shared ascfast.Options, n, k int) ascfast.Options {
	o := shared
	o.Scale, o.Sigma, o.Anchors, o.Neighbors = cmp.Or(v.scale, ascfast.Unscaled), v.sigma, v.anchors.Count, v.neighbors
	if v.anchors.Percent > 0 {
		o.Anchors = max(int(math.Round(v.anchors.Percent/100*float64(n))), k, 1)
	}
	switch o.Method = ascfast.Method(v.method); v.method {
	case GaussianASC:
		o.Method, o.Affinity = ascfast.ASC, ascfast.Gaussian
	case RandomLSC:
		o.Method, o.RandomLandmarks = ascfast.LSC, true
	}
	return o
}

// expand returns a copy of each variant for each value, where the method reads the setting.
func expand[T any](variants []variant, s Setting, values []T, set func(*variant, T)) (expanded []variant) {
	for _, v := range variants {
		if len(values) == 0 || !v.method.Reads(s) {
			expanded = append(expanded, v)
			continue
		}
		for _, value := range values {
			set(&v, value)
			expanded = append(expanded, v)
		}
	}
	return expanded
}

// widths expands variants by the settings that tuning chooses.
func (p *Plan) widths(variants ...variant) []variant {
	variants = expand(variants, Scale, p.Scales, func(v *variant, x ascfast.Scale) { v.scale = x })
	return expand(variants, Sigma, p.Sigmas, func(v *variant, x float64) { v.sigma = x })
}

// variants returns the forms of a method that are reported.
func (p *Plan) variants(m Method) []variant {
	variants := []variant{{method: m}}
	if p.Tuning.Runs == 0 {
		variants = p.widths(variants...)
	}
	variants = expand(variants, Anchors, p.Anchors, func(v *variant, x Amount) { v.anchors = x })
	return expand(variants, Neighbors, p.Neighbors, func(v *variant, x int) { v.neighbors = x })
}

// Variants returns the number of results that each data set will have.
func (p *Plan) Variants() (count int) {
	for _, m := range p.Methods {
		count += len(p.variants(m))
	}
	return count
}

// swept lists the settings that have several reported values.
func (p *Plan) swept() []Setting {
	counts := map[Setting]int{Anchors: len(p.Anchors), Neighbors: len(p.Neighbors)}
	if p.Tuning.Runs == 0 {
		counts[Scale], counts[Sigma] = len(p.Scales), len(p.Sigmas)
	}
	return slices.DeleteFunc([]Setting{Scale, Sigma, Anchors, Neighbors}, func(s Setting) bool { return counts[s] < 2 })
}
