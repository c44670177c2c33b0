#!/bin/sh
# Runs gofmt, go vet and staticcheck over every module, and over the files that
# other build tags and architectures select. $1 holds the tags that link here.
set -eu
cd "$(dirname "$0")/.."

unformatted=$(find . -name '*.go' -not -path './build/*' -not -path './dist/*' -exec gofmt -l {} +)
if [ -n "$unformatted" ]; then
	printf 'Run gofmt -w on:\n%s\n' "$unformatted" >&2
	exit 1
fi

tools=$PWD/build/tools
GOBIN=$tools go install honnef.co/go/tools/cmd/staticcheck@v0.8.2

check() {
	go vet "$@" ./...
	"$tools/staticcheck" "$@" ./...
}

check -tags "${1:-}"
check -tags noasm
for platform in linux/arm64 darwin/arm64 windows/amd64; do
	(export GOOS="${platform%/*}" GOARCH="${platform#*/}" CGO_ENABLED=0 && check)
done
find . -mindepth 2 -name go.mod -not -path './build/*' -not -path './dist/*' | while read -r module; do
	(cd "$(dirname "$module")" && check)
done
