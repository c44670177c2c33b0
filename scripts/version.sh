#!/bin/sh
# Prints the release, which the root package states.
sed -n 's/^const Version = "\(.*\)"$/\1/p' "$(dirname "$0")"/../*.go
