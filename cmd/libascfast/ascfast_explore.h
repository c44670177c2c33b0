/* What the clusters are: descriptions, a map, and pictures. */
#ifndef ASCFAST_EXPLORE_H
#define ASCFAST_EXPLORE_H

#include "ascfast.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The "clusters" of the command's report, each with a line of "description", as JSON with its final NUL.
 * labels has one a row, from any source. Of the options it reads the names, the kinds, "scale" and "metric".
 * The report of a graph's fit has its clusters already. */
ascfast_status ascfast_describe(const ascfast_matrix *rows, const int32_t *labels, const ascfast_options *options,
                                char *buffer, size_t *size, ascfast_error *error);

/* Writes rows × 2 coordinates that keep neighbours together. The fit needs the option ("map", "true"). */
ascfast_status ascfast_map(const ascfast_model *model, const ascfast_matrix *rows, const ascfast_options *options,
                           float *places, ascfast_error *error);

/* The same for a result that has no model, such as a graph's. */
ascfast_status ascfast_result_map(const ascfast_result *result, float *places, ascfast_error *error);

/* Writes what a row is called, such as its id, in UTF-8 and with a final NUL. It runs on one of the library's threads. */
typedef void ascfast_row_name(void *user, int64_t row, char *buffer, size_t size);

/* Writes the command's --plot to a .png, .svg or .html file, whole or not at all. rows and labels are those of the fit,
 * which needs the option ("map", "true") unless there are at most two columns. rows is NULL for a graph.
 * Without name, rows go by their numbers. Of the options it reads the names and the kinds. */
ascfast_status ascfast_plot(const ascfast_result *result, const ascfast_matrix *rows, const int32_t *labels,
                            const ascfast_options *options, ascfast_row_name *name, void *user, const char *path,
                            ascfast_error *error);

#ifdef __cplusplus
}
#endif

#endif
