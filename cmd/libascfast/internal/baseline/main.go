//go:build unix

// Baseline times one call of the Go API, for python/bench.py to set beside the
// same call from C (ctest/bench.c) and from Python. It prints the best seconds,
// of CPU time if BENCH_CPU is set.
//
//	baseline FOLDER CALL ROWS COLUMNS ITEM_BYTES K SECONDS [OPTION VALUE]
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func number(argument int) int { return must(strconv.Atoi(os.Args[argument])) }

// array returns the raw values of a file in the folder, or nil if there is none.
func array[T any](name string) []T {
	data, err := os.ReadFile(filepath.Join(os.Args[1], name))
	if err != nil {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&data[0])), len(data)/int(unsafe.Sizeof(*new(T))))
}

func matrix[T sparse.Float]() *sparse.CSR[T] {
	return &sparse.CSR[T]{Rows: number(3), Columns: number(4), Offsets: array[int64]("offsets"), Indices: array[int32]("indices"), Values: array[T]("values")}
}

// source returns a function, since making a sparse source checks it and so belongs to the call.
func source() func() rows.Source {
	if array[int64]("offsets") != nil {
		m := matrix[float32]()
		return func() rows.Source { return rows.Sparse(m) }
	}
	var data rows.Source
	if number(5) == 4 {
		data = rows.Float32(array[float32]("values"), number(4))
	} else {
		data = rows.Float64(array[float64]("values"), number(4))
	}
	if weights := array[float64]("weights"); weights != nil {
		data = rows.Weighted(data, weights)
	}
	return func() rows.Source { return data }
}

const rowCalls = 1000

func prepare(call string, k int, opts ascfast.Options) func() {
	ctx := context.Background()
	if call == "fit_graph" {
		w := matrix[float64]()
		return func() { must(ascfast.FitGraph(ctx, w, k, opts)) }
	}
	data := source()
	if call == "fit" {
		return func() { must(ascfast.Fit(ctx, data(), k, opts)) }
	}
	model := must(ascfast.Fit(ctx, data(), k, opts)).Model
	values, width := array[float64]("values"), number(4)
	return map[string]func(){
		"predict":   func() { must(model.Predict(ctx, data(), opts.Runtime)) },
		"transform": func() { must(model.Transform(ctx, data(), opts.Runtime)) },
		"predict_row": func() {
			for i := range rowCalls {
				must(model.PredictRow(values[i*width:][:width]))
			}
		},
		"round_trip": func() {
			var file bytes.Buffer
			must(ascfast.Load(must(&file, model.Save(&file))))
		},
	}[call]
}

func now() float64 {
	var t unix.Timespec
	if os.Getenv("BENCH_CPU") != "" {
		must(0, unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &t))
	} else {
		must(0, unix.ClockGettime(unix.CLOCK_MONOTONIC, &t))
	}
	return float64(t.Nano()) / 1e9
}

func main() {
	var opts ascfast.Options
	if len(os.Args) > 9 {
		must(0, json.Unmarshal(fmt.Appendf(nil, "{%q: %q}", os.Args[8], os.Args[9]), &opts))
	}
	call, best := prepare(os.Args[2], number(6), opts), math.Inf(1)
	budget := must(strconv.ParseFloat(os.Args[7], 64))
	for began, runs := now(), 0; runs < 2 || now()-began < budget; runs++ {
		start := now()
		call()
		best = min(best, now()-start)
	}
	fmt.Println(best)
}
