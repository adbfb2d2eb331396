# shellcheck shell=bash
# Starts a stage: in the checkout's root, with a scratch folder $work that goes when it ends.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# pip_environment NAME makes $work/NAME and puts it on the PATH, with uv to fill it.
pip_environment() {
    python3 -m venv "$work/$1"
    "$work/$1/bin/pip" install --quiet uv
    export VIRTUAL_ENV="$work/$1" PATH="$work/$1/bin:$PATH"
}

# conda_environment NAME ARGUMENT... makes $work/NAME.
conda_environment() {
    if ! command -v micromamba >/dev/null; then
        echo "This stage needs micromamba on the PATH." >&2
        exit 1
    fi
    micromamba create --yes --quiet --prefix "$work/$1" --override-channels "${@:2}" -c conda-forge
}
