#!/bin/sh
# Fills the folder $1 with links to the static OpenBLAS that the C compiler finds, and to what
# that needs. Prints the build tags for it, or nothing if there is none that links.
#
# The linker takes an archive where the first folder that it searches has nothing else.
set -eu
folder=$1
cc=$(go env CC)
mkdir -p "$folder"

links() {
	rm -f "$folder"/*.a
	for name; do
		path=$($cc -print-file-name="lib$name.a")
		[ -f "$path" ] && ln -s "$path" "$folder/" || return 1
	done
	$cc -shared -pthread -Wl,--no-undefined,--gc-sections,--exclude-libs,ALL,--require-defined,LAPACKE_dsyevr_work \
		-Wl,--start-group "$folder"/*.a -Wl,--end-group -lm -o /dev/null 2>/dev/null
}

if links lapacke tmglib openblas gfortran; then
	echo openblas
elif links openblas gfortran; then
	echo openblas conda
fi
