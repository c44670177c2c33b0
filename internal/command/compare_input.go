package command

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/internal/lab/compare"
)

// openAll reads every data set before any runs, so that a bad file costs no work.
func (c *compareCall) openAll(s *session, inputs []string) (files []*dataio.Dataset, sets []compare.Data, err error) {
	var paths []string
	for _, input := range inputs {
		paths = append(paths, setsIn(input)...)
	}
	for i, path := range paths {
		if slices.ContainsFunc(paths[:i], func(other string) bool { return other == path || dataio.SameFile(other, path) }) {
			return nil, nil, usagef("%s is given twice, and would count twice in the tests; give it once", path)
		}
		file, err := s.open([]string{path}, c.read, c.plan.Options.Threads)
		if err != nil {
			return nil, nil, err
		}
		set, err := c.labelled(file, path)
		if err != nil {
			return nil, nil, err
		}
		set.Name = setName(path, paths)
		for _, warning := range file.Warnings {
			s.remark(nil, []string{set.Name + ": " + warning})
		}
		for _, note := range file.Notes {
			s.remark([]string{set.Name + ": " + note}, nil)
		}
		files, sets = append(files, file), append(sets, set)
	}
	return files, sets, nil
}

// setsIn lists what a folder holds, but for hidden files. Anything else, even a fault, is left for the reader.
func setsIn(input string) (paths []string) {
	if info, err := os.Stat(input); err == nil && info.IsDir() {
		entries, _ := os.ReadDir(input)
		for _, entry := range entries {
			if !strings.ContainsAny(entry.Name()[:1], "._") {
				paths = append(paths, filepath.Join(input, entry.Name()))
			}
		}
	}
	if paths == nil {
		return []string{input}
	}
	return paths
}

// setName is a file's name without its extensions, or its path if another file has that name.
func setName(path string, all []string) string {
	short := func(path string) string {
		name := filepath.Base(path)
		for _, compression := range []string{".gz", ".zst", ".bz2", ".xz"} {
			name = strings.TrimSuffix(name, compression)
		}
		return strings.TrimSuffix(name, filepath.Ext(name))
	}
	name := short(path)
	if path == standardStream {
		name = "stdin"
	} else if name == "" || slices.ContainsFunc(all, func(other string) bool { return other != path && short(other) == name }) {
		name = path
	}
	return strings.TrimSuffix(printable([]string{name}), "\n")
}

func (c *compareCall) labelled(file *dataio.Dataset, path string) (compare.Data, error) {
	set := compare.Data{Source: features(file), Columns: file.Columns, Kinds: file.Kinds, Classes: make([]int32, file.Rows())}
	if file.ClassNames == nil && c.read.LabelColumn == "" {
		return set, usagef("%s has no classes to score against; name their column with --label-column", path)
	}
	if file.ClassNames != nil {
		if err := file.Classes(0, set.Classes); err != nil {
			return set, err
		}
	}
	// A class may have lost all its rows to --missing drop.
	present := make([]bool, len(file.ClassNames))
	for _, class := range set.Classes {
		if class >= 0 && int(class) < len(present) && !present[class] {
			present[class] = true
			set.K++
		}
	}
	switch {
	case set.K == 0:
		return set, fmt.Errorf("%s: no row has a class; check --label-column", path)
	case c.ks != nil:
		set.K = c.ks[0]
	case set.K > ascfast.MaxClusters || set.K > 1 && set.K == file.Rows():
		return set, fmt.Errorf("%s: its %s have %s classes, which looks like a column of ids or measurements; check --label-column, or give -k",
			path, plural(file.Rows(), "row"), thousands(set.K))
	}
	return set, nil
}

// listOf takes values with commas between them. It drops repeats.
func listOf[T comparable](target *[]T, one func(*T) parser) parser {
	return parser{"LIST", func(text string) error {
		for part := range strings.SplitSeq(text, ",") {
			var value T
			if err := one(&value).Set(strings.TrimSpace(part)); is[*ascfast.OptionError](err) {
				return err
			} else if err != nil {
				return mustBe(fmt.Sprintf("%v, or several with commas between them", err))
			}
			if !slices.Contains(*target, value) {
				*target = append(*target, value)
			}
			if len(*target) > maxVariants {
				return mustBe(fmt.Sprintf("at most %d values", maxVariants))
			}
		}
		return nil
	}}
}

func among[T ~string](allowed ...T) func(*T) parser {
	return func(target *T) parser { return choice(target, allowed...) }
}

// sigmas takes a list of widths, or paper for the paper's.
func sigmas(target *[]float64) parser {
	list := optionList(target, "sigma", func(o ascfast.Options) float64 { return o.Sigma })
	return parser{list.placeholder, func(text string) error {
		if text == "paper" {
			*target = compare.PaperSigmas()
			return nil
		}
		return list.Set(text)
	}}
}

// amount takes a number of anchors, or a percentage of the rows.
func amount(target *compare.Amount) parser {
	return parser{"N|X%", func(text string) (err error) {
		number, isShare := strings.CutSuffix(text, "%")
		if !isShare {
			err = count(&target.Count, 1, ascfast.MaxAnchors).Set(text)
		} else {
			target.Percent, err = strconv.ParseFloat(number, 64)
		}
		if err != nil || isShare && !(target.Percent > 0 && target.Percent <= 100) {
			return mustBe(fmt.Sprintf("a whole number from 1 to %s or a share of the rows up to 100%%", thousands(ascfast.MaxAnchors)))
		}
		return nil
	}}
}
