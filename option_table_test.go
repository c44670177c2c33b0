package ascfast_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/lab/synth"
)

func TestEveryOptionOfTheTableSetsAFieldOfItsOwn(t *testing.T) {
	var seen []ascfast.Options
	for _, option := range ascfast.OptionTable() {
		words := strings.Split(option.Values, "|")
		value := map[string]string{"N": "7", "X": "0.5"}[words[0]]
		if value == "" {
			value = words[len(words)-1]
		}
		var o ascfast.Options
		if err := o.Set(option.Name, value); err != nil || reflect.ValueOf(o).IsZero() {
			t.Errorf("%s %s set nothing: %v", option.Name, value, err)
		}
		for _, other := range seen {
			if reflect.DeepEqual(o, other) {
				t.Errorf("%s sets the field of another option", option.Name)
			}
		}
		seen = append(seen, o)
		if fault, ok := errors.AsType[*ascfast.OptionError](o.Set(option.Name, "-?")); !ok || fault.Option != option.Name {
			t.Errorf("%s took a malformed value", option.Name)
		}
	}
}

func TestMessagesSpellOptionsAsTheirCallerDoes(t *testing.T) {
	for spelling, want := range map[ascfast.Spelling]string{
		"":                      `Anchors does not apply to Method: "njw"; leave it out`,
		ascfast.CommandSpelling: `--anchors does not apply to --method njw; leave it out`,
		ascfast.CSpelling:       `anchors does not apply to method=njw; leave it out`,
		ascfast.PythonSpelling:  `n_anchors does not apply to method="njw"; leave it out`,
	} {
		opts := ascfast.Options{Method: ascfast.NJW, Anchors: 5, Runtime: ascfast.Runtime{Spelling: spelling}}
		_, err := ascfast.Fit(t.Context(), synth.Moons(20, 1), 2, opts)
		if fault, ok := errors.AsType[*ascfast.OptionError](err); !ok || fault.Spelled(spelling) != want {
			t.Errorf("got %v, not %s", err, want)
		}
	}
}

func TestAGraphTakesTheDistancesThatAskForNothing(t *testing.T) {
	if err := (ascfast.Options{Metric: ascfast.Euclidean, Scale: ascfast.Unscaled}).CheckGraph(); err != nil {
		t.Error(err)
	}
}
