/* The public functions. Each crosses the bridge to its Go twin, which cannot declare const. */
#include "_cgo_export.h"
#include "bridge.h"

void ascfast_cancel(ascfast_options *options) {
	if (options) __atomic_store_n(&options->handle.cancelled, 1, __ATOMIC_SEQ_CST);
}

void ascfast_options_free(ascfast_options *options) { bridge_free(options); }
void ascfast_result_free(ascfast_result *result) { bridge_free(result); }
void ascfast_graph_free(ascfast_graph *graph) { bridge_free(graph); }
void ascfast_model_free(ascfast_model *model) { bridge_free(model); }

ascfast_status ascfast_options_new(ascfast_options **options, ascfast_error *error) {
	return BRIDGE(error, goOptionsNew(options, error));
}

ascfast_status ascfast_options_set(ascfast_options *options, const char *name, const char *value,
                                   ascfast_error *error) {
	return BRIDGE(error, goOptionsSet(options, (void *)name, (void *)value, error));
}

ascfast_status ascfast_options_set_names(ascfast_options *options, const char *const *names, int64_t count,
                                         ascfast_error *error) {
	return BRIDGE(error, goOptionsSetNames(options, (void *)names, count, error));
}

ascfast_status ascfast_options_set_classes(ascfast_options *options, const int32_t *classes, int64_t count,
                                           ascfast_error *error) {
	return BRIDGE(error, goOptionsSetClasses(options, (void *)classes, count, error));
}

ascfast_status ascfast_options_set_fills(ascfast_options *options, const double *fills, int64_t count,
                                         ascfast_error *error) {
	return BRIDGE(error, goOptionsSetFills(options, (void *)fills, count, error));
}

ascfast_status ascfast_options_set_kinds(ascfast_options *options, const char *kinds, ascfast_error *error) {
	return BRIDGE(error, goOptionsSetKinds(options, (void *)kinds, error));
}

ascfast_status ascfast_kind_of(const char *const *cells, const int64_t *counts, int64_t count, char *buffer,
                               size_t *size, ascfast_error *error) {
	return BRIDGE(error, goKindOf((void *)cells, (void *)counts, count, buffer, size, error));
}

ascfast_status ascfast_values_of(const char *kind, const char *const *cells, int64_t count, double *values,
                                 ascfast_error *error) {
	return BRIDGE(error, goValuesOf((void *)kind, (void *)cells, count, values, error));
}

ascfast_status ascfast_options_set_progress(ascfast_options *options, ascfast_progress *callback, void *user,
                                            ascfast_error *error) {
	return BRIDGE(error, goOptionsSetProgress(options, callback, (uintptr_t)user, error));
}

ascfast_status ascfast_options_set_trace(ascfast_options *options, ascfast_trace *callback, void *user,
                                         ascfast_error *error) {
	return BRIDGE(error, goOptionsSetTrace(options, callback, (uintptr_t)user, error));
}

ascfast_status ascfast_fit(const ascfast_matrix *rows, int64_t k, const ascfast_options *options, int32_t *labels,
                           ascfast_result **result, ascfast_error *error) {
	return BRIDGE(error, goFit((void *)rows, k, (void *)options, labels, result, error));
}

ascfast_status ascfast_fit_graph(const ascfast_matrix *graph, int64_t k, const ascfast_options *options,
                                 int32_t *labels, ascfast_result **result, ascfast_error *error) {
	return BRIDGE(error, goFitGraph((void *)graph, k, (void *)options, labels, result, error));
}

ascfast_status ascfast_embed_graph(const ascfast_matrix *graph, int64_t dimensions, const ascfast_options *options,
                                   ascfast_result **result, ascfast_error *error) {
	return BRIDGE(error, goEmbedGraph((void *)graph, dimensions, (void *)options, result, error));
}

ascfast_status ascfast_result_shape(const ascfast_result *result, ascfast_shape *shape, ascfast_error *error) {
	return BRIDGE(error, goResultShape((void *)result, shape, error));
}

ascfast_status ascfast_result_report(const ascfast_result *result, char *buffer, size_t *size, ascfast_error *error) {
	return BRIDGE(error, goResultReport((void *)result, buffer, size, error));
}

ascfast_status ascfast_result_model(const ascfast_result *result, ascfast_model **model, ascfast_error *error) {
	return BRIDGE(error, goResultModel((void *)result, model, error));
}

ascfast_status ascfast_result_embedding(const ascfast_result *result, float *embedding, ascfast_error *error) {
	return BRIDGE(error, goResultEmbedding((void *)result, embedding, error));
}

ascfast_status ascfast_neighbors(const ascfast_matrix *rows, const ascfast_options *options, ascfast_graph **graph,
                                 ascfast_error *error) {
	return BRIDGE(error, goNeighbors((void *)rows, (void *)options, graph, error));
}

ascfast_status ascfast_neighbors_from_distances(const ascfast_matrix *distances, const ascfast_options *options,
                                                ascfast_graph **graph, ascfast_error *error) {
	return BRIDGE(error, goNeighborsFromDistances((void *)distances, (void *)options, graph, error));
}

ascfast_status ascfast_graph_entries(const ascfast_graph *graph, int64_t *entries, ascfast_error *error) {
	return BRIDGE(error, goGraphEntries((void *)graph, entries, error));
}

ascfast_status ascfast_graph_copy(const ascfast_graph *graph, int64_t *offsets, int32_t *indices, double *values,
                                  ascfast_error *error) {
	return BRIDGE(error, goGraphCopy((void *)graph, offsets, indices, values, error));
}

ascfast_status ascfast_model_shape(const ascfast_model *model, ascfast_shape *shape, ascfast_error *error) {
	return BRIDGE(error, goModelShape((void *)model, shape, error));
}

ascfast_status ascfast_model_kinds(const ascfast_model *model, char *buffer, size_t *size, ascfast_error *error) {
	return BRIDGE(error, goModelKinds((void *)model, buffer, size, error));
}

ascfast_status ascfast_model_names(const ascfast_model *model, char *buffer, size_t *size, ascfast_error *error) {
	return BRIDGE(error, goModelNames((void *)model, buffer, size, error));
}

ascfast_status ascfast_predict(const ascfast_model *model, const ascfast_matrix *rows, const ascfast_options *options,
                               int32_t *labels, ascfast_error *error) {
	return BRIDGE(error, goPredict((void *)model, (void *)rows, (void *)options, labels, error));
}

ascfast_status ascfast_predict_row(const ascfast_model *model, const double *row, int64_t columns, int32_t *label,
                                   ascfast_error *error) {
	return BRIDGE(error, goPredictRow((void *)model, (void *)row, columns, label, error));
}

ascfast_status ascfast_transform(const ascfast_model *model, const ascfast_matrix *rows,
                                 const ascfast_options *options, float *embedding, ascfast_error *error) {
	return BRIDGE(error, goTransform((void *)model, (void *)rows, (void *)options, embedding, error));
}

ascfast_status ascfast_result_levels(const ascfast_result *result, int32_t *buffer, size_t *size, ascfast_error *error) {
	return BRIDGE(error, goResultLevels((void *)result, buffer, size, error));
}

ascfast_status ascfast_model_fills(const ascfast_model *model, double *buffer, size_t *size, ascfast_error *error) {
	return BRIDGE(error, goModelFills((void *)model, buffer, size, error));
}

ascfast_status ascfast_model_levels(const ascfast_model *model, ascfast_level *buffer, size_t *size,
                                    ascfast_error *error) {
	return BRIDGE(error, goModelLevels((void *)model, buffer, size, error));
}

ascfast_status ascfast_predict_levels(const ascfast_model *model, const ascfast_matrix *rows,
                                      const ascfast_options *options, int32_t *labels, ascfast_error *error) {
	return BRIDGE(error, goPredictLevels((void *)model, (void *)rows, (void *)options, labels, error));
}

ascfast_status ascfast_confidence(const ascfast_model *model, const ascfast_matrix *rows,
                                  const ascfast_options *options, float *values, ascfast_error *error) {
	return BRIDGE(error, goConfidence((void *)model, (void *)rows, (void *)options, values, error));
}

ascfast_status ascfast_model_save(const ascfast_model *model, const char *path, ascfast_error *error) {
	return BRIDGE(error, goModelSave((void *)model, (void *)path, error));
}

ascfast_status ascfast_model_load(const char *path, ascfast_model **model, ascfast_error *error) {
	return BRIDGE(error, goModelLoad((void *)path, model, error));
}

ascfast_status ascfast_model_encode(const ascfast_model *model, void *buffer, size_t *size, ascfast_error *error) {
	return BRIDGE(error, goModelEncode((void *)model, buffer, size, error));
}

ascfast_status ascfast_model_decode(const void *buffer, size_t size, ascfast_model **model, ascfast_error *error) {
	return BRIDGE(error, goModelDecode((void *)buffer, size, model, error));
}

ascfast_status ascfast_info(char *buffer, size_t *size, ascfast_error *error) {
	return BRIDGE(error, goInfo(buffer, size, error));
}
