/* The command of the Python wheel. It runs the one in the package's library, without starting Python.
 * scripts/build-lib.sh defines VERSION and LIBRARY. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include "../startup.h"
#endif

/* A prefix may serve several Pythons, so the package must be of this version. */
#define IN_SITE "ascfast-" VERSION ".dist-info/../ascfast/" LIBRARY

/* Where installers put packages, from the folder of scripts: under a prefix, and for pip's --target. */
static const char *const places[] = {"../lib*/*/*-packages/" IN_SITE, "../" IN_SITE};

static char *own_path(void) {
#ifdef __APPLE__
	char path[PATH_MAX];
	uint32_t size = sizeof path;
	return _NSGetExecutablePath(path, &size) ? NULL : realpath(path, NULL);
#else
	return realpath("/proc/self/exe", NULL);
#endif
}

static const char *find_library(const char *folder) {
	/* The folder's name may hold the characters of a pattern. */
	char escaped[2 * PATH_MAX], pattern[3 * PATH_MAX], *end = escaped;
	for (const char *c = folder; *c; c++) {
		if (*c != '/') *end++ = '\\';
		*end++ = *c;
	}
	*end = 0;
	for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
		glob_t found;
		snprintf(pattern, sizeof pattern, "%s/%s", escaped, places[i]);
		if (glob(pattern, 0, NULL, &found) == 0) return found.gl_pathv[0];
	}
	return NULL;
}

int main(void) {
	char *self = own_path();
	const char *path = self ? find_library(dirname(self)) : NULL;
	if (!path) {
		fputs("ascfast: the Python package that holds this command is not beside it; "
		      "link to the command instead of copying it, or install the package again\n", stderr);
		return 1;
	}
	/* As in a Go program, a file past its size limit is then an error, and the outputs are discarded. */
	signal(SIGXFSZ, SIG_IGN);
	/* Go's runtime takes the arguments from the loader. */
	void *library = dlopen(path, RTLD_LAZY);
	void (*command)(void) = library ? (void (*)(void))dlsym(library, "ascfast_command") : NULL;
	if (command) command();
	fprintf(stderr, "ascfast: %s\n", dlerror());
	return 1;
}
