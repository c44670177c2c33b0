//go:build openblas && cgo

package openblas

/*
#cgo !conda,!darwin LDFLAGS: -llapacke
#cgo !static LDFLAGS: -lopenblas
#cgo static,!conda LDFLAGS: -ltmglib
#cgo static LDFLAGS: -static -lopenblas -lgfortran -lm
#cgo static,amd64 LDFLAGS: -lquadmath -lm

char *openblas_get_config(void);
char *openblas_get_corename(void);
int openblas_get_num_threads(void);
void openblas_set_num_threads(int);

// Builds without a pool of threads lack this function.
int blas_thread_shutdown_(void) __attribute__((weak));

static void stop_workers(void) {
	if (blas_thread_shutdown_) blas_thread_shutdown_();
}
*/
import "C"

import (
	"strings"
	"sync"
)

// maxCalls bounds the calls in flight. OpenBLAS has a fixed table of buffers,
// of as few as 50, and complains when it overflows.
const maxCalls = 48

// OpenBLAS has one thread count for the process, so its guard is global too.
var (
	slots = make(chan struct{}, maxCalls)

	mu          sync.Mutex
	calls       int
	hostThreads C.int
)

// Call runs do, which may call BLAS and LAPACK, with OpenBLAS on one thread:
// more would change the bits of results. The host program, which may share the
// library with NumPy, has its own thread count back once no call is in flight.
func Call(do func()) {
	slots <- struct{}{}
	enter()
	defer leave()
	do()
}

func enter() {
	mu.Lock()
	defer mu.Unlock()
	if calls++; calls == 1 {
		if hostThreads = C.openblas_get_num_threads(); hostThreads != 1 {
			C.openblas_set_num_threads(1)
		}
	}
}

func leave() {
	mu.Lock()
	defer mu.Unlock()
	if calls--; calls == 0 && hostThreads != 1 {
		C.openblas_set_num_threads(hostThreads)
	}
	<-slots
}

// StopWorkers ends the threads that OpenBLAS starts as it loads, which would
// spin for a tenth of a second. Nothing else in the process may be using it.
func StopWorkers() {
	Call(func() {
		mu.Lock()
		defer mu.Unlock()
		hostThreads = 1
		C.stop_workers()
	})
}

// Threads returns the number of threads that OpenBLAS is set to use.
func Threads() int { return int(C.openblas_get_num_threads()) }

// VectorBits returns the width of the registers of the kernels that OpenBLAS
// picked. On a processor that it does not know, they may be narrower than it has.
func VectorBits() int { return vectorBits() }

var vectorBits = sync.OnceValue(func() int {
	switch strings.ToLower(C.GoString(C.openblas_get_corename())) {
	case "skylakex", "cooperlake", "sapphirerapids":
		return 512
	case "haswell", "zen":
		return 256
	}
	return 128
})

// Config returns the library's version and build options.
func Config() string {
	// The library builds the text in a static buffer.
	mu.Lock()
	defer mu.Unlock()
	return C.GoString(C.openblas_get_config())
}
