package ascfast

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/ascfast/ascfast/rows"
)

// DataError is a fault in the data, with its place. Its cause matches one of the Err values.
type DataError = rows.Error

// The causes of a [DataError], for errors.Is.
var (
	ErrNotFinite  = rows.ErrNotFinite
	ErrNegative   = rows.ErrNegative
	ErrZeroRow    = rows.ErrZeroRow
	ErrBadWeight  = rows.ErrBadWeight
	ErrEmpty      = errors.New("there are no rows")
	ErrTooFewRows = errors.New("more clusters than rows")
	ErrShape      = rows.ErrShape
	ErrTooLarge   = rows.ErrTooLarge
)

// OptionError is an option that is out of range or does not fit the others.
type OptionError struct {
	// Option is the name that the command's flag has, without its dashes.
	Option string
	// Problem continues the sentence that the option's name begins.
	Problem string
}

func (e *OptionError) Error() string { return e.Spelled(GoSpelling) }

// Spelled returns the message, with the option named as callers in a language write it.
func (e *OptionError) Spelled(s Spelling) string { return s.spell(e.Option, "") + " " + e.Problem }

// Spelling is the way that errors, warnings and notes write an option.
type Spelling string

// The spellings. The zero value means GoSpelling.
const (
	GoSpelling      Spelling = "go"      // Scale: "standard"
	CommandSpelling Spelling = "command" // --scale standard
	CSpelling       Spelling = "c"       // scale=standard
	KeywordSpelling Spelling = "keyword" // scale="standard", max_k=9
	PythonSpelling  Spelling = "python"  // the same, under the names of the estimators: max_clusters=9
)

// irregular holds the arguments that are not in the table, and the values that a language has its own word for.
var irregular = map[Spelling]map[string]string{
	CommandSpelling: {"k": "-k"},
	CSpelling:       {"weight-column": "weights"},
	GoSpelling: {
		"k": "k", "count": "count", "weight-column": "weighting",
		"k auto": "AutoK", "landmarks random": "RandomLandmarks: true", "search exact": "ExactSearch: true",
		"regularization none": "Regularization: Unregularized",
	},
	PythonSpelling: {
		"k": "n_clusters", "weight-column": "sample_weight",
		"assign qr": `assign_labels="cluster_qr"`, "affinity neighbors": `affinity="nearest_neighbors"`,
		"eigen iterative": `eigen_solver="arpack"`, "regularization none": "regularization=0",
	},
}

// spell writes an option with its value, or alone if that is empty, as the caller would.
// Both are given as the command's flag has them. More such pairs may follow.
func (rt Runtime) spell(option, value string, more ...string) string {
	s := cmp.Or(rt.Spelling, GoSpelling)
	text, separator := s.spell(option, value), ", "
	if s == CommandSpelling {
		separator = " "
	}
	if len(more) > 0 {
		text += separator + rt.spell(more[0], more[1], more[2:]...)
	}
	return text
}

func (s Spelling) spell(option, value string) string {
	if own, found := irregular[s][option+" "+value]; found {
		return own
	}
	row, _ := new(Options).row(option)
	literal := value
	if _, err := strconv.ParseFloat(value, 64); err != nil {
		literal = strconv.Quote(value)
	}
	var name string
	switch s {
	case CommandSpelling:
		name, literal = "--"+option, " "+value
	case CSpelling:
		name, literal = option, "="+value
	case KeywordSpelling:
		name, literal = strings.ReplaceAll(option, "-", "_"), "="+literal
	case PythonSpelling:
		name, literal = cmp.Or(row.pythonName, strings.ReplaceAll(option, "-", "_")), "="+literal
	default:
		for word := range strings.FieldsFuncSeq(option, func(r rune) bool { return r == '-' }) {
			name += strings.ToUpper(word[:1]) + word[1:]
		}
		name, literal = cmp.Or(row.goName, name), ": "+literal
	}
	if name = cmp.Or(irregular[s][option], name); value == "" {
		return name
	}
	return name + literal
}
