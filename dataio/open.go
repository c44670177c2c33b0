package dataio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/parallel"
)

// memoryBudget is how much of a dense data set stays in memory.
const memoryBudget = 224 << 20

// loader builds a data set, file by file.
type loader struct {
	*Dataset
	options Options
	pool    *parallel.Pool
	// done and total count the bytes of the files.
	done, total int64
	reporting   sync.Mutex

	// first is the plan of the first table, which the others must agree with.
	first *plan
	// labelsOnly reads the classes and ids of a file, and no features.
	labelsOnly bool
	// distances says that the smaller values of a graph are the closer.
	distances bool
	// numbersOnly refuses categories and dates.
	numbersOnly bool
	// bipartite says that a list of edges has one kind of node in each column.
	bipartite bool
	// guessedWeight is the column of a list of edges that was taken for similarities only for being the third.
	guessedWeight string
	// onSchema, if set, ends the reading at a table's columns.
	onSchema func(schema) error
	// coders has those of the features that are not plain numbers, by their places.
	coders map[int]*coder
	// sawText and sawLayout say that a file was text, and a table in text.
	sawText, sawLayout bool
	sawWorkbook        bool
	classCodes         map[string]int32
	// shortCodes spares classes of one character the map. It has their codes plus 1.
	shortCodes [256]int32
	codes      []int32
	edges      *edgeList
}

// Open reads files, the files of folders, and standard input for "-", as one
// data set of features. It sets Source for dense formats and Sparse for the others.
func Open(ctx context.Context, paths []string, options Options) (*Dataset, error) {
	l := newLoader(ctx, options, memoryBudget)
	if options.Transpose {
		return l.loadTransposed(paths)
	}
	if len(paths) == 1 && matrixOf10x(paths[0]) != "" {
		return nil, inFile(paths[0], optionErrorf("the folder is from 10x Genomics, with cells in columns; give --transpose"))
	}
	if len(paths) == 1 && besideMatrix(paths[0], "barcodes.tsv") != "" {
		l.Warnings = append(l.Warnings, "the rows of a matrix from 10x Genomics are genes; to cluster its cells, give --transpose")
	}
	return l.load(paths, (*loader).finishFeatures)
}

func newLoader(ctx context.Context, options Options, budget int64) *loader {
	return &loader{Dataset: &Dataset{store: store.New(budget)}, options: options, bipartite: options.Bipartite, pool: parallel.New(ctx, options.Threads)}
}

func (l *loader) load(paths []string, finish func(*loader) error) (_ *Dataset, err error) {
	defer func() {
		if err != nil {
			err = l.Locate(err)
			l.Close()
		}
	}()
	defer parallel.Recover(&err)
	if err := l.options.check(); err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, optionErrorf("there is no file to read")
	}
	var found listing
	if err := found.add(paths, nil); err != nil {
		return nil, err
	}
	files := found.files
	if !found.hasStream {
		l.total = found.bytes
	}
	for _, file := range files {
		// An empty shard is no fault, as long as another has rows.
		if err := l.readFile(file); err != nil && (len(files) == 1 || !errors.Is(err, ErrEmpty)) {
			return nil, err
		}
	}
	if l.inputRows == 0 {
		return nil, inFile(displayName(paths[0]), ErrEmpty)
	}
	if err = l.checkUnusedOptions(); err == nil {
		err = finish(l)
	}
	if err != nil {
		return nil, inFile(displayName(paths[0]), l.Locate(err))
	}
	if len(files) > 1 {
		l.Notes = append(l.Notes, fmt.Sprintf("%d files are read as one, from %s to %s", len(files), files[0].path, files[len(files)-1].path))
	}
	return l.Dataset, nil
}

// checkUnusedOptions refuses an option that none of the files had a use for.
func (l *loader) checkUnusedOptions() error {
	o := l.options
	switch {
	case !l.sawLayout && (o.Header == "yes" || o.Header == "no" || o.Delimiter != "" || o.Decimal != ""):
		return optionErrorf("--header, --delimiter and --decimal apply only to tables in text; leave them out")
	case !l.sawWorkbook && o.Sheet != "":
		return optionErrorf("--sheet applies only to Excel workbooks; leave it out")
	case l.edges == nil && o.Bipartite:
		return optionErrorf("--bipartite applies only to a list of edges; leave it out")
	case !l.sawText && o.SkipLines > 0:
		return optionErrorf("--skip-lines applies only to text; leave it out")
	case l.first == nil && o.Missing != "" && o.allowsMissing():
		return optionErrorf("--missing applies only to dense tables; leave it out")
	case l.first == nil && l.edges == nil && (len(o.DropColumns) > 0 || o.WeightColumn != "" || o.IDColumn != "" && o.IDColumn != "none" || o.LabelColumn != "" && o.LabelColumn != "none" && l.classes.Rows() == 0):
		return optionErrorf("a sparse matrix has no columns to name or drop; leave those flags out")
	}
	return nil
}

func (l *loader) readFile(file listed) error {
	var in input
	path := file.path
	defer in.close()
	l.files = append(l.files, origin{path: displayName(path), first: l.inputRows, keys: file.keys})
	err := l.openInput(path, &in)
	if err == nil {
		err = l.read(&in)
	}
	if from := l.current(); !from.mapped {
		err, from.opened = cmp.Or(from.verify(), err), nil
	}
	return inFile(displayName(path), err)
}

func displayName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// current returns the file that is being read.
func (l *loader) current() *origin { return &l.files[len(l.files)-1] }

func (l *loader) read(in *input) error {
	if l.Graph != nil {
		return errOneGraph
	}
	switch in.format {
	case "npy":
		return l.readNPY(in)
	case "fvecs", "bvecs":
		return l.readVectors(in)
	case "parquet", "arrow":
		return l.readColumnar(in)
	case "npz":
		return l.readZip(in)
	case "mtx":
		return l.readMarket(in)
	}
	return l.readText(in)
}

// advance reports that more bytes have been read.
func (l *loader) advance(bytes int64) {
	l.reporting.Lock()
	defer l.reporting.Unlock()
	if l.done += bytes; l.options.Progress != nil {
		if l.total > 0 {
			l.done = min(l.done, l.total)
		}
		l.options.Progress(l.done, l.total)
	}
}

func (l *loader) finishFeatures() (err error) {
	if len(l.ClassNames) == 0 {
		l.ClassNames = nil
	}
	if l.Sparse != nil {
		if l.needsLevels() {
			return errNoLevels
		}
		if l.ClassNames != nil && l.classes.Rows() != l.inputRows {
			return errors.New("only some of the files have labels; give files of one format")
		}
		return nil
	}
	if !l.features.Uniform() {
		return errUnevenFiles
	}
	if l.first.isList {
		l.Columns = nil
	}
	if err := l.finishKinds(); err != nil {
		return err
	}
	dense := source{Dataset: l.Dataset}
	switch {
	case l.options.Missing == "drop":
		err = l.dropMissing(l.pool)
	case l.options.fillsMissing():
		dense.means, err = l.columnMeans(l.pool)
	}
	l.Source = dense
	return err
}
