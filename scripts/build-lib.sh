#!/bin/sh
# Builds the C library into the prefix $1: include/, lib/, lib/pkgconfig/ and the licences.
#
# OpenBLAS is linked in from static archives and hidden, so that the host's own
# BLAS keeps its threads. Without the archives, the library has the Go backend.
set -eu
mkdir -p "$1/include" "$1/lib/pkgconfig" "$1/share/doc/ascfast"
prefix=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."
source=cmd/libascfast
blas='lapacke tmglib openblas gfortran'

if ! command -v go >/dev/null || [ "$(go env CGO_ENABLED)" != 1 ]; then
	echo 'Building libascfast needs Go and a C compiler, with cgo enabled.' >&2
	exit 1
fi

# The linker takes an archive where the first folder it searches has nothing else.
archives=$prefix/.archives
trap 'rm -rf "$archives"' EXIT
find_archives() {
	mkdir -p "$archives"
	for name in $blas; do
		path=$($(go env CC) -print-file-name="lib$name.a")
		[ -f "$path" ] || return 1
		ln -sf "$path" "$archives/"
	done
}

tags=
case $(go env GOOS) in
darwin)
	library=libascfast.dylib
	link="-Wl,-install_name,@rpath/$library"
	;;
*)
	library=libascfast.so
	link="-Wl,-soname,$library \"-Wl,--version-script=$PWD/$source/exports.map\" -Wl,--gc-sections -Wl,--no-undefined"
	if find_archives; then
		tags='openblas ownblas'
		link="$link \"-L$archives\" -ltmglib -lopenblas -lgfortran -lm -static-libgcc"
	else
		echo 'No static OpenBLAS was found, so libascfast uses its Go backend.' >&2
	fi
	;;
esac

go build -buildmode=c-shared -trimpath -tags "$tags" -ldflags "-s -w -extldflags '$link'" -o "$prefix/lib/$library" "./$source"
rm -f "$prefix/lib/libascfast.h" # cgo's header of the private half
cp "$source"/ascfast*.h "$prefix/include/"
sed "s/@VERSION@/$(scripts/version.sh)/" "$source/ascfast.pc.in" >"$prefix/lib/pkgconfig/ascfast.pc"
cp LICENSE "$prefix/share/doc/ascfast/"
scripts/licences.sh "./$source" "$tags" ${tags:+$blas} >"$prefix/share/doc/ascfast/THIRD_PARTY_LICENSES"
