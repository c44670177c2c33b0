//go:build ownblas

/* Keeps threads out of the library's own OpenBLAS, which is only ever called on one. */
#include <stdlib.h>

/* Hidden, so that they are never the host's. */
extern int blas_num_threads __attribute__((visibility("hidden")));
extern int blas_cpu_number __attribute__((visibility("hidden")));

/* OpenBLAS's constructor would start a thread for each core, to spin and to take the host's signals. */
__attribute__((constructor(101))) static void before_openblas(void) {
	blas_num_threads = blas_cpu_number = 1;
}

/* These take the place of the threaded gemv, which holds 60 kB of thread-local
 * data. Go would make that static, and dlopen has room for under 2 kB. */
#define NEVER_CALLED(name) \
	__attribute__((visibility("hidden"))) void name(void) { abort(); }

NEVER_CALLED(sgemv_thread_n)
NEVER_CALLED(dgemv_thread_n)
NEVER_CALLED(cgemv_thread_n)
NEVER_CALLED(cgemv_thread_o)
NEVER_CALLED(cgemv_thread_r)
NEVER_CALLED(cgemv_thread_s)
NEVER_CALLED(zgemv_thread_n)
NEVER_CALLED(zgemv_thread_o)
NEVER_CALLED(zgemv_thread_r)
NEVER_CALLED(zgemv_thread_s)
