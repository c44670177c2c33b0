/* The functions of ascfast_shard.h. */
#include "_cgo_export.h"
#include "bridge.h"

ascfast_status ascfast_sample_new(const ascfast_totals *whole, int64_t k, const ascfast_options *options,
                                  ascfast_sample **sample, ascfast_error *error) {
	return BRIDGE(error, goSampleNew((void *)whole, k, (void *)options, sample, error));
}

ascfast_status ascfast_sample_draw(ascfast_sample *sample, const ascfast_matrix *shard, int64_t first,
                                   ascfast_error *error) {
	return BRIDGE(error, goSampleDraw(sample, (void *)shard, first, error));
}

ascfast_status ascfast_sample_positions(const ascfast_sample *sample, int64_t *buffer, size_t *size,
                                        ascfast_error *error) {
	return BRIDGE(error, goSamplePositions((void *)sample, buffer, size, error));
}

ascfast_status ascfast_sample_add(ascfast_sample *sample, const ascfast_matrix *picked, const int64_t *positions,
                                  ascfast_error *error) {
	return BRIDGE(error, goSampleAdd(sample, (void *)picked, (void *)positions, error));
}

ascfast_status ascfast_sample_merge(ascfast_sample *sample, const ascfast_sample *other, ascfast_error *error) {
	return BRIDGE(error, goSampleMerge(sample, (void *)other, error));
}

ascfast_status ascfast_sample_encode(const ascfast_sample *sample, void *buffer, size_t *size, ascfast_error *error) {
	return BRIDGE(error, goSampleEncode((void *)sample, buffer, size, error));
}

ascfast_status ascfast_sample_decode(const void *buffer, size_t size, ascfast_sample **sample, ascfast_error *error) {
	return BRIDGE(error, goSampleDecode((void *)buffer, size, sample, error));
}

void ascfast_sample_free(ascfast_sample *sample) { bridge_free(sample); }

ascfast_status ascfast_solve(const ascfast_sample *merged, int64_t k, const ascfast_options *options,
                             const int64_t *sizes, int64_t count, ascfast_result **result, ascfast_model **probe,
                             ascfast_error *error) {
	return BRIDGE(error, goSolve((void *)merged, k, (void *)options, (void *)sizes, count, result, probe, error));
}

ascfast_status ascfast_count(const ascfast_model *model, const ascfast_matrix *rows, const ascfast_options *options,
                             int64_t *sizes, ascfast_error *error) {
	return BRIDGE(error, goCount((void *)model, (void *)rows, (void *)options, sizes, error));
}
