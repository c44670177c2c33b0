package frame

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/ascfast/ascfast/rows"
)

// earthRadius is the mean radius in kilometres.
const earthRadius = 6371.0088

var errNoPlaces = errors.New("the haversine metric needs columns named as latitude and longitude, or just those two in that order")

// namedPlaces returns the pairs of columns, latitude first, that the options allow to be places.
func namedPlaces(opts Options, columns int) (pairs [][2]int) {
	if opts.Metric != Haversine && (opts.Metric != AutoMetric || opts.Scale != AutoScale) {
		return nil
	}
	latitudes := map[string]int{}
	for j, name := range opts.Names {
		if rest, found := nameLess(name, "lat", "latitude"); found && isPlain(opts.Kinds, j) {
			latitudes[rest] = j
		}
	}
	for j := 0; j < len(opts.Names) && len(latitudes) > 0; j++ {
		rest, found := nameLess(opts.Names[j], "lon", "lng", "long", "longitude")
		if latitude, paired := latitudes[rest]; found && paired && isPlain(opts.Kinds, j) {
			pairs = append(pairs, [2]int{latitude, j})
			delete(latitudes, rest)
		}
	}
	if pairs == nil && opts.Metric == Haversine && columns == 2 && !HasCategories(opts.Kinds) {
		return [][2]int{{0, 1}}
	}
	return pairs
}

func isPlain(kinds []rows.Kind, j int) bool {
	return kinds == nil || kinds[j].Levels == nil && !kinds[j].Time
}

// nameLess returns the words of a name, in snake or camel case, with the first of the given ones blanked.
func nameLess(name string, wanted ...string) (rest string, found bool) {
	var spaced strings.Builder
	var last rune
	for _, r := range name {
		if unicode.IsLetter(r) != unicode.IsLetter(last) || unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	words := strings.Fields(spaced.String())
	at := slices.IndexFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	if at < 0 {
		return "", false
	}
	words[at] = ""
	return strings.Join(words, " "), true
}

func isLatitude(x float64) bool  { return math.Abs(x) <= 90 }
func isLongitude(x float64) bool { return math.Abs(x) <= 360 }

// inDegrees reports whether nearly all pairs are places. The few that are not are then faults.
func inDegrees(latitudes, longitudes []float64) bool {
	var outside int
	for i, latitude := range latitudes {
		if !isLatitude(latitude) || !isLongitude(longitudes[i]) {
			outside++
		}
	}
	return 10*outside < len(latitudes)
}

// onSphere writes a place in kilometres from the Earth's centre. Straight distances there rank as great circles do.
func (f *field) onSphere(dst []float64, latitude, longitude float64) *rows.Error {
	const problem = "%v is not a %s in degrees; mend or remove the row, or use the euclidean metric"
	switch {
	case !isLatitude(latitude):
		return &rows.Error{Column: f.column, Err: fmt.Errorf(problem, latitude, "latitude")}
	case !isLongitude(longitude):
		return &rows.Error{Column: f.longitude, Err: fmt.Errorf(problem, longitude, "longitude")}
	}
	north, radius := math.Sincos(latitude * (math.Pi / 180))
	y, x := math.Sincos(longitude * (math.Pi / 180))
	dst[0], dst[1], dst[2] = earthRadius*radius*x, earthRadius*radius*y, earthRadius*north
	return nil
}

// placeSize returns the spread of places in each of their two degrees of freedom, from those of the coordinates.
func placeSize(x, y, z float64) float64 { return math.Sqrt((x*x + y*y + z*z) / 2) }
