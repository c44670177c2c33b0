/* The functions of ascfast_explore.h describe, place and draw the rows of a fit. */
#include <ascfast_explore.h>

#include "support.h"

enum { ROWS = 900, COLUMNS = 5, K = 3 };

static void name_row(void *prefix, int64_t row, char *buffer, size_t size) {
	snprintf(buffer, size, "%s%d", (const char *)prefix, (int)row);
}

static bool file_has(const char *path, const char *text) {
	static char content[1 << 20];
	FILE *file = fopen(path, "r");
	REQUIRE(file);
	content[fread(content, 1, sizeof content - 1, file)] = 0;
	fclose(file);
	return strstr(content, text);
}

static int nearest_on_map(const float *places, int i) {
	int nearest = -1;
	float least = INFINITY;
	for (int j = 0; j < ROWS; j++) {
		float distance = hypotf(places[2 * i] - places[2 * j], places[2 * i + 1] - places[2 * j + 1]);
		if (j != i && distance < least) nearest = j, least = distance;
	}
	return nearest;
}

int main(void) {
	ascfast_matrix rows = blobs(ROWS, COLUMNS, K);
	static int32_t labels[ROWS];
	static float places[2 * ROWS];
	static char text[1 << 14];
	size_t size = sizeof text;

	ascfast_model *model = fit_model(&rows, K, labels);
	FAILS(ascfast_map(model, &rows, NULL, places, &error), ASCFAST_BAD_CALL, "map=true");
	ascfast_model_free(model);
	OK(ascfast_describe(&rows, labels, NULL, text, &size, &error));
	REQUIRE(strstr(text, "\"size\":300") && strstr(text, "\"description\":\"high column"));

	ascfast_options *options;
	ascfast_result *result;
	OK(ascfast_options_new(&options, &error));
	OK(ascfast_options_set(options, "map", "true", &error));
	OK(ascfast_fit(&rows, K, options, labels, &result, &error));
	OK(ascfast_result_model(result, &model, &error));
	OK(ascfast_map(model, &rows, NULL, places, &error));
	for (int i = 0; i < ROWS; i++) REQUIRE(nearest_on_map(places, i) % K == i % K);
	FAILS(ascfast_result_map(result, places, &error), ASCFAST_BAD_CALL, "ascfast_map");

	OK(ascfast_plot(result, &rows, labels, NULL, name_row, "item-", "explore.html", &error));
	REQUIRE(file_has("explore.html", "\"item-899\""));
	FAILS(ascfast_plot(result, &rows, labels, NULL, NULL, NULL, "explore.jpg", &error), ASCFAST_BAD_CALL, ".html");
	FAILS(ascfast_plot(result, NULL, labels, NULL, NULL, NULL, "explore.png", &error), ASCFAST_BAD_CALL, "NULL");

	remove("explore.html");
	ascfast_model_free(model);
	ascfast_result_free(result);
	ascfast_options_free(options);
	free((void *)rows.values);
}
