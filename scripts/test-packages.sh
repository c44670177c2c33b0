#!/bin/sh
# Installs ascfast in each way that docs/install.md gives, outside the checkout,
# and has each installation cluster a file. $1 is a Python with the tools.
# The installs from git take the last commit.
set -eu
python=$1
project=$(cd "$(dirname "$0")/.." && pwd)
name=ascfast-$("$project/scripts/version.sh")
module=$(cd "$project" && go list -m)
work=$(mktemp -d)
trap 'chmod -R u+w "$work" && rm -rf "$work"' EXIT
cd "$work"
unset ASCFAST_LIBRARY PYTHONPATH

# Two rings, whose rows alternate.
awk 'BEGIN { print "x,y"; for (i = 0; i < 4000; i++) { r = 1 + i % 2 * 2 + 0.4 * rand(); print r * cos(i) "," r * sin(i) } }' >rings.csv

# check TITLE COMMAND... wants the command to print the rings' labels under a header.
check() {
	title=$1
	shift
	"$@" >labels.csv
	awk 'NR == 2 { inner = $1 } NR > 1 && ($1 == inner) != (NR % 2 == 0) { wrong++ } END { exit wrong || NR != 4001 }' labels.csv ||
		{ echo "$title: wrong labels" >&2 && exit 1; }
	echo "$title: ok"
}

check_python() {
	title=$1
	rm -rf venv
	"$python" -m venv --system-site-packages --without-pip venv
	venv/bin/python -m pip install -q --no-index --no-cache-dir --no-build-isolation --root-user-action ignore "$2"
	check "$title" venv/bin/python -c '
import ascfast, pandas
assert "/venv/" in ascfast.__file__, ascfast.__file__
print("cluster", *ascfast.SpectralClustering(2).fit_predict(pandas.read_csv("rings.csv")), sep="\n")'
}

(cd "$project/dist" && if command -v sha256sum >/dev/null; then sha256sum -c SHA256SUMS; else shasum -a 256 -c SHA256SUMS; fi) >/dev/null
for archive in "$project/dist/$name-$(go env GOOS)-$(go env GOARCH)"*.tar.gz; do
	folder=$(basename "$archive" .tar.gz)
	tar -xzf "$archive"
	grep -q gonum "$folder/THIRD_PARTY_LICENSES"
	check "$folder" "$folder/ascfast" cluster rings.csv -k 2 --quiet
done

check_python 'the wheel' "$project/dist/$name"-*.whl

git init -q --bare --initial-branch main ascfast.git
git -C ascfast.git fetch -q --update-shallow "$project" HEAD:refs/heads/main
check_python 'the Python package from git' "git+file://$work/ascfast.git#subdirectory=python"

# Go fetches the module's own address, which git is told to find here. A module cache of
# our own keeps this copy out of the user's, and takes the dependencies from theirs.
GOPROXY="file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)"
export GOPROXY GOMODCACHE="$work/modules" GOPRIVATE="$module" GOBIN="$work/bin" GOFLAGS=-trimpath
export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$work/ascfast.git.insteadOf" GIT_CONFIG_VALUE_0="https://$module"
go install "$module/cmd/ascfast@main"
check 'the Go command from git' bin/ascfast cluster rings.csv -k 2 --quiet

mkdir user
cp "$project/scripts/testdata/user.go" user/
(cd user && go mod init user && go get "$module@main" && go mod tidy && go build)
check 'the Go library from git' user/user rings.csv
