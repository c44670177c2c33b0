#!/bin/sh
# Runs gofmt, go vet and staticcheck over every module, and over the files that
# other build tags and platforms select. $1 holds the tags that link here.
set -eu
cd "$(dirname "$0")/.."

tools=$PWD/build/tools
GOBIN=$tools go install honnef.co/go/tools/cmd/staticcheck@v0.8.2

sources() { find . \( -path ./build -o -path ./dist \) -prune -o "$@" -print; }

check() {
	echo "Checking $PWD ${GOOS:+for $GOOS/${GOARCH:-}}$*"
	go vet "$@" ./... && "$tools/staticcheck" "$@" ./...
}

status=0
unformatted=$(sources -name '*.go' | xargs gofmt -l)
if [ -n "$unformatted" ]; then
	printf 'Run gofmt -w on:\n%s\n' "$unformatted" >&2
	status=1
fi
check -tags "${1:-}" || status=1
check -tags noasm || status=1
(export GOOS=linux GOARCH=arm64 CGO_ENABLED=0 && check) || status=1
# Windows stands for every system but Linux.
GOOS=windows GOARCH=amd64 CGO_ENABLED=0 go vet ./... || status=1
for module in $(sources -name go.mod ! -path ./go.mod); do
	(cd "$(dirname "$module")" && check) || status=1
done
exit $status
