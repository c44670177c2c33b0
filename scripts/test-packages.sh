#!/bin/sh
# Installs ascfast in each way that docs/install.md gives, outside the checkout,
# and has each installation cluster a file with no flags. $1 is a venv with auditwheel.
# The installs from git take the last commit.
set -eu
tools=$1
project=$(cd "$(dirname "$0")/.." && pwd)
name=ascfast-$("$project/scripts/version.sh")
module=$(cd "$project" && go list -m)
work=$(mktemp -d)
trap 'chmod -R u+w "$work" && rm -rf "$work"' EXIT
cd "$work"
unset ASCFAST_LIBRARY PYTHONPATH OPENBLAS_CORETYPE

fail() {
	echo "$1" >&2
	exit 1
}

# Two rings, whose rows alternate.
awk 'BEGIN { print "x,y"; for (i = 0; i < 4000; i++) { r = 1 + i % 2 * 2 + 0.4 * rand(); print r * cos(i) "," r * sin(i) } }' >rings.csv

# check TITLE COMMAND... wants the command to print the rings' labels under a header.
check() {
	title=$1
	shift
	"$@" >labels.csv 2>messages || fail "$title: $(cat messages)"
	awk -F, 'NR == 2 { inner = $1 } NR == 3 { outer = $1 } NR > 1 && $1 != (NR % 2 ? outer : inner) { wrong++ }
		END { exit wrong || inner == outer || NR != 4001 }' labels.csv || fail "$title: wrong labels"
	echo "$title: ok ($(($(date +%s) - started)) s so far)"
}

# check_shipped COMMAND wants the release's OpenBLAS, with AVX2 kernels on a Raptor Lake processor.
check_shipped() {
	[ -n "$release_cc" ] || return 0
	command -v qemu-x86_64 >/dev/null || "$project/scripts/install.sh" qemu-user
	release=$(sed -n 's/.*openblas=\([0-9.]*\).*/\1/p' "$project/python/environment-release.yml")
	qemu-x86_64 -cpu Haswell,model=183 "$1" info 2>/dev/null >info
	grep -q "OpenBLAS $release .* Haswell" info || fail "$1 has no OpenBLAS $release for this processor: $(cat info)"
}

# check_process COMMAND wants its exit codes, and no output left by a run that is stopped.
check_process() {
	status=0 && "$1" cluster rings.csv --no-such-flag 2>messages || status=$?
	[ $status = 2 ] || fail "$1 exits with $status on a bad flag"
	"$tools/bin/python" - "$1" <<'END'
import glob, signal, subprocess, sys
for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
    run = subprocess.Popen([sys.argv[1], "cluster", "-", "-o", "stopped.csv"], stdin=subprocess.PIPE, stderr=subprocess.PIPE,
                           preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    run.stdin.write(b"1.5,2.5\n" * 2**18)  # more than a pipe holds, so the command is now reading
    run.send_signal(number)
    got = run.wait(30), run.stderr.read(), glob.glob("*stopped*", include_hidden=True)
    assert got == (128 + number, b"ascfast: stopped; no file was written\n", []), (number, got)
END
}

pip_install() { "$work/venv/bin/pip" install -q "$@"; }

# check_python TITLE REQUIREMENT installs that, and tries the package and its command.
check_python() {
	venv/bin/pip uninstall -qq -y ascfast
	pip_install "$2" pandas
	check "$1" venv/bin/python -c '
import ascfast, pandas
assert "/venv/" in ascfast.__file__, ascfast.__file__
print("cluster", *ascfast.SpectralClustering("auto").fit_predict(pandas.read_csv("rings.csv")), sep="\n")'
	check "$1, its command" venv/bin/ascfast cluster rings.csv
}

# check_refusal WORDS SETTING wants the build of a source install to end on a line with the words.
check_refusal() {
	! env "$2" "$work/venv/bin/pip" install --no-deps --force-reinstall "$source" >messages 2>&1 || fail "It installed with $2."
	grep -B 1 'end of output' messages | grep -q "$1" || fail "With $2: $(cat messages)"
	echo "a source install where $1: refused"
}

started=$(date +%s)
release_cc=$("$project/scripts/release-cc.sh")
wheel=$(echo "$project/dist/$name"-*.whl) source=$project/dist/$name.tar.gz

(cd "$project/dist" && if command -v sha256sum >/dev/null; then sha256sum -c SHA256SUMS; else shasum -a 256 -c SHA256SUMS; fi) >/dev/null
for archive in "$project/dist/$name-$(go env GOOS)-$(go env GOARCH)"*.tar.gz; do
	folder=$(basename "$archive" .tar.gz)
	tar -xzf "$archive"
	grep -q gonum "$folder/THIRD_PARTY_LICENSES"
	check "$folder" "$folder/ascfast" cluster rings.csv
	check_process "$folder/ascfast"
	case $folder in *-openblas)
		check_shipped "$folder/ascfast"
		grep -q 'The OpenBLAS Project' "$folder/THIRD_PARTY_LICENSES"
		;;
	esac
done

"$tools/bin/python" -m venv venv
check_python 'the wheel' "$wheel"
check_process venv/bin/ascfast
check_shipped venv/bin/ascfast
pip_install --no-deps --target 'other [place]' "$wheel"
ln -s 'other [place]/bin/ascfast' linked
check 'the wheel in a --target, through a link' ./linked cluster rings.csv

metadata=$(echo venv/lib/python*/site-packages/"$name".dist-info)
for file in LICENSE THIRD_PARTY_LICENSES; do
	grep -qx "License-File: $file" "$metadata/METADATA" && [ -s "$metadata/licenses/$file" ] || fail "The wheel does not declare $file."
done
cmp "$project/LICENSE" "$metadata/licenses/LICENSE"
[ "$(wc -c <venv/bin/ascfast)" -lt 100000 ] || fail 'The command of the wheel is more than a launcher.'
if [ -n "$release_cc" ]; then
	for words in 'The OpenBLAS Project' 'GCC RUNTIME LIBRARY EXCEPTION'; do
		grep -q "$words" "$metadata/licenses/THIRD_PARTY_LICENSES" || fail "The wheel's licences lack $words."
	done
	readelf -d venv/bin/ascfast "$metadata/../ascfast/libascfast.so" >dynamic
	! grep -E 'RPATH|RUNPATH' dynamic || fail 'The wheel searches a folder of the machine that built it.'
	tag=manylinux_2_17_x86_64
	"$tools/bin/auditwheel" show "$wheel" | tr '\n' ' ' >audit
	grep -q -- "-$tag.whl *is *consistent .* tag: *\"$tag\"" audit || fail "The wheel is not $tag: $(cat audit)"
	echo "auditwheel: $tag"
fi

mkdir without-go
for program in dirname mkdir; do ln -s "$(command -v $program)" without-go/; done
check_refusal 'Go is not on PATH' "PATH=$work/without-go"
check_refusal 'there is no C compiler' CC=no-such-compiler

git init -q --bare --initial-branch main ascfast.git
git -C ascfast.git fetch -q --update-shallow "$project" HEAD:refs/heads/main
check_python 'the Python package from git' "git+file://$work/ascfast.git#subdirectory=python"

# Go fetches the module's own address, which git is told to find here. A module cache of
# our own keeps this copy out of the user's, and takes the dependencies from theirs.
GOPROXY="file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)"
export GOPROXY GOMODCACHE="$work/modules" GOPRIVATE="$module" GOBIN="$work/bin" GOFLAGS=-trimpath
export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$work/ascfast.git.insteadOf" GIT_CONFIG_VALUE_0="https://$module"
go install "$module/cmd/ascfast@main"
check 'the Go command from git' bin/ascfast cluster rings.csv

mkdir user
cp "$project/scripts/testdata/user.go" user/
(cd user && go mod init user && go get "$module@main" && go mod tidy && go build)
check 'the Go library from git' user/user rings.csv
