#!/bin/sh
# Prints the licences of everything that the package $1 links under the build tags $2.
# Further arguments are the paths of the static C libraries in it.
set -eu
cd "$(dirname "$0")/.."
package=$1 tags=$2
shift 2

notice() {
	printf '\n======== %s ========\n\n' "$1"
	shift
	cat "$@"
}

# Prints the licence files in a module's folder, and in those of the packages that are used.
module() {
	files=$(printf '%s\n' "$packages" | awk -F'\t' -v m="$1" '$1 == m {print $2; print $3}' | sort -u | while read -r folder; do
		find "$folder" -maxdepth 2 -type f \( -path "$folder/THIRD_PARTY_LICENSES/*" -o \
			! -path "$folder/*/*" \( -iname 'licen[sc]e*' -o -iname 'copying*' -o -iname 'notice*' -o -name PATENTS \) ! -name '*.go' \)
	done | sort)
	if [ -z "$files" ]; then
		echo "The module $1 has no licence file." >&2
		exit 1
	fi
	printf '%s\n' "$files" | while read -r file; do notice "$1: ${file##*/}" "$file"; done
}

# Prints the licence files of the conda package that installed the file $1, if one did.
conda_licences() {
	prefix=${1%/*}
	while [ -n "$prefix" ] && [ ! -d "$prefix/conda-meta" ]; do prefix=${prefix%/*}; done
	grep -ls "\"${1#"$prefix"/}\"" "$prefix"/conda-meta/*.json | while read -r record; do
		unpacked=$(sed -n 's/^ *"extracted_package_dir": "\(.*\)",$/\1/p' "$record")
		find "$unpacked/info/licenses" "$unpacked/share/licenses" -type f 2>/dev/null | sort
	done
}

# Debian keeps each package's terms in one place, and the texts that they cite in another.
library() {
	archive=$(readlink -f "$1")
	owner=$(dpkg -S "$archive" 2>/dev/null | cut -d: -f1)
	if [ -f "/usr/share/doc/$owner/copyright" ]; then
		notice "${1##*/} ($owner)" "/usr/share/doc/$owner/copyright"
		cited="$cited $(grep -o '/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' "/usr/share/doc/$owner/copyright" || true)"
	elif files=$(conda_licences "$archive") && [ -n "$files" ]; then
		printf '%s\n' "$files" | while read -r file; do notice "${1##*/}: ${file##*/licenses/}" "$file"; done
	else
		echo "The licence of $archive was not found; add it before passing this build on." >&2
	fi
}

echo 'ascfast is built with the following software.'
go_licence=$(go env GOROOT)/LICENSE
[ -f "$go_licence" ] || go_licence=$(go env GOROOT)/../LICENSE
[ -f "$go_licence" ] || go_licence=$(find /usr/share/doc -path '*/golang-*/copyright' | head -n 1)
notice "Go $(go env GOVERSION)" "$go_licence"

packages=$(go list -deps -tags "$tags" -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}	{{.Dir}}	{{$.Dir}}{{end}}{{end}}' "$package")
for name in $(printf '%s\n' "$packages" | cut -f1 | sort -u); do module "$name"; done

if go list -deps -tags "$tags" "$package" | grep -q '/ascfast/speech$'; then notice 'The weights for speech' speech/NOTICE; fi
if go list -deps -tags "$tags" "$package" | grep -q '/internal/show/page$'; then notice 'D3, in the page of --plot' internal/show/page/d3.LICENSE; fi

cited=
for path; do library "$path"; done
for file in $(printf '%s\n' $cited | xargs -r readlink -e | sort -u); do notice "${file##*/}" "$file"; done
