/* The functions of ascfast_explore.h. */
#include "_cgo_export.h"
#include "bridge.h"

ascfast_status ascfast_describe(const ascfast_matrix *rows, const int32_t *labels, const ascfast_options *options,
                                char *buffer, size_t *size, ascfast_error *error) {
	return BRIDGE(error, goDescribe((void *)rows, (void *)labels, (void *)options, buffer, size, error));
}

ascfast_status ascfast_map(const ascfast_model *model, const ascfast_matrix *rows, const ascfast_options *options,
                           float *places, ascfast_error *error) {
	return BRIDGE(error, goMap((void *)model, (void *)rows, (void *)options, places, error));
}

ascfast_status ascfast_result_map(const ascfast_result *result, float *places, ascfast_error *error) {
	return BRIDGE(error, goResultMap((void *)result, places, error));
}

ascfast_status ascfast_plot(const ascfast_result *result, const ascfast_matrix *rows, const int32_t *labels,
                            const ascfast_options *options, ascfast_row_name *name, void *user, const char *path,
                            ascfast_error *error) {
	return BRIDGE(error, goPlot((void *)result, (void *)rows, (void *)labels, (void *)options, name, (uintptr_t)user,
	                            (char *)path, error));
}

void bridge_row_name(ascfast_row_name *callback, uintptr_t user, int64_t row, char *buffer, size_t size) {
	callback((void *)user, row, buffer, size);
}
