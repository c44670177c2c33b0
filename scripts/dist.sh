#!/bin/sh
# Builds archives of the command in dist/, with their checksums.
# Arguments, such as linux/arm64, narrow the pure-Go targets.
set -eu
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

version=$(scripts/version.sh)
stage=build/dist
archives=$PWD/$stage/archives
rm -rf "$stage" dist/ascfast-*-*.tar.gz dist/ascfast-*.zip
mkdir -p "$stage" dist

# pack NAME TAGS [ARCHIVE...] builds for $GOOS and $GOARCH.
pack() {
	name=ascfast-$version-$1 build_tags=$2
	shift 2
	mkdir "$stage/$name"
	go build -trimpath -tags "$build_tags" -ldflags "-s -w -extldflags '\"-L$archives\"'" -o "$stage/$name/" ./cmd/ascfast
	cp LICENSE "$stage/$name/"
	scripts/licences.sh ./cmd/ascfast "$build_tags" "$@" >"$stage/$name/THIRD_PARTY_LICENSES"
	if [ "$(go env GOOS)" = windows ]; then
		command -v zip >/dev/null || scripts/install.sh zip
		(cd "$stage" && zip -qr "../../dist/$name.zip" "$name")
	else
		tar -C "$stage" -czf "dist/$name.tar.gz" "$name"
	fi
}

release_cc=$(scripts/release-cc.sh)
if [ -n "$release_cc" ]; then
	blas=$(CC=$release_cc scripts/archives.sh "$archives")
	# The C library is the system's: linked statically, an old one needs calls that kernels have dropped.
	cc=$(go env CC)
	(export CGO_ENABLED=1 && pack linux-amd64-openblas "${blas:?} static netgo osusergo" "$archives"/*.a \
		"$($cc -print-file-name=libc.a)" "$($cc -print-file-name=libquadmath.a)")
else
	echo 'The archive with OpenBLAS is built on Linux for x86-64, so here there are only pure-Go archives.' >&2
fi
for target; do
	(export CGO_ENABLED=0 GOOS="${target%/*}" GOARCH="${target#*/}" && pack "$GOOS-$GOARCH" '')
done

rm -r "$stage"
cd dist
if command -v sha256sum >/dev/null; then sha256sum ascfast-*; else shasum -a 256 ascfast-*; fi >SHA256SUMS
cat SHA256SUMS
