#!/bin/sh
# Builds archives of the command in dist/, with their checksums.
# $1 holds the build tags of this platform. Further arguments, such as linux/arm64, narrow the pure-Go targets.
set -eu
cd "$(dirname "$0")/.."
tags=$1
shift
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

version=$(scripts/version.sh)
stage=build/dist
rm -rf "$stage" dist/ascfast-*.tar.gz dist/ascfast-*.zip
mkdir -p "$stage" dist

# pack NAME TAGS [STATIC_LIBRARY...] builds for $GOOS and $GOARCH.
pack() {
	name=ascfast-$version-$1 build_tags=$2
	shift 2
	mkdir "$stage/$name"
	go build -trimpath -tags "$build_tags" -ldflags '-s -w' -o "$stage/$name/" ./cmd/ascfast
	cp LICENSE "$stage/$name/"
	scripts/licences.sh ./cmd/ascfast "$build_tags" "$@" >"$stage/$name/THIRD_PARTY_LICENSES"
	if [ "$(go env GOOS)" = windows ]; then
		command -v zip >/dev/null || scripts/install.sh zip
		(cd "$stage" && zip -qr "../../dist/$name.zip" "$name")
	else
		tar -C "$stage" -czf "dist/$name.tar.gz" "$name"
	fi
}

case " $tags " in
*" static "*)
	libraries='lapacke tmglib openblas gfortran c'
	[ "$(go env GOARCH)" != amd64 ] || libraries="$libraries quadmath"
	pack "$(go env GOOS)-$(go env GOARCH)-openblas" "$tags" $libraries
	;;
*) echo 'OpenBLAS cannot be linked statically here, so there are only pure-Go archives.' >&2 ;;
esac
for target; do
	(export CGO_ENABLED=0 GOOS="${target%/*}" GOARCH="${target#*/}" && pack "$GOOS-$GOARCH" '')
done

rm -r "$stage"
cd dist
if command -v sha256sum >/dev/null; then sha256sum ascfast-*; else shasum -a 256 ascfast-*; fi >SHA256SUMS
cat SHA256SUMS
