package ascfast

import (
	"errors"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/modelfile"
	"github.com/ascfast/ascfast/rows"
)

const sparseKind = "sparse"

func (r *run) fitNeighborGraph(rows.Source, []int) ([]*Result, error) {
	return nil, errors.ErrUnsupported
}

func (r *run) fitSparse(rows.Source, []int, []LabelStore) ([]*Result, error) {
	return nil, errors.ErrUnsupported
}

func decodeSparse(*modelfile.File) (assign.Mapper, error) { return nil, errors.ErrUnsupported }
