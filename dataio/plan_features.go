package dataio

import (
	"errors"
	"fmt"
	"slices"
)

// pickFeatures orders the features as the options, or else the first file, have them.
func (l *loader) pickFeatures(p *plan) error {
	for j, r := range p.roles {
		if r == feature && l.labelsOnly {
			p.roles[j] = dropped
		} else if r == feature {
			p.features = append(p.features, j)
		}
	}
	wanted, owner := l.options.Columns, "the model"
	if len(wanted) == 0 {
		wanted, owner = l.Columns, "the first file"
	}
	if len(wanted) > 0 && p.names != nil {
		return l.matchByName(p, wanted, owner)
	}
	count := len(wanted)
	if l.first != nil {
		count = len(l.first.features)
	}
	if count > 0 && count != len(p.features) {
		return fmt.Errorf("there are %d feature columns where %s has %d; give the same columns, or leave some out with --drop-columns", len(p.features), owner, count)
	}
	if len(p.features) == 0 && !l.labelsOnly {
		return errors.New("no column is left for the features; if the first is one, give --id-column none")
	}
	return nil
}

func (l *loader) matchByName(p *plan, wanted []string, owner string) error {
	var absent, extra []string
	taken := make([]bool, len(p.roles))
	p.features = nil
	for _, name := range wanted {
		found := p.named(name)
		if i := slices.IndexFunc(found, func(j int) bool { return p.roles[j] == feature && !taken[j] }); i >= 0 {
			taken[found[i]], p.features = true, append(p.features, found[i])
		} else {
			absent = append(absent, name)
		}
	}
	for j, r := range p.roles {
		if r == feature && !taken[j] {
			p.roles[j], extra = dropped, append(extra, p.name(j))
		}
	}
	switch {
	case absent != nil && extra != nil:
		return fmt.Errorf("%s has the columns %s, and this file has %s instead; rename them", owner, list(absent), list(extra))
	case absent != nil:
		return fmt.Errorf("%s has the columns %s, and this file lacks them; add them", owner, list(absent))
	case extra != nil && len(l.options.Columns) == 0:
		return fmt.Errorf("the first file lacks the columns %s; give all files the same columns", list(extra))
	case extra != nil && l.first == nil:
		l.Notes = append(l.Notes, fmt.Sprintf("the model does not use the columns %s", list(extra)))
	}
	return nil
}

// adopt makes the first file's plan that of the data set.
func (l *loader) adopt(p *plan) {
	l.first = p
	if p.id >= 0 && (p.names == nil || p.names[p.id] == "") {
		l.IDColumn = "column " + p.name(p.id)
	} else if p.id >= 0 {
		l.IDColumn = p.name(p.id)
	}
	if p.names != nil {
		for _, j := range p.features {
			l.Columns = append(l.Columns, p.name(j))
		}
	}
}
