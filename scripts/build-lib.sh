#!/bin/sh
# Builds the C library into the prefix $1: include/, lib/, lib/pkgconfig/ and the licences.
# With the second argument "command", the library holds the command too, and bin/ its launcher.
#
# OpenBLAS is linked in from static archives and hidden, so that the host's own
# BLAS keeps its threads. Without the archives, the library has the Go backend.
set -eu
mkdir -p "$1/include" "$1/lib/pkgconfig" "$1/share/doc/ascfast"
prefix=$(cd "$1" && pwd)
command=${2:-}
cd "$(dirname "$0")/.."
source=cmd/libascfast

refuse() {
	echo "ascfast cannot be built from source: $1" >&2
	exit 1
}
command -v go >/dev/null || refuse 'Go is not on PATH. Install Go 1.26 or later, or install a wheel.'
cc=$(go env CC)
$cc --version >/dev/null 2>&1 || refuse "there is no C compiler ($cc). Install gcc or clang, or install a wheel."
case $($cc -dumpmachine) in
*musl*) refuse 'a library in Go does not load under musl. Use a system with glibc; the command alone runs anywhere.' ;;
esac
export CGO_ENABLED=1
version=$(scripts/version.sh)

archives=$prefix/.archives
trap 'rm -rf "$archives"' EXIT
blas=
case $(go env GOOS) in
darwin)
	library=libascfast.dylib
	link="-Wl,-install_name,@rpath/$library"
	;;
*)
	library=libascfast.so
	link="-Wl,-soname,$library \"-Wl,--version-script=$PWD/$source/exports.map\" -Wl,--gc-sections -Wl,--no-undefined"
	blas=$(scripts/archives.sh "$archives")
	;;
esac
set --
if [ -n "$blas" ]; then
	set -- "$archives"/*.a
	[ ! -f "$archives/libtmglib.a" ] || link="$link -ltmglib"
	link="$link \"-L$archives\" -lopenblas -lgfortran -lm -static-libgcc"
else
	echo 'No static OpenBLAS was found, so libascfast uses its Go backend.' >&2
fi
tags="${blas:+$blas ownblas} $command"

go build -buildmode=c-shared -buildvcs=false -trimpath -tags "$tags" -ldflags "-s -w -extldflags '$link'" -o "$prefix/lib/$library" "./$source"
rm -f "$prefix/lib/libascfast.h" # cgo's header of the private half
if [ -n "$command" ]; then
	mkdir -p "$prefix/bin"
	$cc -O2 -s -rdynamic -DVERSION="\"$version\"" -DLIBRARY="\"$library\"" cmd/ascfast/launcher/launcher.c -ldl -o "$prefix/bin/ascfast"
fi
cp "$source"/ascfast*.h "$prefix/include/"
sed "s/@VERSION@/$version/" "$source/ascfast.pc.in" >"$prefix/lib/pkgconfig/ascfast.pc"
cp LICENSE "$prefix/share/doc/ascfast/"
scripts/licences.sh "./$source" "$tags" "$@" >"$prefix/share/doc/ascfast/THIRD_PARTY_LICENSES"
