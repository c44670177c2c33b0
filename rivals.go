package ascfast

import (
	"fmt"

	"github.com/ascfast/ascfast/rows"
)

// fitRival runs one of the methods that the paper compares ASC with.
func (r *run) fitRival(data rows.Source, ks []int, stores []LabelStore) ([]*Result, error) {
	if err := r.checkRival(); err != nil {
		return nil, err
	}
	switch r.Method {
	case NJW:
		return r.fitExact(data, ks, (*run).njw)
	case PIC:
		return r.fitExact(data, ks, (*run).pic)
	case LSC:
		return r.fitAnchors(data, ks, stores, (*run).learnLSC)
	}
	return r.fitAnchors(data, ks, stores, (*run).learnNystrom)
}

// checkRival refuses the options that the method would not read.
func (r *run) checkRival() error {
	exact := r.Method == NJW || r.Method == PIC
	unused := ""
	switch {
	case exact && r.Anchors > 0:
		unused = "anchors"
	case r.Method != LSC && r.Neighbors > 0:
		unused = "neighbors"
	case r.Method == PIC && r.Eigen != AutoEigen:
		unused = "eigen"
	default:
		return nil
	}
	return &OptionError{unused, fmt.Sprintf("does not apply to the method %s", r.Method)}
}
