/* Keeps Go's runtime away from the host's signals and from forked children.
 *
 * A handler installed without SA_ONSTACK would overrun a goroutine's small
 * stack, and a signal that the host blocks for sigwait would kill the process
 * if a thread of ours took it. So Go code runs with the host's signals blocked,
 * and a waiting caller takes them on its own stack. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>

#include "_cgo_export.h"
#include "bridge.h"

static sigset_t host_signals;
static __thread sigset_t caller_mask;
static bool forked;

static void block_signals(void) { pthread_sigmask(SIG_BLOCK, &host_signals, &caller_mask); }
static void restore_signals(void) { pthread_sigmask(SIG_SETMASK, &caller_mask, NULL); }
static void note_fork(void) { forked = true; }

/* Go's runtime starts between these two constructors, and its threads inherit the mask. */
__attribute__((constructor(101))) static void before_runtime(void) {
	static const int ours[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT, SIGURG};
	sigfillset(&host_signals);
	for (size_t i = 0; i < sizeof ours / sizeof *ours; i++) sigdelset(&host_signals, ours[i]);
	pthread_atfork(NULL, NULL, note_fork);
	block_signals();
}

__attribute__((constructor)) static void after_runtime(void) { restore_signals(); }

bool bridge_enter(ascfast_error *error) {
	if (!forked) {
		block_signals();
	} else if (error) {
		error->row = error->column = -1;
		snprintf(error->message, sizeof error->message, "%s",
		         "the library does not survive a fork; load it after forking, or exec a new process");
	}
	return !forked;
}

ascfast_status bridge_leave(ascfast_status status) {
	restore_signals();
	return status;
}

void bridge_deliver_signals(void) {
	restore_signals();
	block_signals();
}

/* Go unblocks SIGCHLD on its threads, so that handler has to use their signal stack. */
void bridge_guard_sigchld(void) {
	struct sigaction action;
	if (sigaction(SIGCHLD, NULL, &action) != 0 || action.sa_flags & SA_ONSTACK) return;
	if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) return;
	action.sa_flags |= SA_ONSTACK;
	sigaction(SIGCHLD, &action, NULL);
}

void bridge_free(void *handle) {
	if (handle) (void)BRIDGE(NULL, goRelease(handle));
	free(handle);
}

void bridge_progress(ascfast_progress *callback, uintptr_t user, const char *stage, int64_t done, int64_t total) {
	callback((void *)user, stage, done, total);
}

void bridge_trace(ascfast_trace *callback, uintptr_t user, int64_t run, int64_t step, double inertia) {
	callback((void *)user, run, step, inertia);
}
