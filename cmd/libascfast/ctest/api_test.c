/* Each kind of input, each output, and each way to get a call wrong. */
#include "support.h"

enum { N = 600, D = 3, K = 3 };

static ascfast_matrix rows;
static int32_t labels[N], again[N];

static void test_layouts_agree(void) {
	static float singles[N][D], by_column[D][N];
	const double *values = rows.values;
	for (int i = 0; i < N * D; i++) by_column[i % D][i / D] = singles[i / D][i % D] = values[i];
	ascfast_matrix packed = {.type = ASCFAST_FLOAT32, .rows = N, .columns = D, .values = singles}, strided = packed;
	strided.values = by_column, strided.row_stride = 1, strided.column_stride = N;
	OK(ascfast_fit(&packed, K, NULL, labels, NULL, &error));
	OK(ascfast_fit(&strided, ASCFAST_AUTO_K, NULL, again, NULL, &error));
	REQUIRE(finds_blobs(labels, N, K) && finds_blobs(again, N, K));
}

static void test_sparse_rows(void) {
	static int64_t offsets[N + 1];
	static int32_t indices[N * D];
	for (int i = 0; i <= N; i++) offsets[i] = i * D;
	for (int i = 0; i < N * D; i++) indices[i] = i / D % K * 1000 + i % D;
	ascfast_matrix sparse = rows;
	sparse.columns = 3000, sparse.offsets = offsets, sparse.indices = indices;
	ascfast_model *model = fit_model(&sparse, K, labels);
	OK(ascfast_predict(model, &sparse, NULL, again, &error));
	REQUIRE(finds_blobs(labels, N, K) && !memcmp(labels, again, sizeof labels));
	indices[7] = 3000;
	FAILS(ascfast_predict(model, &sparse, NULL, again, &error), ASCFAST_BAD_DATA, "3000");
	offsets[5] = 1 << 30;
	FAILS(ascfast_fit_graph(&sparse, K, NULL, again, NULL, &error), ASCFAST_BAD_DATA, "");
	ascfast_model_free(model);
}

static void test_graph(void) {
	static int64_t offsets[N + 1];
	static int32_t indices[20 * N];
	static double values[20 * N];
	static float embedding[N][4];
	ascfast_graph *graph;
	int64_t entries;
	OK(ascfast_neighbors(&rows, NULL, &graph, &error));
	OK(ascfast_graph_entries(graph, &entries, &error));
	REQUIRE(entries >= 10 * N && entries <= 20 * N);
	OK(ascfast_graph_copy(graph, offsets, indices, values, &error));
	ascfast_graph_free(graph);

	ascfast_matrix w = {ASCFAST_FLOAT64, N, N, values, 0, 0, offsets, indices, NULL};
	ascfast_result *result;
	ascfast_model *model;
	ascfast_shape shape;
	OK(ascfast_fit_graph(&w, K, NULL, labels, &result, &error));
	OK(ascfast_result_model(result, &model, &error));
	REQUIRE(finds_blobs(labels, N, K) && !model);
	ascfast_result_free(result);

	OK(ascfast_embed_graph(&w, 4, NULL, &result, &error));
	OK(ascfast_result_shape(result, &shape, &error));
	REQUIRE(shape.rows == N && shape.embedding_columns == 4);
	OK(ascfast_result_embedding(result, *embedding, &error));
	REQUIRE(embedding[1][0] == embedding[1 + K][0] && embedding[1][0] != embedding[2][0]);
	ascfast_result_free(result);
}

static void count_event(void *user, const char *stage, int64_t done, int64_t total) {
	*(int *)user += !strcmp(stage, "eigen") && done <= total;
}

static void test_options_and_report(void) {
	ascfast_options *options;
	ascfast_result *result;
	ascfast_model *model;
	int events = 0;
	char text[4096];
	size_t size = 0;
	OK(ascfast_options_new(&options, &error));
	OK(ascfast_options_set(options, "seed", "77", &error));
	OK(ascfast_options_set_names(options, (const char *[]){"a", "b", "cc"}, D, &error));
	OK(ascfast_options_set_progress(options, count_event, &events, &error));
	OK(ascfast_fit(&rows, K, options, labels, &result, &error));
	REQUIRE(events > 0);
	FAILS(ascfast_result_report(result, text, &size, &error), ASCFAST_BAD_CALL, "are needed");
	REQUIRE(size <= sizeof text);
	OK(ascfast_result_report(result, text, &size, &error));
	REQUIRE(strlen(text) + 1 == size && strstr(text, "\"seed\":77"));
	OK(ascfast_result_model(result, &model, &error));
	OK(ascfast_model_names(model, text, &size, &error));
	REQUIRE(size == 7 && !memcmp(text, "a\0b\0cc", size));

	FAILS(ascfast_options_set(options, "colour", "red", &error), ASCFAST_BAD_CALL, "colour");
	FAILS(ascfast_options_set(options, "seed", "x", &error), ASCFAST_BAD_CALL, "seed");
	FAILS(ascfast_options_set(options, "metric", "taxi", &error), ASCFAST_BAD_CALL, "taxi");
	OK(ascfast_options_set(options, "landmarks", "random", &error));
	FAILS(ascfast_fit(&rows, K, options, labels, NULL, &error), ASCFAST_BAD_CALL, "landmarks applies only to method=lsc");
	ascfast_model_free(model);
	ascfast_result_free(result);
	ascfast_options_free(options);
}

static void test_categories(void) {
	const char *cells[] = {"red", "blue", "red", "blue"}, *kinds = "[{\"levels\":[\"blue\",\"red\"]}]";
	char text[256];
	size_t size = sizeof text;
	double values[4];
	OK(ascfast_kind_of(cells, (int64_t[]){2, 2}, 2, text, &size, &error));
	OK(ascfast_values_of(text, cells, 4, values, &error));
	REQUIRE(values[0] == 1 && values[1] == 0);
	FAILS(ascfast_values_of("{}", cells, 4, values, &error), ASCFAST_BAD_DATA, "red");

	ascfast_matrix colours = {.type = ASCFAST_FLOAT64, .rows = 4, .columns = 1, .values = values};
	ascfast_options *options;
	ascfast_result *result;
	ascfast_model *model;
	OK(ascfast_options_new(&options, &error));
	FAILS(ascfast_options_set_kinds(options, "[", &error), ASCFAST_BAD_CALL, "JSON");
	OK(ascfast_options_set_kinds(options, kinds, &error));
	OK(ascfast_fit(&colours, 2, options, labels, &result, &error));
	REQUIRE(finds_blobs(labels, 4, 2));
	OK(ascfast_result_model(result, &model, &error));
	size = sizeof text;
	OK(ascfast_model_kinds(model, text, &size, &error));
	REQUIRE(!strcmp(text, kinds));
	ascfast_model_free(model);
	ascfast_result_free(result);
	ascfast_options_free(options);
}

static void test_model_round_trip(void) {
	ascfast_model *model = fit_model(&rows, K, labels), *copy;
	ascfast_shape shape;
	size_t size;
	OK(ascfast_model_encode(model, NULL, &size, &error));
	char *bytes = malloc(size);
	OK(ascfast_model_encode(model, bytes, &size, &error));
	FAILS(ascfast_model_decode(bytes, size / 2, &copy, &error), ASCFAST_BAD_MODEL, "");
	OK(ascfast_model_decode(bytes, size, &copy, &error));
	free(bytes);
	OK(ascfast_predict(copy, &rows, NULL, again, &error));
	REQUIRE(!memcmp(labels, again, sizeof labels));

	OK(ascfast_model_shape(copy, &shape, &error));
	REQUIRE(shape.columns == D && shape.clusters == K && shape.embedding_columns >= K);
	size_t count = N * shape.embedding_columns;
	float *first = calloc(2 * count, sizeof *first), *second = first + count, sum = 0;
	OK(ascfast_transform(model, &rows, NULL, first, &error));
	OK(ascfast_transform(copy, &rows, NULL, second, &error));
	for (int j = 1; j <= shape.embedding_columns; j++) sum += fabsf(second[count - j]);
	REQUIRE(sum > 0 && !memcmp(first, second, count * sizeof *first));
	free(first);

	FAILS(ascfast_model_save(model, "no/such/folder", &error), ASCFAST_IO, "no/such");
	ascfast_model_free(copy);
	FAILS(ascfast_model_load("no-such.model", &copy, &error), ASCFAST_IO, "no-such.model");
	FAILS(ascfast_model_load("/dev/null", &copy, &error), ASCFAST_BAD_MODEL, "/dev/null");
	ascfast_model_free(model);
}

static void test_wrong_calls(void) {
	ascfast_model *model = fit_model(&rows, K, labels);
	ascfast_matrix bad = rows;
	FAILS(ascfast_fit(NULL, K, NULL, labels, NULL, &error), ASCFAST_BAD_CALL, "NULL");
	FAILS(ascfast_fit(&rows, K, NULL, NULL, NULL, &error), ASCFAST_BAD_CALL, "labels");
	FAILS(ascfast_fit(&rows, 0, NULL, labels, NULL, &error), ASCFAST_BAD_CALL, "k ");
	FAILS(ascfast_fit(&rows, N + 1, NULL, labels, NULL, &error), ASCFAST_BAD_DATA, "more clusters");
	FAILS(ascfast_fit_graph(&rows, K, NULL, labels, NULL, &error), ASCFAST_BAD_DATA, "shape");
	FAILS(ascfast_predict(NULL, &rows, NULL, labels, &error), ASCFAST_BAD_CALL, "model");
	FAILS(ascfast_fit(&rows, K, (void *)model, labels, NULL, &error), ASCFAST_BAD_CALL, "another kind");
	FAILS(ascfast_predict_row(model, rows.values, D - 1, labels, &error), ASCFAST_BAD_DATA, "columns");
	REQUIRE(ascfast_predict_row(model, NULL, D, labels, NULL) == ASCFAST_BAD_CALL);
	bad.type = 0;
	FAILS(ascfast_fit(&bad, K, NULL, labels, NULL, &error), ASCFAST_BAD_CALL, "type");
	bad = rows, bad.rows = INT64_MAX;
	FAILS(ascfast_fit(&bad, K, NULL, labels, NULL, &error), ASCFAST_BAD_CALL, "rows");
	bad.rows = 0;
	FAILS(ascfast_fit(&bad, K, NULL, labels, NULL, &error), ASCFAST_BAD_DATA, "no rows");

	bad = blobs(N, D, K);
	((double *)bad.values)[5 * D + 2] = NAN;
	FAILS(ascfast_fit(&bad, K, NULL, labels, NULL, &error), ASCFAST_BAD_DATA, "row 5, column 2");
	REQUIRE(error.row == 5 && error.column == 2);
	free((void *)bad.values);
	ascfast_model_free(model);
	ascfast_model_free(NULL);
}

static void test_levels_and_outliers(void) {
	static int32_t table[N * N];
	static ascfast_level levels[N];
	ascfast_model *model = fit_model(&rows, ASCFAST_AUTO_K, labels);
	size_t size = sizeof levels, own = 0;
	OK(ascfast_model_levels(model, levels, &size, &error));
	size_t depth = size / sizeof *levels;
	while (own < depth && levels[own].clusters != K) own++;
	REQUIRE(own < depth && levels[own].support > 0);
	OK(ascfast_predict_levels(model, &rows, NULL, table, &error));
	for (int i = 0; i < N; i++) REQUIRE(table[i * depth + own] == labels[i]);

	const double two[2][D] = {{0.5, 0.5, 0.5}, {0, 30, 0}};
	ascfast_matrix near_and_far = {.type = ASCFAST_FLOAT64, .rows = 2, .columns = D, .values = two};
	float pairs[2][2];
	OK(ascfast_confidence(model, &near_and_far, NULL, pairs[0], &error));
	REQUIRE(pairs[0][0] > 0.9 && pairs[1][0] < 0.1 && pairs[1][1] > 10 * pairs[0][1]);
	ascfast_options *options;
	OK(ascfast_options_new(&options, &error));
	OK(ascfast_options_set(options, "outliers", "true", &error));
	OK(ascfast_predict(model, &near_and_far, options, again, &error));
	REQUIRE(again[0] == labels[0] && again[1] == ASCFAST_NO_CLUSTER);
	ascfast_options_free(options);
	ascfast_model_free(model);
}

/* A handle that was never issued makes Go panic. */
static void test_panic_becomes_status(void) {
	uintptr_t never_issued[4] = {UINTPTR_MAX};
	ascfast_shape shape;
	FAILS(ascfast_model_shape((void *)never_issued, &shape, &error), ASCFAST_INTERNAL, "internal error");
	FAILS(ascfast_predict((void *)never_issued, &rows, NULL, labels, &error), ASCFAST_INTERNAL, "internal error");
}

int main(void) {
	rows = blobs(N, D, K);
	test_layouts_agree();
	test_sparse_rows();
	test_graph();
	test_options_and_report();
	test_categories();
	test_model_round_trip();
	test_levels_and_outliers();
	test_wrong_calls();
	test_panic_becomes_status();
}
