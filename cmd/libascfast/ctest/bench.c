/* Times one call for python/bench.py, with the arguments of internal/baseline. */
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "support.h"

enum { ROW_CALLS = 1000 };

static ascfast_matrix data;
static ascfast_options *options;
static ascfast_model *model;
static ascfast_shape shape;
static int k;

/* The contents of a file, or NULL if there is none. */
static void *array(const char *name) {
	struct stat about;
	if (stat(name, &about)) return NULL;
	FILE *file = fopen(name, "rb");
	void *values = malloc(about.st_size);
	REQUIRE(file && fread(values, about.st_size, 1, file) == 1 && !fclose(file));
	return values;
}

static double now(void) {
	struct timespec t;
	clock_gettime(getenv("BENCH_CPU") ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &t);
	return t.tv_sec + 1e-9 * t.tv_nsec;
}

static void round_trip(void) {
	size_t size;
	ascfast_model *copy;
	OK(ascfast_model_encode(model, NULL, &size, &error));
	void *bytes = malloc(size);
	OK(ascfast_model_encode(model, bytes, &size, &error));
	OK(ascfast_model_decode(bytes, size, &copy, &error));
	ascfast_model_free(copy);
	free(bytes);
}

static void run(const char *call, void *out) {
	if (!strcmp(call, "fit")) OK(ascfast_fit(&data, k, options, out, NULL, &error));
	if (!strcmp(call, "fit_graph")) OK(ascfast_fit_graph(&data, k, options, out, NULL, &error));
	if (!strcmp(call, "predict")) OK(ascfast_predict(model, &data, options, out, &error));
	if (!strcmp(call, "transform")) OK(ascfast_transform(model, &data, options, out, &error));
	if (!strcmp(call, "round_trip")) round_trip();
	if (!strcmp(call, "predict_row"))
		for (int i = 0; i < ROW_CALLS; i++)
			OK(ascfast_predict_row(model, (double *)data.values + i * data.columns, data.columns, out, &error));
}

int main(int argc, char **argv) {
	REQUIRE(argc >= 8 && !chdir(argv[1]));
	ascfast_type type = atoi(argv[5]) == 4 ? ASCFAST_FLOAT32 : ASCFAST_FLOAT64;
	data = (ascfast_matrix){type, atol(argv[3]), atol(argv[4]), array("values"), 0, 0,
	                        array("offsets"), array("indices"), array("weights")};
	k = atoi(argv[6]);
	OK(ascfast_options_new(&options, &error));
	if (argc > 9) OK(ascfast_options_set(options, argv[8], argv[9], &error));
	if (strncmp(argv[2], "fit", 3)) {
		model = fit_model(&data, k, malloc(sizeof(int32_t) * data.rows));
		OK(ascfast_model_shape(model, &shape, &error));
	}
	void *out = malloc(4 * data.rows * (1 + shape.embedding_columns));
	double best = INFINITY, began = now();
	for (int runs = 0; runs < 2 || now() - began < atof(argv[7]); runs++) {
		double start = now();
		run(argv[2], out);
		best = fmin(best, now() - start);
	}
	printf("%g\n", best);
}
