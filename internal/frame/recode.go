package frame

import (
	"cmp"
	"slices"

	"github.com/ascfast/ascfast/rows"
)

// A field is a number, a category or a place: one or two columns of a row, and the coordinates that they become.
type field struct {
	column int
	// longitude is the second column of a place, and otherwise -1.
	longitude int
	// levels, ascending, are those of a category that have an indicator. Other fields have none.
	levels []int32
	// A number is taken less origin, and then through fold.
	origin float64
	fold   fold
	// at is the field's first coordinate.
	at int
}

func (f field) isPlace() bool    { return f.longitude >= 0 }
func (f field) isCategory() bool { return len(f.levels) > 0 }
func (f field) isNumber() bool   { return !f.isPlace() && !f.isCategory() }

func (f field) width() int {
	if f.isPlace() {
		return 3
	}
	return max(len(f.levels), 1)
}

// recoding rewrites rows as coordinates in which straight distances mean something.
type recoding struct {
	fields         []field
	columns, width int
	// plain says that the coordinates are the row itself.
	plain bool
}

func newRecoding(fields []field, columns int) recoding {
	r := recoding{fields: fields, columns: columns, plain: true}
	for i, f := range fields {
		fields[i].at = r.width
		r.width += f.width()
		r.plain = r.plain && f.isNumber() && f.origin == 0 && f.fold.knots == nil
	}
	return r
}

func numberFields(columns int) []field {
	fields := make([]field, columns)
	for j := range fields {
		fields[j] = field{column: j, longitude: -1}
	}
	return fields
}

// learnRecoding finds the categories, places and long whole numbers among the columns.
func learnRecoding(source rows.Source, opts Options) (recoding, error) {
	_, columns := source.Dims()
	fields, places := numberFields(columns), namedPlaces(opts, columns)
	if opts.Metric == Haversine && places == nil {
		return recoding{}, &rows.Error{Row: -1, Column: -1, Err: errNoPlaces}
	}
	count := leastRows
	if places != nil || HasCategories(opts.Kinds) {
		count = min(levelRows, max(mostPilotValues/columns, leastRows))
	}
	pilot, err := readPilot(source, count)
	if err != nil {
		return recoding{}, err
	}
	for at, remainder := range pilot.Remainders {
		if f := &fields[at%columns]; remainder != 0 && f.origin == 0 && opts.Metric != Cosine {
			f.origin = median(pilot.column(f.column))
		}
	}
	for j, kind := range opts.Kinds {
		if kind.Levels != nil {
			fields[j].levels = commonLevels(pilot.column(j), len(kind.Levels))
		}
	}
	for _, pair := range places {
		if opts.Metric == Haversine || inDegrees(pilot.column(pair[0]), pilot.column(pair[1])) {
			fields[pair[0]].longitude, fields[pair[1]].column = pair[1], -1
		}
	}
	return newRecoding(slices.DeleteFunc(fields, func(f field) bool { return f.column < 0 }), columns), nil
}

// HasCategories reports whether any column is a category.
func HasCategories(kinds []rows.Kind) bool {
	return slices.ContainsFunc(kinds, func(kind rows.Kind) bool { return kind.Levels != nil })
}

// commonLevels returns, ascending, the levels that get an indicator. There is at least one.
func commonLevels(values []float64, known int) []int32 {
	counts := map[int32]int{}
	for _, x := range values {
		if level, whole := levelOf(x); whole && int(level) < known {
			counts[level]++
		}
	}
	var levels []int32
	for level, count := range counts {
		if count > 1 {
			levels = append(levels, level)
		}
	}
	if levels == nil {
		return []int32{0}
	}
	slices.SortFunc(levels, func(a, b int32) int { return cmp.Or(counts[b]-counts[a], int(a-b)) })
	levels = levels[:min(len(levels), mostLevels)]
	slices.Sort(levels)
	return levels
}

func levelOf(x float64) (level int32, whole bool) {
	return int32(x), x >= 0 && x < 1<<31 && float64(int32(x)) == x
}

// apply writes the coordinates of a block's rows.
func (r recoding) apply(dst []float64, block rows.Block) *rows.Error {
	if fault := checkFinite(block, r.columns); fault != nil {
		return fault
	}
	clear(dst)
	for i := range block.Len() / r.columns {
		first, out := i*r.columns, dst[i*r.width:][:r.width]
		for k := range r.fields {
			f := &r.fields[k]
			switch x := block.At(first + f.column); {
			case len(f.levels) > 0:
				level, whole := levelOf(x)
				if slot, found := slices.BinarySearch(f.levels, level); found && whole {
					out[f.at+slot] = 1
				}
			case f.longitude >= 0:
				if fault := f.onSphere(out[f.at:], x, block.At(first+f.longitude)); fault != nil {
					fault.Row = i
					return fault
				}
			default:
				if x -= f.origin; f.origin != 0 && block.Remainders != nil {
					x += block.Remainders[first+f.column]
				}
				out[f.at] = f.fold.apply(x)
			}
		}
	}
	return nil
}

// over returns the source of the coordinates of a source's rows.
func (r recoding) over(source rows.Source) rows.Source {
	if r.plain {
		return source
	}
	return rewrite(source, r.width, func(dst []float64, block rows.Block, _ int) *rows.Error { return r.apply(dst, block) })
}
