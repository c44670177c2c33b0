package frame

// The constants that decide what a frame is, each with what it buys.
const (
	// glanceValues is what every table pays to have its columns looked at, in leastRows to glanceRows rows.
	glanceValues, leastRows, glanceRows = 1 << 13, 31, 1024
	// Columns that may be in different units are studied in at least studyRows rows, if mostPilotValues allow.
	studyRows, mostPilotValues = 400, 1 << 19

	// mostLevels bounds the indicators of a category, so that thousands of levels stay cheap.
	mostLevels = 64
	// levelRows is the rows that levels are counted in. A level must come twice, or it links no rows.
	levelRows = 4096

	// narrowRatio is how far below the root mean square of the spreads a column hardly counts.
	// Pixels, embeddings and principal components keep three columns in four within 1.8.
	narrowRatio = 2.5
	// plainRatio is a ratio of spreads that only different units explain.
	plainRatio = 30
	// Before all columns are rescaled, narrowShare of them, rounded down, must be narrow and hold drownedShare of the structure.
	narrowShare, drownedShare = 0.25, 0.125
	// chanceStructure bounds what chance leaves in a column of noise, on average.
	chanceStructure = 0.01
	// priorStructure leaves a column that shows none a fifth of the best one's weight, since not all structure shows.
	priorStructure = 0.04
	// valleyDeviations is how many standard errors sparser than the peaks on both sides a valley in one column is. Chance reaches 6.
	valleyDeviations = 7

	// hugeGap is the ratio of a gap to the values' extent past which float32 would blur them, and keptGap what it is folded to.
	hugeGap, keptGap = 1e4, 100

	// latticeReach bounds the step of a lattice, in standard deviations of the
	// other columns: a step wider than the groups themselves is a real gap.
	latticeReach = 2.5
	// With fewer distinct rows than latticeRows for each cluster, those rows are the groups, and are not spread.
	// Where k is to be chosen, it takes latticeRowsAnyK for each column, up to mostUneven.
	latticeRows, latticeRowsAnyK = 2, 6
	// mostUneven bounds the values of a lattice with uneven steps. More are those of repeated rows.
	mostUneven = 16

	// leastNoise is the fewest directions, and noiseShare their least share, whose equal variance marks them as noise.
	leastNoise, noiseShare = 4, 1.0 / 3
	// A bulk whose edge is past sharpEdge times its mean is dropped only where the signal is clearSignal times the edge.
	sharpEdge, clearSignal = 2, 2
	// weakSignal is the share of a component that may be lost to sampling before more rows, up to sharpRows, are read.
	weakSignal, sharpRows = 0.1, 1 << 14

	// uncoveredRatio is how many times the usual distance from the basis a row lies that it does not cover.
	uncoveredRatio = 1.4
	// mostAdded bounds the directions that uncovered rows add to the basis.
	mostAdded = 32
	// A sparse row with over uncoveredShare of its nonzeros in columns that the sample
	// lacks joins the sample, unless that would grow by more than commonplace.
	uncoveredShare, commonplace = 1.0 / 3, 0.1
)
