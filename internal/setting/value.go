package setting

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Value is a variable, with the text that it may be set from.
type Value struct {
	// Placeholder stands for the value in a help text.
	Placeholder string
	// Wanted continues "must be".
	Wanted string
	// Parse sets the variable, unless the text is malformed. It may leave it out of range.
	Parse func(text string) bool
	// Check reports whether the variable is in its range, and gives an empty word its default.
	Check func() bool
	// Text writes the variable as Parse reads it, or is empty at the default.
	Text func() string
}

// Choice is one of a few words, of which the first is the default.
func Choice[T ~string](target *T, allowed ...T) Value {
	words := make([]string, len(allowed))
	for i, word := range allowed {
		words[i] = string(word)
	}
	return Value{
		Placeholder: strings.Join(words, "|"), Wanted: List(words, "or"),
		Parse: func(text string) bool {
			i := slices.Index(words, strings.ToLower(text))
			if i >= 0 {
				*target = allowed[i]
			}
			return i >= 0
		},
		Check: func() bool {
			if *target == "" {
				*target = allowed[0]
			}
			return slices.Contains(allowed, *target)
		},
		Text: func() string { return textUnless(*target == allowed[0], *target) },
	}
}

// Switch is one of two words, for false and for true.
func Switch(target *bool, off, on string) Value {
	word := off
	v := Choice(&word, off, on)
	parse := v.Parse
	v.Parse = func(text string) bool {
		ok := parse(text)
		if ok {
			*target = word == on
		}
		return ok
	}
	v.Text = func() string { return textUnless(!*target, on) }
	return v
}

// Count is a whole number within bounds, also written as 1e6 or 1_000_000. Its default is zero.
func Count(target *int, least, most int) Value {
	return number(target, "N", fmt.Sprintf("a whole number from %d to %s", least, Thousands(most)),
		func(text string) (int, bool) {
			x, err := strconv.ParseFloat(text, 64)
			return int(x), err == nil && x == math.Trunc(x) && x >= float64(least) && x < math.MaxInt
		},
		func(n int) bool { return least <= n && n <= most })
}

// Positive is a number above zero and at most a bound, which may be math.MaxFloat64. Its default is zero.
func Positive(target *float64, most float64) Value {
	wanted := "a positive number"
	if most < math.MaxFloat64 {
		wanted += fmt.Sprintf(" up to %g", most)
	}
	return number(target, "X", wanted,
		func(text string) (float64, bool) {
			x, err := strconv.ParseFloat(text, 64)
			return x, err == nil && x > 0
		},
		func(x float64) bool { return 0 < x && x <= most })
}

// Seed is any number of 64 bits.
func Seed(target *uint64) Value {
	return number(target, "N", "a whole number from 0 to 2^64 - 1",
		func(text string) (uint64, bool) {
			n, err := strconv.ParseUint(text, 10, 64)
			return n, err == nil
		},
		func(uint64) bool { return true })
}

func number[T int | uint64 | float64](target *T, placeholder, wanted string, parse func(string) (T, bool), inRange func(T) bool) Value {
	return Value{
		Placeholder: placeholder, Wanted: wanted,
		Parse: func(text string) bool {
			x, ok := parse(text)
			if ok {
				*target = x
			}
			return ok
		},
		Check: func() bool { return *target == 0 || inRange(*target) },
		Text:  func() string { return textUnless(*target == 0, *target) },
	}
}

// Or lets a word stand for one value of v's variable.
func Or[T comparable](v Value, target *T, word string, meaning T) Value {
	return Value{
		Placeholder: v.Placeholder + "|" + word, Wanted: strings.Replace(v.Wanted, " or ", ", ", 1) + " or " + word,
		Parse: func(text string) bool {
			if strings.EqualFold(text, word) {
				*target = meaning
				return true
			}
			return v.Parse(text)
		},
		Check: func() bool { return *target == meaning || v.Check() },
		Text: func() string {
			if text := v.Text(); text == "" || *target != meaning {
				return text
			}
			return word
		},
	}
}

func textUnless(isDefault bool, value any) string {
	if isDefault {
		return ""
	}
	return fmt.Sprint(value)
}

// List joins words as a sentence does: "a, b or c".
func List(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}

// Thousands writes a count with commas.
func Thousands(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Thousands(n/1000), n%1000)
}
