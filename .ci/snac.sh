#!/bin/bash
# Unpack Debian's snac2, from backports, for the smoke test against a real server.
# Usage: .ci/snac.sh [FOLDER]    (default .venv/bin). Needs no root and leaves apt's own settings alone.
set -euo pipefail

folder=$(realpath -m "${1:-.venv/bin}")
[ -x "$folder/snac" ] && exit 0

. /etc/os-release
# The mirror is whichever one this machine already takes its release from.
# shellcheck disable=SC2016  # apt expands these fields, not the shell
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' \
    "Release: $VERSION_CODENAME" 'Component: main' | sed -n 1p)
if [ "$ID" != debian ] || [ -z "$mirror" ]; then
    echo "No Debian mirror in this machine's apt sources. Put snac on the PATH another way." >&2
    exit 1
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
mkdir -p "$work/lists/partial" "$work/cache" "$work/none"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $VERSION_CODENAME-backports main" \
    > "$work/sources.list"
apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/none"
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache")

"${apt[@]}" update
(cd "$work" && "${apt[@]}" download snac2 && dpkg-deb --extract snac2_*.deb unpacked)
install -D "$work/unpacked/usr/bin/snac" "$folder/snac"
