package ascfast

import (
	"io"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/explain/atlas"
	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/method/nystrom"
	"github.com/ascfast/ascfast/internal/method/sparserows"
	"github.com/ascfast/ascfast/internal/modelfile"
)

// The reasons that [Load] refuses a file, for errors.Is.
var (
	ErrNotModel     = modelfile.ErrNotModel
	ErrDamagedModel = modelfile.ErrDamaged
	ErrNewerModel   = modelfile.ErrNewer
)

// Save writes the model in a format that every later release reads, on any architecture.
func (m *Model) Save(w io.Writer) error {
	file := new(modelfile.File)
	modelfile.Put(file, "kind", []byte(m.mapper.Kind()))
	modelfile.PutStrings(file, "names", m.names)
	frame.EncodeKinds(file, m.kinds)
	if m.fills != nil {
		modelfile.Put(file, "fills", m.fills)
	}
	m.mapper.Encode(file)
	m.table.Encode(file)
	if m.atlas != nil {
		m.atlas.Encode(file)
	}
	return file.Write(w)
}

// Load reads a model that Save wrote.
func Load(r io.Reader) (*Model, error) {
	file, err := modelfile.Read(r)
	if err != nil {
		return nil, err
	}
	mapper, err := decodeMapper(file)
	if err != nil {
		return nil, err
	}
	table, err := assign.DecodeTable(file, mapper.Anchors())
	if err != nil {
		return nil, err
	}
	places, err := atlas.Decode(file, mapper, table)
	if err != nil {
		return nil, err
	}
	names := modelfile.GetStrings(file, "names")
	kinds := frame.DecodeKinds(file, mapper.Columns())
	var fills []float64
	if file.Has("fills") {
		fills = modelfile.Get[float64](file, "fills")
		file.Require(len(fills) == mapper.Columns(), "fills")
	}
	if file.Require(names == nil || len(names) == mapper.Columns(), "names"); file.Err() != nil {
		return nil, file.Err()
	}
	return &Model{mapper: mapper, table: table, names: names, kinds: kinds, fills: fills, atlas: places}, nil
}

func decodeMapper(file *modelfile.File) (assign.Mapper, error) {
	switch string(modelfile.Get[byte](file, "kind")) {
	case assign.DenseKind:
		return assign.DecodeDense(file)
	case sparserows.Kind:
		return sparserows.Decode(file)
	case nystrom.Kind:
		return nystrom.Decode(file)
	}
	file.Require(false, "kind")
	return nil, file.Err()
}
