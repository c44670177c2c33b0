package dataio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// role is what a column of a file is used for.
type role uint8

const (
	feature role = iota
	dropped
	// blank is a column with neither name nor cells, which must stay so.
	blank
	identifier
	label
	weight
)

// plan gives each column of one file its role.
type plan struct {
	// names is nil where the file has none.
	names []string
	roles []role
	// features lists the feature columns, in the data set's order.
	features []int
	// id, label and weight are columns, or -1.
	id, label, weight int
	// isList says that the one feature is a column of lists.
	isList bool
	// categories has the columns that the flags call so.
	categories []int

	byName map[string][]int
}

// show returns a column's name for a message.
func (p *plan) show(j int) string {
	if p.names == nil || p.names[j] == "" {
		return strconv.Itoa(j + 1)
	}
	return quote(p.names[j])
}

// name returns what a flag would call a column.
func (p *plan) name(j int) string {
	if p.names == nil || p.names[j] == "" {
		return strconv.Itoa(j + 1)
	}
	return p.names[j]
}

// named returns the columns that have a name, in its own letter case if any do.
func (p *plan) named(name string) []int {
	if p.byName == nil {
		p.byName = map[string][]int{}
		for j := range p.names {
			key := strings.ToLower(p.name(j))
			p.byName[key] = append(p.byName[key], j)
		}
	}
	name = strings.TrimSpace(name)
	found := p.byName[strings.ToLower(name)]
	if len(found) > 1 {
		if exact := slices.DeleteFunc(slices.Clone(found), func(j int) bool { return p.names[j] != name }); len(exact) > 0 {
			return exact
		}
	}
	return found
}

// assign gives a role to the column that a flag names, and returns the column.
func (p *plan) assign(flag, name string, r role) (int, error) {
	if name == "" {
		return -1, nil
	}
	found := p.named(name)
	if n, err := strconv.Atoi(name); len(found) == 0 && err == nil && n >= 1 && n <= len(p.roles) {
		found = []int{n - 1}
	}
	switch {
	case len(found) == 0 && p.names == nil:
		return -1, optionErrorf("--%s %s: the columns have no names, so give a number from 1 to %d", flag, quote(name), len(p.roles))
	case len(found) == 0:
		return -1, optionErrorf("--%s %s: there is no such column among %s", flag, quote(name), list(p.names))
	case len(found) > 1 && r != dropped:
		return -1, optionErrorf("--%s %s: columns %d and %d both have that name, so give a number", flag, quote(name), found[0]+1, found[1]+1)
	}
	for _, j := range found {
		if p.roles[j] > blank {
			return -1, optionErrorf("--%s %s: another flag already uses that column", flag, quote(name))
		}
		p.roles[j] = r
	}
	return found[0], nil
}

// schema is what a reader knows of its file's columns.
type schema struct {
	width int
	names []string
	blank []bool
	// class is the column that the format takes for the true classes, or "".
	class string
	// sparse says that the features are sparse vectors.
	sparse bool
	// isIndex, if set, reports whether a column that no flag names holds the rows' ids.
	isIndex func(p *plan, j int) (bool, error)
}

// plan decides the roles of the current file's columns.
func (l *loader) plan(s schema) (*plan, error) {
	if s.width > MaxColumns {
		return nil, tooWide(s.width)
	}
	if l.Sparse != nil && !s.sparse || l.Graph != nil {
		return nil, errMixed
	}
	if l.onSchema != nil {
		return nil, l.onSchema(s)
	}
	p := &plan{names: s.names, roles: make([]role, s.width)}
	if p.names == nil && l.first != nil && len(l.first.roles) == s.width {
		p.names = l.first.names // Only the first piece of a split file has the header.
	}
	for j, isBlank := range s.blank {
		if isBlank {
			p.roles[j] = blank
		}
	}
	if err := l.assignFlags(p); err != nil {
		return nil, err
	}
	l.assignClass(p, s.class)
	if err := l.findIndex(p, s); err != nil {
		return nil, err
	}
	if err := l.pickFeatures(p); err != nil {
		return nil, err
	}
	l.current().plan = p
	if l.first == nil {
		l.adopt(p)
	} else if (p.id < 0) != (l.first.id < 0) {
		return nil, errors.New("only some of the files have a column of ids; name it with --id-column, or give --id-column none")
	}
	return p, nil
}

// listAmongOthers is the fault of a column of lists that is not the only feature.
func (l *loader) listAmongOthers(p *plan, list int) error {
	others := slices.Clone(l.options.DropColumns)
	for _, j := range p.features {
		if j != list {
			others = append(others, p.name(j))
		}
	}
	return &Error{Column: p.show(list), Err: fmt.Errorf("a column of lists must be the only feature; leave it out, or the others with --drop-columns %s", shellWord(others...))}
}

func tooWide(columns int) error {
	return fmt.Errorf("%d columns are more than the limit of %d; give wide data as a sparse matrix", columns, MaxColumns)
}

var (
	errMixed       = errors.New("the files mix dense and sparse formats; convert them to one")
	errUnevenFiles = errors.New("the files have lists of different lengths; give all the same")
)

func (l *loader) assignFlags(p *plan) error {
	var errs [3]error
	for _, name := range l.options.CategoryColumns {
		j, err := p.assign("category-columns", name, feature)
		if p.categories = append(p.categories, j); err != nil {
			return err
		}
	}
	for _, name := range l.options.DropColumns {
		if _, err := p.assign("drop-columns", name, dropped); err != nil {
			return err
		}
	}
	if p.id = -1; l.options.IDColumn != "none" {
		p.id, errs[0] = p.assign("id-column", l.options.IDColumn, identifier)
	}
	classes := l.options.LabelColumn
	if classes == "none" && len(p.named(classes)) == 0 {
		classes = ""
	}
	if classes == "" && l.labelsOnly {
		classes = p.labelColumn()
	}
	p.label, errs[1] = p.assign("label-column", classes, label)
	p.weight, errs[2] = p.assign("weight-column", l.options.WeightColumn, weight)
	return cmp.Or(errs[:]...)
}

// assignClass takes the true classes from where the format has them, unless the flags or a model say otherwise.
func (l *loader) assignClass(p *plan, name string) {
	if name == "" || p.label >= 0 || l.options.LabelColumn != "" || slices.Contains(l.options.Columns, name) {
		return
	}
	if j := slices.Index(p.names, name); p.roles[j] == feature && !slices.Contains(p.categories, j) {
		if p.label, p.roles[j] = j, label; l.first == nil {
			l.Notes = append(l.Notes, fmt.Sprintf("the attribute %s is taken for the true classes (--label-column none makes it a feature)", quote(name)))
		}
	}
}

// findIndex takes the first index column for the ids, and leaves out any others.
func (l *loader) findIndex(p *plan, s schema) error {
	if s.isIndex == nil || l.options.IDColumn == "none" {
		return nil
	}
	if first := l.first; first != nil && len(first.roles) == len(p.roles) && slices.Equal(first.names, p.names) {
		// A short shard might lead to another guess.
		p.id, p.roles = first.id, slices.Clone(first.roles)
		return nil
	}
	if p.names == nil && len(l.options.Kinds) == len(p.roles) {
		return nil // The model needs every column.
	}
	wanted := map[string]bool{}
	for _, name := range l.options.Columns {
		wanted[name] = true
	}
	for j, r := range p.roles {
		if r != feature || p.names != nil && wanted[p.name(j)] || slices.Contains(p.categories, j) {
			continue
		}
		switch index, err := s.isIndex(p, j); {
		case err != nil:
			return err
		case index && p.id < 0:
			p.id, p.roles[j] = j, identifier
		case index:
			p.roles[j] = dropped
		}
	}
	return nil
}
