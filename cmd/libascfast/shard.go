package main

// #include "bridge.h"
import "C"

import (
	"cmp"
	"context"
	"errors"
	"unsafe"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/rows"
)

// Row numbers and sizes pass between int64_t and int without a copy, so this fails to build where they differ.
var _ [unsafe.Sizeof(int(0))]byte = [C.sizeof_int64_t]byte{}

//export goSampleNew
func goSampleNew(whole *C.ascfast_totals, k C.int64_t, options *C.ascfast_options, handle **C.ascfast_sample, out *C.ascfast_error) C.ascfast_status {
	return await(out, options, func(_ context.Context, opts ascfast.Options) error {
		if whole == nil {
			return isNull("whole")
		}
		sample, err := ascfast.NewSample(ascfast.Totals{Rows: int(whole.rows), Columns: int(whole.columns), Nonzeros: int(whole.nonzeros)}, int(k), opts)
		if err != nil {
			return err
		}
		return putHandle("sample", handle, sample)
	})
}

//export goSampleDraw
func goSampleDraw(handle *C.ascfast_sample, m *C.ascfast_matrix, first C.int64_t, out *C.ascfast_error) C.ascfast_status {
	return using(out, "sample", handle, func(s *ascfast.Sample) error {
		source, err := sourceOf(m)
		if err != nil {
			return err
		}
		return s.Draw(source, int(first))
	})
}

//export goSamplePositions
func goSamplePositions(handle *C.ascfast_sample, data *C.int64_t, size *C.size_t, out *C.ascfast_error) C.ascfast_status {
	return using(out, "sample", handle, func(s *ascfast.Sample) error {
		return putSlice(data, size, s.Positions())
	})
}

//export goSampleAdd
func goSampleAdd(handle *C.ascfast_sample, m *C.ascfast_matrix, first *C.int64_t, out *C.ascfast_error) C.ascfast_status {
	return using(out, "sample", handle, func(s *ascfast.Sample) error {
		source, positions, err := sourceWith[int](m, "positions", first)
		if err != nil {
			return err
		}
		return s.Add(source, positions)
	})
}

//export goSampleMerge
func goSampleMerge(handle, otherHandle *C.ascfast_sample, out *C.ascfast_error) C.ascfast_status {
	return using(out, "sample", handle, func(s *ascfast.Sample) error {
		other, err := valueOf[*ascfast.Sample]("other", otherHandle)
		if err != nil {
			return err
		}
		return s.Merge(other)
	})
}

//export goSampleEncode
func goSampleEncode(handle *C.ascfast_sample, data unsafe.Pointer, size *C.size_t, out *C.ascfast_error) C.ascfast_status {
	return using(out, "sample", handle, func(s *ascfast.Sample) error {
		encoded, err := s.MarshalBinary()
		if err != nil {
			return err
		}
		return putBytes(data, size, encoded)
	})
}

//export goSampleDecode
func goSampleDecode(data unsafe.Pointer, size C.size_t, handle **C.ascfast_sample, out *C.ascfast_error) C.ascfast_status {
	return report(out, func() error {
		encoded, err := buffer[byte]("buffer", (*byte)(data), int(size))
		if err != nil {
			return err
		}
		sample := new(ascfast.Sample)
		if err := sample.UnmarshalBinary(encoded); err != nil {
			return err
		}
		return putHandle("sample", handle, sample)
	})
}

// uncounted ends a solve that needs a pass over the shards. A callback would run on a thread
// of ours, where few hosts can start a job; the stages before the pass are cheap to repeat.
type uncounted struct{ probe *ascfast.Model }

func (uncounted) Error() string { return "the probe's clusters must be counted" }

//export goSolve
func goSolve(handle *C.ascfast_sample, k C.int64_t, options *C.ascfast_options, first *C.int64_t, count C.int64_t, result **C.ascfast_result, probe **C.ascfast_model, out *C.ascfast_error) C.ascfast_status {
	return await(out, options, func(ctx context.Context, opts ascfast.Options) error {
		if count < 0 || count > maxElements {
			return badCall("count is %d", count)
		}
		merged, sampleErr := valueOf[*ascfast.Sample]("merged", handle)
		sizes, sizesErr := buffer[int]("sizes", first, int(count))
		if err := cmp.Or(sampleErr, sizesErr, put("result", result, nil), put("probe", probe, nil)); err != nil {
			return err
		}
		solved, err := ascfast.Solve(ctx, merged, int(k), opts, func(m *ascfast.Model) ([]int, error) {
			if len(sizes) == 0 {
				return nil, uncounted{m}
			}
			own := sizes[:min(m.K(), len(sizes))]
			sizes = sizes[len(own):]
			return own, nil
		})
		if pending, ok := errors.AsType[uncounted](err); ok {
			return putHandle("probe", probe, pending.probe)
		} else if err != nil {
			return err
		}
		return putHandle("result", result, solved)
	})
}

//export goCount
func goCount(handle *C.ascfast_model, m *C.ascfast_matrix, options *C.ascfast_options, first *C.int64_t, out *C.ascfast_error) C.ascfast_status {
	return apply(out, handle, m, options, func(ctx context.Context, model *ascfast.Model, source rows.Source, rt ascfast.Runtime) error {
		sums, err := buffer[int]("sizes", first, model.K())
		if err != nil {
			return err
		}
		sizes, err := model.Count(ctx, source, rt)
		if err != nil {
			return err
		}
		for cluster, size := range sizes {
			sums[cluster] += size
		}
		return nil
	})
}
