#!/bin/sh
# Installs Debian or Ubuntu packages. It fails where that would need a password.
set -eu

as_root=
[ "$(id -u)" -eq 0 ] || as_root='sudo -n'
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@"
