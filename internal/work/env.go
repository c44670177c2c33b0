package work

import "github.com/ascfast/ascfast/eigen"

// Env is the small value that stages pass on. The solver brings the pool, the backend, the kernels and the seed.
type Env struct {
	eigen.Solver
	*Clock
}
