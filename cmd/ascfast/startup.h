// Speeds up a process of the command on Linux. The static executable and the wheel's launcher each include it once.
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// In a static executable this runs before OpenBLAS's own constructor, which would
// otherwise start a thread for each core only for the command to stop them.
__attribute__((constructor(101))) static void before_openblas(void) {
	setenv("OPENBLAS_NUM_THREADS", "1", 1);
#ifdef M_ARENA_MAX
	// Go's threads hardly use malloc, so an arena for each is wasted start-up.
	mallopt(M_ARENA_MAX, 1);
#endif
}

// Go's runtime grows its heap through the C library's mmap, and has no setting
// that asks for huge pages. This mmap takes its place and asks, which saves nine
// in ten page faults where the kernel gives huge pages only on request.
void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
	const int heap_flags = MAP_FIXED | MAP_ANONYMOUS;
	const size_t heap_chunk = 4 << 20;
	void *mapped = (void *)syscall(SYS_mmap, address, size, (long)protection, (long)flags, (long)file, offset);
	if (mapped != MAP_FAILED && (flags & heap_flags) == heap_flags && (protection & PROT_WRITE) && size >= heap_chunk) {
		madvise(mapped, size, MADV_HUGEPAGE);
	}
	return mapped;
}
