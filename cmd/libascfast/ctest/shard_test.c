/* The steps of ascfast_shard.h give the labels of ascfast_fit. */
#include <ascfast_shard.h>

#include "support.h"

enum { ROWS = 200000, K = 3, SHARDS = 4, EACH = ROWS / SHARDS };
static const ascfast_totals whole = {.rows = ROWS, .columns = 2};
static ascfast_options *options;

static ascfast_matrix rows_from(ascfast_matrix all, int64_t first, int64_t count) {
	all.values = (const double *)all.values + first * all.columns;
	all.rows = count;
	return all;
}

/* Frees a sample, and returns it as another process would receive it. */
static ascfast_sample *sent(ascfast_sample *sample) {
	size_t size;
	OK(ascfast_sample_encode(sample, NULL, &size, &error));
	char *bytes = malloc(size);
	OK(ascfast_sample_encode(sample, bytes, &size, &error));
	ascfast_sample_free(sample);
	FAILS(ascfast_sample_decode(bytes, size - 1, &sample, &error), ASCFAST_BAD_DATA, "not a whole sample");
	OK(ascfast_sample_decode(bytes, size, &sample, &error));
	free(bytes);
	return sample;
}

static void merge_shard(ascfast_sample *merged, ascfast_matrix all, int shard) {
	ascfast_matrix rows = rows_from(all, shard * EACH, EACH);
	ascfast_sample *part;
	OK(ascfast_sample_new(&whole, K, NULL, &part, &error));
	OK(ascfast_sample_draw(part, &rows, shard * EACH, &error));
	part = sent(part);
	OK(ascfast_sample_merge(merged, part, &error));
	ascfast_sample_free(part);
}

static void pick_first_shard(ascfast_sample *merged, ascfast_matrix all) {
	static int64_t positions[ROWS];
	size_t size = sizeof positions;
	OK(ascfast_sample_positions(merged, positions, &size, &error));
	REQUIRE(size > 0 && size < sizeof positions);
	for (int64_t *position = positions; *position < EACH; position++) {
		ascfast_matrix row = rows_from(all, *position, 1);
		OK(ascfast_sample_add(merged, &row, position, &error));
	}
}

static ascfast_model *solve_with_a_probe(const ascfast_sample *merged, ascfast_matrix all) {
	ascfast_result *result;
	ascfast_model *probe, *model;
	ascfast_shape shape;
	OK(ascfast_solve(merged, K, NULL, NULL, 0, &result, &probe, &error));
	REQUIRE(result && !probe);
	ascfast_result_free(result);
	OK(ascfast_solve(merged, K, options, NULL, 0, &result, &probe, &error));
	REQUIRE(probe && !result);
	OK(ascfast_model_shape(probe, &shape, &error));
	int64_t *sizes = calloc(shape.clusters, sizeof *sizes);
	for (int shard = 0; shard < SHARDS; shard++) {
		ascfast_matrix rows = rows_from(all, shard * EACH, EACH);
		OK(ascfast_count(probe, &rows, NULL, sizes, &error));
	}
	REQUIRE(shape.clusters == K && sizes[0] + sizes[1] + sizes[2] == ROWS);
	ascfast_model_free(probe);
	FAILS(ascfast_solve(merged, K, options, sizes, 1, &result, &probe, &error), ASCFAST_BAD_CALL, "1 sizes for 3");
	OK(ascfast_solve(merged, K, options, sizes, shape.clusters, &result, &probe, &error));
	REQUIRE(result && !probe);
	OK(ascfast_result_model(result, &model, &error));
	ascfast_result_free(result);
	free(sizes);
	return model;
}

int main(void) {
	/* Two blobs, and a small far group. */
	ascfast_matrix all = blobs(ROWS, 2, 2);
	double *values = (double *)all.values;
	for (int i = 0; i < 2 * 100; i++) values[i] = 50 + values[i] / 1000;
	OK(ascfast_options_new(&options, &error));
	OK(ascfast_options_set(options, "min-size", "50", &error));

	ascfast_sample *merged;
	ascfast_result *result;
	ascfast_model *model;
	FAILS(ascfast_sample_new(NULL, K, NULL, &merged, &error), ASCFAST_BAD_CALL, "whole is NULL");
	OK(ascfast_sample_new(&whole, K, NULL, &merged, &error));
	for (int shard = SHARDS - 1; shard > 0; shard--) merge_shard(merged, all, shard);
	FAILS(ascfast_solve(merged, K, NULL, NULL, 0, &result, &model, &error), ASCFAST_BAD_DATA, "a shard is missing");
	pick_first_shard(merged, all);
	model = solve_with_a_probe(merged, all);

	static int32_t got[ROWS], want[ROWS];
	OK(ascfast_predict(model, &all, NULL, got, &error));
	OK(ascfast_fit(&all, K, options, want, NULL, &error));
	REQUIRE(memcmp(got, want, sizeof got) == 0 && got[0] != got[100] && got[0] != got[101]);
	ascfast_model_free(model);
	ascfast_sample_free(merged);
	ascfast_options_free(options);
	free(values);
	return 0;
}
