//go:build !linux

package store

import "os"

// Without a way to drop touched pages, files are read and never mapped.
type (
	platform struct{}
	mapping  struct{}
)

func (*mapping) bounded() bool { return false }

func (*mapping) touch(int64, int) {}

func (*Store) allocate(size int64) []byte { return make([]byte, size) }

func (*Store) mapFile(*os.File, int64) (Region, bool) { return Region{}, false }
