/* Keeps OpenBLAS's threaded gemv out of the library, which calls BLAS on one
 * thread only. Those routines hold 60 kB of thread-local data. Go would make it
 * static, and dlopen has room for under 2 kB of that. */
#include <stdlib.h>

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
