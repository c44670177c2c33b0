#!/bin/sh
# Installs OpenBLAS where that is allowed, and prints the best build tags that link here.
set -eu
cd "$(dirname "$0")/.."

# The cgo parts of net and os/user cannot be linked statically.
static='openblas static netgo osusergo'

links() {
	go run -tags "$1" scripts/probe.go >/dev/null 2>&1
}

if [ "${CGO_ENABLED:-}" = 0 ]; then
	exit 0
fi
if ! links openblas; then
	scripts/install.sh gcc libc6-dev gfortran libopenblas-dev liblapacke-dev >/dev/null 2>&1 </dev/null || true
	if ! links openblas; then
		echo 'OpenBLAS is missing and apt-get could not install it, so ascfast uses its Go backend.' >&2
		exit 0
	fi
fi
if links "$static"; then
	echo "$static"
else
	echo openblas
fi
