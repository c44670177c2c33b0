package command

import (
	"cmp"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/metrics"
)

// rowOutputs is what cluster and predict write for each row.
type rowOutputs struct {
	labelPath, embeddingPath, levelsPath, mapPath string
	confidence                                    bool

	labelFile, embeddingFile, levelsFile, mapFile *dataio.File
	data                                          *dataio.Dataset
	labels                                        *dataio.LabelWriter
	threads                                       int
}

func (o *rowOutputs) define(f *flagSet) {
	f.section("Output")
	f.StringVarP(&o.labelPath, "output", "o", standardStream, "write the labels to a .csv, .tsv, .npy or .parquet `FILE` (default: CSV on standard output)")
	f.BoolVar(&o.confidence, "confidence", false, "add the columns confidence (1 deep inside a cluster, 0 on a border or far from all) and distance (from the row's anchors)")
	f.StringVar(&o.levelsPath, "levels", "", "write the nested clusterings that the data supports to `FILE`, a column each from coarse to fine")
	f.StringVar(&o.mapPath, "map", "", "write to `FILE` two coordinates for each row, which keep neighbours together")
	f.StringVar(&o.embeddingPath, "embedding", "", "write each row's spectral embedding to `FILE`")
}

func (o *rowOutputs) create(s *session, inputs []string) (err error) {
	if o.confidence && isNPY(o.labelPath) {
		return usagef("--confidence adds columns that %s cannot hold; write .csv or .parquet", o.labelPath)
	}
	if o.labelFile, err = s.createTable("-o", o.labelPath, inputs); err != nil {
		return err
	}
	if o.levelsFile, err = s.createTable("--levels", o.levelsPath, inputs); err != nil {
		return err
	}
	if o.mapFile, err = s.createTable("--map", o.mapPath, inputs); err != nil {
		return err
	}
	o.embeddingFile, err = s.createTable("--embedding", o.embeddingPath, inputs)
	return err
}

// begin makes room for the named columns of labels.
func (o *rowOutputs) begin(data *dataio.Dataset, columns []string, threads int) (err error) {
	options := writeOptions(columns, threads)
	if o.confidence {
		options.Extra = []string{"confidence", "distance"}
	}
	o.data, o.threads = data, threads
	o.labels, err = dataio.NewLabelWriter(o.labelFile, data, options)
	return err
}

// needsPass reports whether more than the labels was asked for.
func (o *rowOutputs) needsPass() bool {
	return o.confidence || o.embeddingFile != nil || o.levelsFile != nil
}

// stream passes every row through a model and keeps all that was asked for.
func (o *rowOutputs) stream(s *session, model *ascfast.Model, rt ascfast.Runtime) error {
	want := ascfast.Outputs{Embedding: o.embeddingFile != nil, Confidence: o.confidence, Levels: o.levelsFile != nil}
	var embedding *dataio.MatrixWriter
	var err error
	if want.Embedding {
		if embedding, err = o.embeddingWriter(model.EmbeddingColumns()); err != nil {
			return err
		}
	}
	levels, err := o.levelsWriter(model.Levels())
	if err != nil {
		return err
	}
	err = model.Stream(s.ctx, features(o.data), rt, want, func(batch ascfast.Batch) error {
		if err := cmp.Or(o.put(batch), levels.put(batch)); err != nil || embedding == nil {
			return err
		}
		return embedding.Append(batch.Embedding.Values, nil)
	})
	if err != nil {
		return o.data.Locate(err)
	}
	if err := levels.finish(s); err != nil || embedding == nil {
		return err
	}
	return embedding.Finish()
}

func (o *rowOutputs) put(batch ascfast.Batch) error {
	if err := o.labels.Store(0).Put(batch.First, batch.Labels); err != nil || !o.confidence {
		return err
	}
	if err := o.labels.PutExtra(0, batch.First, batch.Confidence); err != nil {
		return err
	}
	return o.labels.PutExtra(1, batch.First, batch.Distance)
}

func (o *rowOutputs) embeddingWriter(columns int) (*dataio.MatrixWriter, error) {
	return dataio.NewMatrixWriter(o.embeddingFile, o.data.Rows(), o.data, writeOptions(numbered("e", columns), o.threads))
}

// writeEmbedding writes the embedding of a method that has no model.
func (o *rowOutputs) writeEmbedding(embedding kernel.Points) error {
	if o.embeddingFile == nil {
		return nil
	}
	w, err := o.embeddingWriter(embedding.Dim)
	if err != nil {
		return err
	}
	if err := w.Append(embedding.Values, nil); err != nil {
		return err
	}
	return w.Finish()
}

// labelBlock is the number of labels that are read back at a time.
const labelBlock = 1 << 16

// eachLabelBlock reads one column of labels back, in order. visit may overwrite them.
func (o *rowOutputs) eachLabelBlock(column int, visit func(first int, labels []int32) error) error {
	n := o.data.Rows()
	room := make([]int32, min(n, labelBlock))
	for first := 0; first < n; first += labelBlock {
		labels := room[:min(labelBlock, n-first)]
		if err := o.labels.Store(column).Get(first, labels); err != nil {
			return err
		}
		if err := visit(first, labels); err != nil {
			return err
		}
	}
	return nil
}

// score compares a column of labels with the true classes. It returns nil if there are none.
func (o *rowOutputs) score(column int) (*metrics.Scores, error) {
	if o.data.ClassNames == nil {
		return nil, nil
	}
	var tally tally
	var classes []int32
	err := o.eachLabelBlock(column, func(first int, labels []int32) error {
		classes = kernel.Resize(classes, len(labels))
		err := o.data.Classes(first, classes)
		tally.add(classes, labels)
		return err
	})
	return tally.scores(), err
}

// finish writes the table of labels. It comes last, since standard output cannot be taken back.
func (o *rowOutputs) finish(s *session) error {
	s.progress.begin(stageWrite)
	return o.labels.Finish(s.ctx)
}
