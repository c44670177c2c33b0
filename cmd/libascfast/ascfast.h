/* ascfast: anchor-based spectral clustering.
 *
 * Every function may be called from several threads at once, also on one
 * handle, except that options must not be changed, and no handle freed, while
 * a call uses them. The library keeps no pointer to the caller's memory once a
 * call returns. Rows and columns count from 0. */
#ifndef ASCFAST_H
#define ASCFAST_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Errors */

typedef enum ascfast_status {
	ASCFAST_OK = 0,
	ASCFAST_BAD_CALL = 1,  /* a wrong argument or option */
	ASCFAST_BAD_DATA = 2,  /* a value or shape that cannot be clustered */
	ASCFAST_BAD_MODEL = 3, /* not a model file, a damaged one, or a newer one */
	ASCFAST_IO = 4,        /* a file could not be read or written */
	ASCFAST_CANCELLED = 5,
	ASCFAST_FORKED = 6, /* the process was forked after it loaded the library */
	ASCFAST_INTERNAL = 7
} ascfast_status;

/* A call that fails fills in its last argument, unless that is NULL. */
typedef struct ascfast_error {
	int64_t row, column; /* the place of bad data; -1 where there is none */
	char message[1024];
} ascfast_error;

/* Data */

typedef enum ascfast_type {
	ASCFAST_FLOAT32 = 1,
	ASCFAST_FLOAT64 = 2,
	ASCFAST_INT8 = 3,
	ASCFAST_INT16 = 4,
	ASCFAST_INT32 = 5,
	ASCFAST_INT64 = 6,
	ASCFAST_UINT8 = 7,
	ASCFAST_UINT16 = 8,
	ASCFAST_UINT32 = 9,
	ASCFAST_UINT64 = 10,
	ASCFAST_FLOAT16 = 11
} ascfast_type;

/* A view of the caller's matrix, which is only read. Leave unused fields zero. */
typedef struct ascfast_matrix {
	ascfast_type type;
	int64_t rows, columns;
	const void *values;
	/* Dense: the steps, in elements, to the next row and the next column. Both
	 * zero means rows laid one after another. Dense values are never copied whole. */
	int64_t row_stride, column_stride;
	/* Sparse, if offsets is set: row i has values[offsets[i]..offsets[i+1]), in the
	 * distinct columns at the same places of indices. The type is a float. */
	const int64_t *offsets;
	const int32_t *indices;
	/* For ascfast_fit: how many rows each row counts as. */
	const double *weights;
} ascfast_matrix;

/* The sizes that output buffers need. */
typedef struct ascfast_shape {
	int64_t rows; /* 0 for a model */
	int64_t columns;
	int64_t clusters;
	int64_t embedding_columns;
} ascfast_shape;

/* Output of unknown length goes to (buffer, size). *size holds the room in buffer,
 * and is set to the length of the output. With a NULL buffer, only that is done. */

/* JSON, with its final NUL: the version, backend, BLAS build, SIMD level and threads. */
ascfast_status ascfast_info(char *buffer, size_t *size, ascfast_error *error);

/* Options. Every call takes NULL for the defaults. */

typedef struct ascfast_options ascfast_options;

ascfast_status ascfast_options_new(ascfast_options **options, ascfast_error *error);
void ascfast_options_free(ascfast_options *options);

/* Sets an option, named and written as the command's flag is: ("metric", "cosine"),
 * ("seed", "7"). The call that uses the options
 * checks their upper limits, and that they go together. */
ascfast_status ascfast_options_set(ascfast_options *options, const char *name, const char *value,
                                   ascfast_error *error);

/* Gives each row of the fit a class, negative where it is not known. The columns are weighed by
 * how well they tell the classes apart. The array is copied, and a count of 0 forgets it. */
ascfast_status ascfast_options_set_classes(ascfast_options *options, const int32_t *classes, int64_t count,
                                           ascfast_error *error);

/* Names the columns. A model keeps the names, and the command matches files by them. */
ascfast_status ascfast_options_set_names(ascfast_options *options, const char *const *names, int64_t count,
                                         ascfast_error *error);

/* Says which columns are categories or dates, by a JSON array with one kind a column:
 * [{}, {"levels": ["blue", "red"]}, {"time": true}]. A category's values are places among its
 * sorted levels, or -1 for any other level. A time's are seconds since 1970 in UTC. */
ascfast_status ascfast_options_set_kinds(ascfast_options *options, const char *kinds, ascfast_error *error);

/* Says what was put in each column for a missing value. A model keeps the fills, and the command
 * puts them in the gaps of new rows. The array is copied, and a count of 0 forgets it. */
ascfast_status ascfast_options_set_fills(ascfast_options *options, const double *fills, int64_t count,
                                         ascfast_error *error);

/* The kind that the command gives a column of text, as JSON with its final NUL. The column is
 * given as its distinct cells and the rows that hold each. Free text is ASCFAST_BAD_DATA. */
ascfast_status ascfast_kind_of(const char *const *cells, const int64_t *counts, int64_t count, char *buffer,
                               size_t *size, ascfast_error *error);

/* Writes the value of each cell in a column of that kind, and NaN for a missing one. */
ascfast_status ascfast_values_of(const char *kind, const char *const *cells, int64_t count, double *values,
                                 ascfast_error *error);

/* Progress of a stage: "read", "anchors", "graph", "eigen", "kmeans", "map" or "lae".
 * total is 0 where the work cannot be counted. */
typedef void ascfast_progress(void *user, const char *stage, int64_t done, int64_t total);

/* The inertia of a run of k-means, after its seeding (step 0) and after each step. */
typedef void ascfast_trace(void *user, int64_t run, int64_t step, double inertia);

/* Callbacks run on the library's threads, one at a time for each call. NULL removes one. */
ascfast_status ascfast_options_set_progress(ascfast_options *options, ascfast_progress *callback, void *user,
                                            ascfast_error *error);
ascfast_status ascfast_options_set_trace(ascfast_options *options, ascfast_trace *callback, void *user,
                                         ascfast_error *error);

/* Ends every call that uses these options, now or later, with ASCFAST_CANCELLED.
 * Any thread, and a signal handler, may call it. */
void ascfast_cancel(ascfast_options *options);

/* Fitting */

typedef struct ascfast_result ascfast_result;
typedef struct ascfast_model ascfast_model;

/* As k, has the number of clusters chosen. */
#define ASCFAST_AUTO_K (-1)

/* The label of an outlier, under the option ("outliers", "true") of a fit or of a call that takes rows and a model. */
#define ASCFAST_NO_CLUSTER (-1)

/* Divides the rows into k clusters. labels has room for one a row. result may be NULL. */
ascfast_status ascfast_fit(const ascfast_matrix *rows, int64_t k, const ascfast_options *options, int32_t *labels,
                           ascfast_result **result, ascfast_error *error);

/* The same for the nodes of a graph, given its square matrix of similarities. */
ascfast_status ascfast_fit_graph(const ascfast_matrix *graph, int64_t k, const ascfast_options *options,
                                 int32_t *labels, ascfast_result **result, ascfast_error *error);

/* The Laplacian eigenmap of a graph, without clusters. Read it with ascfast_result_embedding. */
ascfast_status ascfast_embed_graph(const ascfast_matrix *graph, int64_t dimensions, const ascfast_options *options,
                                   ascfast_result **result, ascfast_error *error);

ascfast_status ascfast_result_shape(const ascfast_result *result, ascfast_shape *shape, ascfast_error *error);

/* The command's JSON report, with its final NUL: sizes, levels, settings, times and warnings. */
ascfast_status ascfast_result_report(const ascfast_result *result, char *buffer, size_t *size, ascfast_error *error);

/* Sets *model to a new handle, which outlives the result, or to NULL after a fit
 * that cannot label new rows, such as a graph's. */
ascfast_status ascfast_result_model(const ascfast_result *result, ascfast_model **model, ascfast_error *error);

/* Writes the rows × embedding_columns embedding of a result that has no model. */
ascfast_status ascfast_result_embedding(const ascfast_result *result, float *embedding, ascfast_error *error);

/* The rows × levels labels of a result that has no model. The report lists the levels. *size is in bytes. */
ascfast_status ascfast_result_levels(const ascfast_result *result, int32_t *buffer, size_t *size, ascfast_error *error);

void ascfast_result_free(ascfast_result *result);

/* Neighbour graphs. The option "neighbors" counts the other rows that each is linked to. */

typedef struct ascfast_graph ascfast_graph;

/* The exact graph (C + Cᵀ)/2, where C marks each row's nearest. */
ascfast_status ascfast_neighbors(const ascfast_matrix *rows, const ascfast_options *options, ascfast_graph **graph,
                                 ascfast_error *error);

/* The same from a square matrix of distances. Entries that a sparse one lacks are far. */
ascfast_status ascfast_neighbors_from_distances(const ascfast_matrix *distances, const ascfast_options *options,
                                                ascfast_graph **graph, ascfast_error *error);

/* The number of entries in the graph's sparse matrix. */
ascfast_status ascfast_graph_entries(const ascfast_graph *graph, int64_t *entries, ascfast_error *error);

/* Writes that matrix: one offset more than there are rows, and an index and a value for each entry. */
ascfast_status ascfast_graph_copy(const ascfast_graph *graph, int64_t *offsets, int32_t *indices, double *values,
                                  ascfast_error *error);

void ascfast_graph_free(ascfast_graph *graph);

/* Models */

ascfast_status ascfast_model_shape(const ascfast_model *model, ascfast_shape *shape, ascfast_error *error);

/* The column names, each with its final NUL. *size becomes 0 if there are none. */
ascfast_status ascfast_model_names(const ascfast_model *model, char *buffer, size_t *size, ascfast_error *error);

/* The JSON of ascfast_options_set_kinds, with its final NUL. The array is empty if the fit was given none. */
ascfast_status ascfast_model_kinds(const ascfast_model *model, char *buffer, size_t *size, ascfast_error *error);

/* The fills that the fit was given. *size becomes 0 if there are none. */
ascfast_status ascfast_model_fills(const ascfast_model *model, double *buffer, size_t *size, ascfast_error *error);

/* Writes one label a row. */
ascfast_status ascfast_predict(const ascfast_model *model, const ascfast_matrix *rows, const ascfast_options *options,
                               int32_t *labels, ascfast_error *error);

/* The quickest way to label one row. */
ascfast_status ascfast_predict_row(const ascfast_model *model, const double *row, int64_t columns, int32_t *label,
                                   ascfast_error *error);

/* One of the nested clusterings that the data supports. */
typedef struct ascfast_level {
	int64_t clusters;
	double support;
} ascfast_level;

/* The model's levels, from coarse to fine. Its own is among them. *size is in bytes. */
ascfast_status ascfast_model_levels(const ascfast_model *model, ascfast_level *buffer, size_t *size,
                                    ascfast_error *error);

/* Writes rows × levels labels. */
ascfast_status ascfast_predict_levels(const ascfast_model *model, const ascfast_matrix *rows,
                                      const ascfast_options *options, int32_t *labels, ascfast_error *error);

/* Writes rows × 2 values: a row's confidence, from 0 to 1, and its distance from its anchors. */
ascfast_status ascfast_confidence(const ascfast_model *model, const ascfast_matrix *rows,
                                  const ascfast_options *options, float *values, ascfast_error *error);

/* Writes the rows × embedding_columns spectral embedding. */
ascfast_status ascfast_transform(const ascfast_model *model, const ascfast_matrix *rows,
                                 const ascfast_options *options, float *embedding, ascfast_error *error);

/* Model files are those of the command. One is written whole or not at all. */
ascfast_status ascfast_model_save(const ascfast_model *model, const char *path, ascfast_error *error);
ascfast_status ascfast_model_load(const char *path, ascfast_model **model, ascfast_error *error);

/* The same bytes, in memory. */
ascfast_status ascfast_model_encode(const ascfast_model *model, void *buffer, size_t *size, ascfast_error *error);
ascfast_status ascfast_model_decode(const void *buffer, size_t size, ascfast_model **model, ascfast_error *error);

void ascfast_model_free(ascfast_model *model);

#ifdef __cplusplus
}
#endif

#endif
