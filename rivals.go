package ascfast

import "github.com/ascfast/ascfast/rows"

// fitRival runs one of the methods that the paper compares ASC with.
func (r *run) fitRival(data rows.Source, ks []int, stores []LabelStore) ([]*Result, error) {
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
