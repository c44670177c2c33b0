/* The library as a guest: among the host's threads, signals, forks and BLAS. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support.h"

enum { N = 5000, D = 40, K = 4, THREADS = 6 };

static ascfast_matrix rows;
static ascfast_model *model;
static int32_t labels[N];

static void *fit_and_predict(void *unused) {
	int32_t own[N];
	OK(ascfast_fit(&rows, K, NULL, own, NULL, &error));
	REQUIRE(!memcmp(own, labels, sizeof own));
	for (int i = 0; i < N; i++) OK(ascfast_predict_row(model, (double *)rows.values + i * D, D, &own[i], &error));
	REQUIRE(!memcmp(own, labels, sizeof own));
	return unused;
}

static void test_threads(void) {
	pthread_t threads[THREADS];
	for (int i = 0; i < THREADS; i++) REQUIRE(!pthread_create(&threads[i], NULL, fit_and_predict, NULL));
	for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

static ascfast_options *doomed;
static volatile sig_atomic_t alarms;

/* Installed without SA_ONSTACK, and too deep for a goroutine's stack. */
static void cancel_at_third_alarm(int number) {
	volatile char deep[1 << 17];
	for (size_t i = 0; i < sizeof deep; i++) deep[i] = number;
	if (++alarms == 3) ascfast_cancel(doomed);
}

static void test_handler_cancels_a_call(void) {
	/* One row, repeated for far longer than the alarms take. */
	ascfast_matrix endless = rows;
	endless.rows = 1ll << 28, endless.column_stride = 1;
	int32_t *room = malloc(sizeof *room * endless.rows);
	OK(ascfast_options_new(&doomed, &error));
	sigaction(SIGALRM, &(struct sigaction){.sa_handler = cancel_at_third_alarm}, NULL);
	setitimer(ITIMER_REAL, &(struct itimerval){{0, 5000}, {0, 5000}}, NULL);
	FAILS(ascfast_predict(model, &endless, doomed, room, &error), ASCFAST_CANCELLED, "cancel");
	FAILS(ascfast_fit(&rows, K, doomed, room, NULL, &error), ASCFAST_CANCELLED, "cancel");
	fit_and_predict(NULL);
	setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
	ascfast_options_free(doomed);
	free(room);
}

/* If a thread of the library took the signal, it would end the process. This makes the first call. */
static void test_blocked_signal_waits(void) {
	sigset_t term, mask;
	int number;
	sigemptyset(&term);
	sigaddset(&term, SIGTERM);
	pthread_sigmask(SIG_BLOCK, &term, NULL);
	kill(getpid(), SIGTERM);
	model = fit_model(&rows, K, labels);
	REQUIRE(!sigwait(&term, &number) && number == SIGTERM);
	pthread_sigmask(SIG_UNBLOCK, &term, &mask);
	REQUIRE(sigismember(&mask, SIGTERM) && !sigismember(&mask, SIGINT));
}

static void test_forked_child_is_refused(void) {
	int status;
	if (fork() == 0) {
		FAILS(ascfast_fit(&rows, K, NULL, labels, NULL, &error), ASCFAST_FORKED, "fork");
		ascfast_model_free(model);
		_exit(0);
	}
	REQUIRE(wait(&status) > 0 && status == 0);
}

static void test_blas_is_hidden(void) {
	void *process = dlopen(NULL, RTLD_NOW);
	REQUIRE(dlsym(process, "ascfast_fit") && !dlsym(process, "openblas_set_num_threads"));
}

int main(void) {
	rows = blobs(N, D, K);
	test_blocked_signal_waits();
	REQUIRE(finds_blobs(labels, N, K));
	test_threads();
	test_handler_cancels_a_call();
	test_forked_child_is_refused();
	test_blas_is_hidden();
}
