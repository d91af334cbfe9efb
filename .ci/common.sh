# shellcheck shell=bash
# What the scripts in this folder share. They work on copies of the tracked files, in fresh virtual environments.
set -euo pipefail

project=$(cd "$(dirname "$0")/.." && pwd)
if [ -d "$project/../shared" ]; then
    export GRIDGRAPH_SHARED=${GRIDGRAPH_SHARED:-$project/../shared}
fi
unset PYTHONPATH PYTHONDONTWRITEBYTECODE  # Without bytecode, every command that a test starts is compiled anew.
export PIP_DISABLE_PIP_VERSION_CHECK=1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Each argument is PROGRAM:PACKAGE. The package is installed if the program is missing.
apt_install() {
    local tool missing=()
    for tool in "$@"; do
        command -v "${tool%%:*}" >/dev/null || missing+=("${tool#*:}")
    done
    if [ ${#missing[@]} -gt 0 ]; then
        apt-get update -qq
        apt-get install -y -qq "${missing[@]}"
    fi
}

enter_copy() {
    mkdir "$scratch/$1"
    git -C "$project" ls-files -z | tar -C "$project" --null -T - -cf - | tar -C "$scratch/$1" -xf -
    cd "$scratch/$1"
}
