/* Clusters two rings, saves the model, and labels a new point with it.
 *
 *   cc rings.c $(pkg-config --cflags --libs ascfast) -lm -o rings && ./rings rings.model */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <ascfast.h>

enum { ROWS = 100000 };

static float points[ROWS][2];
static int32_t labels[ROWS];
static ascfast_error error;

static void check(ascfast_status status) {
	if (status != ASCFAST_OK) {
		fprintf(stderr, "%s\n", error.message);
		exit(1);
	}
}

int main(int argc, char **argv) {
	const char *path = argc > 1 ? argv[1] : "rings.model";
	for (int i = 0; i < ROWS; i++) {
		double radius = (i % 2 ? 3 : 1) + 0.4 * rand() / RAND_MAX;
		points[i][0] = radius * cos(i);
		points[i][1] = radius * sin(i);
	}

	ascfast_matrix rows = {.type = ASCFAST_FLOAT32, .rows = ROWS, .columns = 2, .values = points};
	ascfast_result *result;
	ascfast_model *model;
	check(ascfast_fit(&rows, 2, NULL, labels, &result, &error));
	check(ascfast_result_model(result, &model, &error));
	check(ascfast_model_save(model, path, &error));
	ascfast_result_free(result);
	ascfast_model_free(model);

	int32_t label;
	check(ascfast_model_load(path, &model, &error));
	check(ascfast_predict_row(model, (double[]){0, 3.2}, 2, &label, &error));
	ascfast_model_free(model);

	int wrong = 0;
	for (int i = 0; i < ROWS; i++) wrong += (labels[i] == label) != i % 2;
	printf("(0, 3.2) joins cluster %d; %d of %d points are with the wrong ring\n", label, wrong, ROWS);
	return wrong > 0;
}
