/* ascfast: the steps of a fit, for data that lies in shards on many machines.
 *
 *   sample      on each shard   ascfast_sample_new, ascfast_sample_draw, ascfast_sample_encode
 *   merge       in one place    ascfast_sample_decode, ascfast_sample_merge
 *   solve       in one place    ascfast_solve
 *   accumulate  on each shard   ascfast_count, only if ascfast_solve asks for it
 *   assign      on each shard   ascfast_predict
 *
 * However the rows are cut into shards, the model is the same. A sample must not
 * be drawn, added or merged into while another call uses it. */
#ifndef ASCFAST_SHARD_H
#define ASCFAST_SHARD_H

#include "ascfast.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The size of the whole data set. */
typedef struct ascfast_totals {
	int64_t rows, columns;
	int64_t nonzeros; /* the stored entries of sparse rows; 0 for dense rows */
} ascfast_totals;

typedef struct ascfast_sample ascfast_sample;

/* Makes an empty sample. Every sample of a fit, and its ascfast_solve, take the same k and options. */
ascfast_status ascfast_sample_new(const ascfast_totals *whole, int64_t k, const ascfast_options *options,
                                  ascfast_sample **sample, ascfast_error *error);

/* Copies the sampled rows of a shard, which holds the data set's rows from first on. */
ascfast_status ascfast_sample_draw(ascfast_sample *sample, const ascfast_matrix *shard, int64_t first,
                                   ascfast_error *error);

/* The ascending row numbers of the whole sample, for a caller that picks the rows itself. *size is in bytes. */
ascfast_status ascfast_sample_positions(const ascfast_sample *sample, int64_t *buffer, size_t *size,
                                        ascfast_error *error);

/* Copies rows so picked. positions has the row number of each. */
ascfast_status ascfast_sample_add(ascfast_sample *sample, const ascfast_matrix *picked, const int64_t *positions,
                                  ascfast_error *error);

/* Adds the rows of another sample, in any order. A row that comes twice, as from a retried task, counts once. */
ascfast_status ascfast_sample_merge(ascfast_sample *sample, const ascfast_sample *other, ascfast_error *error);

/* A sample as bytes, for another process of the same release. */
ascfast_status ascfast_sample_encode(const ascfast_sample *sample, void *buffer, size_t *size, ascfast_error *error);
ascfast_status ascfast_sample_decode(const void *buffer, size_t size, ascfast_sample **sample, ascfast_error *error);

void ascfast_sample_free(ascfast_sample *sample);

/* Learns a model from the sample of all shards. Sets one of *result and *probe, and the other to NULL.
 *
 * Call it with NULL and 0 as sizes and count. Only under the option "min-size" does it give a probe. Then
 * run ascfast_count with the probe on every shard, free it, append the sums to sizes, add the probe's
 * number of clusters to count, and call again. Each cluster that is too small brings another probe. */
ascfast_status ascfast_solve(const ascfast_sample *merged, int64_t k, const ascfast_options *options,
                             const int64_t *sizes, int64_t count, ascfast_result **result, ascfast_model **probe,
                             ascfast_error *error);

/* Adds the number of rows in each of the model's clusters to sizes. Outliers are left out. */
ascfast_status ascfast_count(const ascfast_model *model, const ascfast_matrix *rows, const ascfast_options *options,
                             int64_t *sizes, ascfast_error *error);

#ifdef __cplusplus
}
#endif

#endif
