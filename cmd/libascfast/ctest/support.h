/* What the C tests and the benchmark share. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ascfast.h>

static _Thread_local ascfast_error error;

#define REQUIRE(condition)                                                                          \
	do {                                                                                            \
		if (!(condition)) {                                                                         \
			fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", __FILE__, __LINE__, #condition, \
			        error.message);                                                                 \
			exit(1);                                                                                \
		}                                                                                           \
	} while (0)
#define OK(call) REQUIRE((call) == ASCFAST_OK)
#define FAILS(call, status, text) REQUIRE((call) == (status) && strstr(error.message, text))

/* Row i lies in blob i % k, far from the others. The caller frees the values. */
static inline ascfast_matrix blobs(int64_t rows, int64_t columns, int k) {
	double *values = malloc(sizeof *values * rows * columns);
	uint64_t state = 1;
	for (int64_t i = 0; i < rows * columns; i++) {
		state = state * 6364136223846793005u + 1442695040888963407u;
		values[i] = 10 * (i / columns % k) + (double)(state >> 40) / (1 << 24);
	}
	return (ascfast_matrix){.type = ASCFAST_FLOAT64, .rows = rows, .columns = columns, .values = values};
}

static inline bool finds_blobs(const int32_t *labels, int64_t rows, int k) {
	for (int64_t i = 0; i < rows; i++)
		for (int j = 0; j < k; j++)
			if ((labels[i] == labels[j]) != (i % k == j)) return false;
	return true;
}

static inline ascfast_model *fit_model(const ascfast_matrix *rows, int k, int32_t *labels) {
	ascfast_result *result;
	ascfast_model *model;
	OK(ascfast_fit(rows, k, NULL, labels, &result, &error));
	OK(ascfast_result_model(result, &model, &error));
	ascfast_result_free(result);
	return model;
}
