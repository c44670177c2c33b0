/* What the C and Go halves of the library share. Not installed. */
#ifndef ASCFAST_BRIDGE_H
#define ASCFAST_BRIDGE_H

#include <stdbool.h>
#include <stdlib.h>

#include "ascfast.h"
#include "ascfast_explore.h"
#include "ascfast_shard.h"

/* Every opaque handle holds one of these, and nothing else. */
typedef struct bridge_handle {
	uintptr_t id; /* a cgo.Handle */
	int cancelled;
} bridge_handle;

struct ascfast_options { bridge_handle handle; };
struct ascfast_result { bridge_handle handle; };
struct ascfast_graph { bridge_handle handle; };
struct ascfast_model { bridge_handle handle; };
struct ascfast_sample { bridge_handle handle; };

/* A thread is inside Go only between these two. bridge_enter fails in a forked child. */
bool bridge_enter(ascfast_error *error);
ascfast_status bridge_leave(ascfast_status status);

/* The body of a public function: runs an exported Go function and gives its status. */
#define BRIDGE(error, call) (bridge_enter(error) ? bridge_leave(call) : ASCFAST_FORKED)

/* The body of a public function that frees a handle. */
void bridge_free(void *handle);

void bridge_deliver_signals(void);
void bridge_guard_sigchld(void);
void bridge_progress(ascfast_progress *callback, uintptr_t user, const char *stage, int64_t done, int64_t total);
void bridge_row_name(ascfast_row_name *callback, uintptr_t user, int64_t row, char *buffer, size_t size);
void bridge_trace(ascfast_trace *callback, uintptr_t user, int64_t run, int64_t step, double inertia);

#endif
