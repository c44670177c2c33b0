#!/bin/sh
# Prints the folder of the Python tools, after making it if python/environment.yml has changed.
# PYTHON_ENV names an environment of your own instead, such as a venv.
set -eu
cd "$(dirname "$0")/.."

if [ -n "${PYTHON_ENV:-}" ]; then
	echo "$PYTHON_ENV"
	exit
fi
env=${XDG_CACHE_HOME:-$HOME/.cache}/ascfast/python
if ! cmp -s python/environment.yml "$env/environment.yml"; then
	if ! command -v micromamba >/dev/null; then
		echo 'The Python tools come from conda-forge. Install micromamba and put it on PATH, or set' >&2
		echo 'PYTHON_ENV to an environment that has the packages in python/environment.yml.' >&2
		exit 1
	fi
	echo "Installing the Python tools in $env." >&2
	micromamba create -y -q -p "$env" -f python/environment.yml >&2
	cp python/environment.yml "$env/"
fi
echo "$env"
