package dataio

import (
	"context"
	"errors"
	"slices"
)

// SameColumns reports whether two files are tables with the same columns. It reads only their beginnings.
func SameColumns(ctx context.Context, a, b string, options Options) bool {
	var found []schema
	for _, path := range [...]string{a, b} {
		l := newLoader(ctx, Options{Parquet: options.Parquet, Arrow: options.Arrow}, 0)
		l.onSchema = func(s schema) error {
			found = append(found, s)
			return errSampled
		}
		if _, err := l.load([]string{path}, func(*loader) error { return errSampled }); !errors.Is(err, errSampled) {
			return false
		}
	}
	return len(found) == 2 && found[0].width == found[1].width && (found[1].names == nil && !slices.Contains(found[0].names, "cluster") || slices.Equal(found[0].names, found[1].names))
}
