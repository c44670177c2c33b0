package ascfast

import (
	"errors"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/modelfile"
	"github.com/ascfast/ascfast/rows"
)

const nystromKind = "nystrom"

func (r *run) fitRival(rows.Source, []int, []LabelStore) ([]*Result, error) {
	return nil, errors.ErrUnsupported
}

func decodeNystrom(*modelfile.File) (assign.Mapper, error) { return nil, errors.ErrUnsupported }
