package ascfast_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/method"
	"github.com/ascfast/ascfast/metrics"
)

const givenK, withoutK = true, false

// Each rule of the default has a kind of input that comes out right with it, and worse without.
func TestEveryRuleIsNeeded(t *testing.T) {
	type tuning = method.Tuning
	const draws, leastLoss, never = 6, 0.03, 1e30
	for rule, test := range map[string]struct {
		kind   string
		givenK bool
		least  float64
		off    func(*tuning)
	}{
		"LloydSteps":     {"rings in noise", givenK, 0.8, func(c *tuning) { c.LloydSteps = 0 }},
		"Fade":           {"a core in a shell", givenK, 0.9, func(c *tuning) { c.Weighting.Fade = 0 }},
		"Void":           {"a long tail", givenK, 0.95, func(c *tuning) { c.Weighting.Void = never }},
		"Steep":          {"a grid of groups", withoutK, 0.99, func(c *tuning) { c.Weighting.Steep = 0 }},
		"Leak":           {"many blurred sheets", withoutK, 0.5, func(c *tuning) { c.Cut.Leak = 0 }},
		"Mixing":         {"much mixed communities", withoutK, 0.8, func(c *tuning) { c.Cut.Mixing = 0 }},
		"less doubt":     {"small spirals", withoutK, 0.8, func(c *tuning) { c.Cut.Loosening = 1 }},
		"Pile":           {"a pile between", givenK, 0.95, func(c *tuning) { c.Weighting.Pile = 0 }},
		"Density":        {"blurred moons", givenK, 0.9, func(c *tuning) { c.Weighting.Density = 0 }},
		"ManyDimensions": {"a rolled sheet", withoutK, 0.8, func(c *tuning) { c.ManyDimensions = 0 }},
		"Denser":         {"a long cloud", withoutK, 0.95, func(c *tuning) { c.Denser = -never }},
		"Doubt":          {"a ring", withoutK, 0.8, func(c *tuning) { c.Cut.Doubt = 0 }},
		"MostRows":       {"long spirals", withoutK, 0.97, func(c *tuning) { c.Cut.MostRows = never }},
		"Empty":          {"small moons", withoutK, 0.9, func(c *tuning) { c.Cut.Empty = 0 }},
		"LeastDoubt":     {"a long tail", withoutK, 0.8, func(c *tuning) { c.Cut.LeastDoubt = 1 }},
		"Forgetting":     {"one column", withoutK, 0.7, func(c *tuning) { c.Cut.Forgetting = 0 }},
		"Linear":         {"one column", withoutK, 0.7, func(c *tuning) { c.Cut.Linear = 1 }},
		"Floor":          {"a heavy tail", withoutK, 0.7, func(c *tuning) { c.Cut.Floor = 0 }},
		"Loosening":      {"rings in noise", givenK, 0.8, func(c *tuning) { c.Cut.Loosening = 1 }},
		"Clearly":        {"rings in noise", givenK, 0.8, func(c *tuning) { c.Cut.Clearly = never }},
		"Modular":        {"mixed communities", withoutK, 0.95, func(c *tuning) { c.Cut.Modular = 0 }},
		"Sufficient":     {"few sheets", withoutK, 0.95, func(c *tuning) { c.Cut.Sufficient = never }},
		"SmallWorld":     {"a mesh", withoutK, 0.95, func(c *tuning) { c.Cut.SmallWorld = never }},
		"Sweeps":         {"mixed communities", withoutK, 0.95, func(c *tuning) { c.Cut.Sweeps = 0 }},
		"Damping":        {"blurred sheets", givenK, 0.75, func(c *tuning) { c.Cut.Damping = 0 }},
		"Trust":          {"knotted communities", givenK, 0.9, func(c *tuning) { c.Cut.Trust = 0 }},
	} {
		t.Run(rule, func(t *testing.T) {
			if testing.Short() {
				t.Skip("a near-tie may fall otherwise on other kernels")
			}
			draw := kinds[test.kind]
			with := draw.meanRightness(t, draws, test.givenK, ascfast.Retuned(func(c *tuning) { c.Trials = 0 }))
			without := draw.meanRightness(t, draws, test.givenK, ascfast.Retuned(func(c *tuning) { c.Trials = 0; test.off(c) }))
			t.Logf("%s: %.2f with the rule, %.2f without", test.kind, with, without)
			if with < test.least || without > with-leastLoss {
				t.Fail()
			}
		})
	}
}

// On these a simple method is right, so no draw may be plainly wrong.
func TestOrdinaryTablesAreNeverPlainlyWrong(t *testing.T) {
	for _, name := range []string{"a flag", "mixed units", "piles", "a rare speaker", "a long tail", "a pile between", "small moons", "few sheets"} {
		for seed := range uint64(4) {
			data := kinds[name](rand.New(rand.NewPCG(seed, 1)))
			if score := rightness(data.truth(), data.fit(t, int(slices.Max(data.truth()))+1, ascfast.Options{})); score < 0.9 {
				t.Errorf("%s, draw %d: the score is %.2f", name, seed, score)
			}
		}
	}
}

func TestCloudsAreOneCluster(t *testing.T) {
	for _, name := range []string{"a flat cloud", "a long cloud", "a mesh"} {
		if score := kinds[name].meanRightness(t, 3, withoutK, ascfast.Options{}); score < 0.99 {
			t.Errorf("%s was cut up: the score is %.2f", name, score)
		}
	}
}

func TestAFewLargeCommunitiesAreCounted(t *testing.T) {
	var right int
	for draw := range 6 {
		g := communities(4000+2*draw, 2, 10, 0.2)
		if rightness(g.truth(), g.fit(t, ascfast.AutoK, ascfast.Options{})) > 0.8 {
			right++
		}
	}
	if right < 5 {
		t.Errorf("two communities were found in %d of 6 graphs", right)
	}
}

func TestTrialsMakeSeedsAgree(t *testing.T) {
	if testing.Short() {
		t.Skip("the gain is about a sixth, which takes many draws to show")
	}
	disagreement := func(opts ascfast.Options) (sum float64) {
		for draw := range uint64(80) {
			data := roundClouds(rand.New(rand.NewPCG(draw, 1)), 5, 4.5, 200, 60, 50, 40, 30)
			var all [][]int32
			for opts.Seed = 0; opts.Seed < 5; opts.Seed++ {
				labels := data.fit(t, 5, opts)
				for _, other := range all {
					sum += 1 - metrics.ARI(labels, other)
				}
				all = append(all, labels)
			}
		}
		return sum
	}
	with, without := disagreement(ascfast.Options{}), disagreement(ascfast.Retuned(func(c *method.Tuning) { c.Trials = 0 }))
	if t.Log(with, without); with > 0.9*without {
		t.Errorf("seeds disagree by %.2f with trials, and by %.2f without", with, without)
	}
}
