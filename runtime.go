package ascfast

import "github.com/ascfast/ascfast/internal/work"

// Version is the release of this module.
const Version = "0.2.0"

// Runtime says how work runs. The zero value takes the fastest path on all usable cores.
type Runtime struct {
	Threads int
	Backend Backend
	// SIMD names the kernels' instruction set, such as "avx2". Empty picks the widest.
	SIMD string
	// NoSIMD runs the Go twins of the assembly kernels, whatever SIMD says.
	NoSIMD bool
	// Spelling is for programs that pass messages on to callers in another language.
	Spelling Spelling
	// Progress, if set, is told how far each stage is. Calls never overlap.
	Progress func(Progress)
	// KMeansTrace, if set, is told the inertia of each k-means that forms
	// clusters, after its seeding (step 0) and each Lloyd step. Calls never overlap.
	KMeansTrace func(restart, step int, inertia float64)
}

// Backend is a library of dense linear algebra.
type Backend string

// The backends. The zero value means AutoBackend: OpenBLAS if the build tag
// openblas linked it and it has kernels for the processor.
const (
	AutoBackend Backend = "auto"
	OpenBLAS    Backend = "openblas"
	PureGo      Backend = "go"
)

// Stage is a part of a fit.
type Stage string

// The stages, in the order that they run.
const (
	StageRead    Stage = work.Read
	StageAnchors Stage = work.Anchors
	StageGraph   Stage = work.Graph
	StageEigen   Stage = work.Eigen
	StageKMeans  Stage = work.KMeans
	StageLAE     Stage = work.LAE
	// StageMap runs only where Options.Map is set.
	StageMap Stage = "map"
	// StageTotal appears only in Result.Seconds.
	StageTotal Stage = work.Total
)

// Progress is how far a stage is. Total is 0 where the work cannot be counted.
type Progress struct {
	Stage       Stage
	Done, Total int
}

// Info describes the path that a Runtime takes.
type Info struct {
	Backend, BLAS, SIMD string
	Threads             int
}
