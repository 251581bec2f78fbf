#!/usr/bin/env bash
# Runs the main job with each dependency at the lowest version that pyproject.toml allows.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
uv=${UV:-$checkout/.venv/bin/uv}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$uv" venv --quiet --python "$(dirname "$uv")/python" venv
"$uv" pip install --quiet --python venv --resolution lowest-direct --requirements "$checkout/pyproject.toml"
"$uv" pip install --quiet --python venv --no-deps "$checkout"
"$uv" pip freeze --quiet --python venv
bash "$checkout/packaging/main-job.sh" "$scratch/venv/bin/starnav" "$checkout/maps"
