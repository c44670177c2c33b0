package method

import "github.com/ascfast/ascfast/internal/frame"

// DenseFrame returns what turns a row into a point, or nil where the rows are fitted by their nonzeros.
func (t *Training) DenseFrame() *frame.Frame {
	if t.sparse != nil {
		return nil
	}
	return t.frame
}
