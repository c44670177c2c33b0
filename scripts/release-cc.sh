#!/bin/sh
# Prints the C compiler for packages to pass on, after installing it beside its OpenBLAS.
# It prints nothing on a platform that has none.
set -eu
[ "$(uname -sm)" = 'Linux x86_64' ] || exit 0
tools=$(PYTHON_ENV= "$(dirname "$0")/python-env.sh" release)
# Its other specs would have each binary search this folder for libraries.
echo "$tools/bin/x86_64-conda-linux-gnu-gcc -specs=builtin.specs"
