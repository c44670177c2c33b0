package method

import (
	"fmt"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/work"
)

// Name is a way to make a graph problem of rows.
type Name string

// The methods.
const (
	Learned   Name = "learned"
	Gaussian  Name = "gaussian"
	Neighbors Name = "neighbors"
	NJW       Name = "njw"
	LSC       Name = "lsc"
	PIC       Name = "pic"
	Nystrom   Name = "nystrom"
	LDMGI     Name = "ldmgi"
)

// Config is what the caller chose. A zero leaves the choice to the method.
type Config struct {
	work.Env
	Method Name
	// K is the largest k that was given, and AutoK says that one is to be chosen.
	K     int
	AutoK bool
	// SeveralK says that several clusterings will share one pass.
	SeveralK bool
	// Expected, if above UnknownK, is the number of clusters that sizes are chosen for instead.
	Expected int
	// Outliers has a model give the rows of no cluster the label [assign.None].
	Outliers bool
	// MinSize is the fewest rows of a cluster.
	MinSize int

	Anchors, Neighbors int
	Sigma              float64
	RandomLandmarks    bool
	ExactSearch        bool

	Frame frame.Options

	Tuning
	// Spell writes an option and its value as the caller would.
	Spell func(option, value string, more ...string) string
}

// Facts is what the stages found. The root package words them.
type Facts struct {
	Sample, Dimensions, Anchors, Neighbors int
	Sigma                                  float64

	frame.Choice
	// Unshifted says that sparse columns were scaled but not shifted.
	Unshifted bool

	// Isolated of all the Nodes, which messages call by the Noun, have no affinity to another.
	Isolated, Nodes int
	Noun            string
	// Recall is the measured share of the true neighbours that an approximate search found, or else 0.
	Recall float64
	// Unlinked says that no two landmarks can share a row.
	Unlinked bool
}

// Refusal is an option that does not suit the data.
type Refusal struct{ Option, Problem string }

func (e *Refusal) Error() string { return e.Option + " " + e.Problem }

func refuse(option, format string, args ...any) error {
	return &Refusal{option, fmt.Sprintf(format, args...)}
}

// Problem is a graph problem with the way from its nodes back to the rows.
type Problem struct {
	cut.Problem
	// NodeOf is the node of each row, for a method without a model. It is nil where every row is one.
	NodeOf []int32

	training *Training
	// survey is set where the model can tell outliers.
	survey *survey
	// improve, if set, makes a model that tabulate gave finer or faster.
	improve func(*Model) error
	// tabulate, if the method has a model, returns the one that carries a clustering to any row.
	tabulate func(*cut.Clustering) (assign.Mapper, *assign.Table)
}

// Problem runs the method on the sample.
func (t *Training) Problem() (*Problem, error) {
	build := map[Name]func() (*Problem, error){
		Learned: t.steadiest, Gaussian: t.gaussian, Neighbors: t.neighborGraph, NJW: t.njw, PIC: t.pic, LSC: t.lsc, Nystrom: t.nystrom, LDMGI: t.ldmgi,
	}[t.Method]
	if t.Method == Learned && t.sparse != nil {
		build = t.learnedSparse
	} else if t.cover != nil {
		build = t.crowd
	}
	p, err := build()
	if err != nil {
		return nil, err
	}
	if p.training = t; p.Embed != nil && t.AutoK {
		// The published methods take k as given, so the default's graph chooses it.
		survey := Training{Config: Config{Env: t.Env, Method: Learned, AutoK: true, Tuning: t.Tuning}, Sample: t.Sample, frame: t.frame, points: t.points}
		learned, err := survey.learned()
		if err != nil {
			return nil, err
		}
		learned.Embed = p.Embed
		p.Problem = learned.Problem
	}
	return p, nil
}
