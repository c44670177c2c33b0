#!/bin/sh
# Prints the folder of the Python tools, after making it if python/environment.yml has changed.
# With an argument such as "spark", it does the same for python/environment-spark.yml.
# PYTHON_ENV names an environment of your own instead, such as a venv.
set -eu
cd "$(dirname "$0")/.."

if [ -n "${PYTHON_ENV:-}" ]; then
	echo "$PYTHON_ENV"
	exit
fi
list=python/environment${1:+-$1}.yml
env=${XDG_CACHE_HOME:-$HOME/.cache}/ascfast/${1:-python}
if ! cmp -s "$list" "$env/environment.yml"; then
	if ! command -v micromamba >/dev/null; then
		echo "The tools in $list come from conda-forge. Install micromamba and put it on PATH." >&2
		[ "${1:-}" = release ] || echo 'Or set PYTHON_ENV to an environment that has them.' >&2
		exit 1
	fi
	echo "Installing the tools of $list in $env." >&2
	micromamba create -y -q -p "$env" -f "$list" >&2
	cp "$list" "$env/environment.yml"
fi
echo "$env"
