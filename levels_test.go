package ascfast_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/metrics"
)

// twoScales has three groups of two parts. The parts are its classes.
func twoScales() table {
	data := table{columns: 3}
	for part := range 6 {
		data = data.withGroup(0, 200+part, float64(100*(part/2)+8*(part%2)), 1, int32(part))
	}
	return data
}

func checkLevels(t *testing.T, result *ascfast.Result, levels []ascfast.Level, parts []int32) {
	t.Helper()
	groups := slices.Clone(parts)
	for i := range groups {
		groups[i] /= 2
	}
	for _, truth := range [][]int32{groups, parts, result.Labels} {
		if !slices.ContainsFunc(levels, func(l ascfast.Level) bool { return metrics.ARI(truth, l.Labels) > 0.999 }) {
			t.Errorf("no level has the %d classes", slices.Max(truth)+1)
		}
	}
	for i, level := range levels {
		if level.K == result.K && !slices.Equal(level.Labels, result.Labels) {
			t.Error("the chosen level differs from the labels")
		}
		parent := map[int32]int32{}
		for row, label := range level.Labels {
			above := levels[max(i-1, 0)].Labels[row]
			if known, seen := parent[label]; seen && known != above {
				t.Fatalf("cluster %d of %d lies in two of the level before", label, level.K)
			}
			parent[label] = above
		}
		if len(parent) != level.K {
			t.Errorf("the level of %d clusters has %d", level.K, len(parent))
		}
	}
}

func TestLevelsNestAndHoldBothScales(t *testing.T) {
	data := twoScales()
	for _, k := range []int{ascfast.AutoK, 3, 6} {
		result := mustFit(t, data.source(), k, ascfast.Options{})
		model, err := ascfast.Load(bytes.NewReader(saved(t, result.Model)))
		if err != nil || !reflect.DeepEqual(model.Levels(), result.Levels) {
			t.Fatalf("the saved model lost the levels %v: %v", result.Levels, err)
		}
		levels, err := model.PredictLevels(t.Context(), data.source(), ascfast.Runtime{})
		if err != nil {
			t.Fatal(err)
		}
		checkLevels(t, result, levels, data.classes)
	}
}

func TestTheLeastSizeHoldsForTheRows(t *testing.T) {
	data := twoScales().withGroup(0, 60, 50, 1, 6).blurred(1.5, 1)
	for _, least := range []int{59, 61, 199, 201, 203, 420, 700} {
		for _, opts := range []ascfast.Options{{}, {Outliers: true}, {Affinity: ascfast.NeighborGraph}, {Method: ascfast.LSC}} {
			opts.MinSize = least
			if result := mustFit(t, data.source(), ascfast.AutoK, opts); slices.Min(result.Sizes) < least {
				t.Errorf("at least %d: the sizes are %v", least, result.Sizes)
			}
		}
	}
	_, err := ascfast.Fit(t.Context(), data.source(), 3, ascfast.Options{MinSize: len(data.classes) / 3})
	if fault, ok := errors.AsType[*ascfast.OptionError](err); !ok || fault.Option != "min-size" {
		t.Errorf("three clusters of exactly a third gave %v", err)
	}
}

func TestALowerBoundThatCannotBeMetWarns(t *testing.T) {
	result := mustFit(t, table{columns: 2, values: make([]float64, 100)}.source(), ascfast.AutoK, ascfast.Options{MinK: 2})
	if !mentions(result.Warnings, "only 1 of the 2") || mentions(result.Notes, "divide it anyway") {
		t.Errorf("the warnings are %q, and the notes %q", result.Warnings, result.Notes)
	}
}

// families has three far families of three groups. The families are its classes.
func families() table {
	data := table{columns: 2}
	for group := range 9 {
		data = data.withGroup(0, 300, float64(50*(group/3)+7*(group%3)), 1, int32(group/3))
	}
	return data
}

func TestNearGroupsMergeBeforeFarOnes(t *testing.T) {
	for seed := range uint64(6) {
		findsClasses(t, families(), ascfast.Options{Seed: seed})
	}
}

func TestAnUpperBoundFallsToALevelWithSupport(t *testing.T) {
	for bound, want := range map[int]int{2: 2, 3: 3, 5: 3, 8: 8, 9: 9, 20: 9} {
		if k := mustFit(t, families().source(), ascfast.AutoK, ascfast.Options{MaxK: bound}).K; k != want {
			t.Errorf("at most %d gave %d clusters, not %d", bound, k, want)
		}
	}
}

func TestTouchingPartsOfFarGroupsAreAFinerLevel(t *testing.T) {
	data := kinds["few sheets"](rand.New(rand.NewPCG(0, 1))).(table)
	result := mustFit(t, data.source(), ascfast.AutoK, ascfast.Options{})
	if finest := result.Levels[len(result.Levels)-1].K; result.K != 3 || finest <= 3 {
		t.Errorf("%d clusters were chosen, and the finest level has %d", result.K, finest)
	}
}

func TestOneClusterNamesTheSizeThatForcedIt(t *testing.T) {
	data := table{columns: 3}
	for group := range 3 {
		data = data.withGroup(0, 100, float64(100*group), 1, int32(group))
	}
	for _, affinity := range []ascfast.Affinity{ascfast.Learned, ascfast.NeighborGraph} {
		result := mustFit(t, data.source(), ascfast.AutoK, ascfast.Options{MinSize: 120, Affinity: affinity})
		if result.K != 1 || !mentions(result.Notes, "detached groups had to join to meet MinSize: 120") {
			t.Errorf("%s gives %d clusters, with the notes %q", affinity, result.K, result.Notes)
		}
	}
}

func TestGroupsThatAreTooSmallJoinEachOther(t *testing.T) {
	const least = 40
	cliques := new(network)
	for class := range int32(9) {
		cliques.clique(30, 1, class)
	}
	for _, data := range []labelled{cliques, roundClouds(rand.New(rand.NewPCG(1, 1)), 6, 60, alike(9, 30)...)} {
		if k := slices.Max(data.fit(t, ascfast.AutoK, ascfast.Options{MinSize: least})) + 1; k < 3 {
			t.Errorf("nine groups of 30 made %d clusters of at least %d", k, least)
		}
	}
}
