#!/usr/bin/env bash
# check-windows.sh [PYTEST ARGUMENT...]: runs the main job and the tests on Windows Python, under Wine.
# With arguments it runs only those tests. What it sets up is kept in ~/.cache/starnav/windows.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
uv=${UV:-$checkout/.venv/bin/uv}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/starnav/windows
python_version=3.12
site=$cache/python/Lib/site-packages

export WINEPREFIX=$cache/wine WINEDEBUG=-all
# NumPy needs the real C runtime, which comes with Python. Nothing needs Mono, Gecko or menu entries.
export WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe=d"
export WINEPATH="Z:$cache/python/Library/bin" PYTHONPATH=Z:$checkout PYTHONPYCACHEPREFIX=Z:$cache/bytecode
# Wine hides the host's QT_ variables, and passes on those that start with WINEQT_ in their place.
export LC_ALL=C.UTF-8 WINEQT_QPA_PLATFORM=offscreen
unset DISPLAY WAYLAND_DISPLAY

find_wine() {
    if ! command -v wine >/dev/null && command -v apt-get >/dev/null && [ "$(id -u)" = 0 ]; then
        apt-get update -qq
        apt-get install -y -qq --no-install-recommends wine wine64
    fi
    command -v wine >/dev/null || { echo "This needs Wine: sudo apt-get install wine wine64" >&2; exit 1; }
    [ -e "$WINEPREFIX/system.reg" ] || wine wineboot --init >/dev/null 2>&1
}

install_python() {
    command -v micromamba >/dev/null || { echo "This needs micromamba, to fetch Windows Python." >&2; exit 1; }
    rm -rf "$cache/python"
    micromamba create --yes --quiet --prefix "$cache/python" --platform win-64 \
        --override-channels --channel conda-forge "python=$python_version"
    # Wine 8 has no working WMI or CopyFile2. Python does without either if it is absent.
    rm "$cache/python/DLLs/_wmi.pyd"
    echo 'import _winapi; del _winapi.CopyFile2' >"$site/wine.pth"

    local install=("$uv" pip install --quiet --target "$site" --only-binary :all:
        --python-platform windows --python-version "$python_version")
    # The lowest versions, since Wine 8 cannot load the newest Qt.
    "${install[@]}" --resolution lowest-direct --requirements "$checkout/pyproject.toml"
    "${install[@]}" hypothesis pypdf pytest pytest-qt pytest-timeout
}

mkdir -p "$cache"
find_wine
recipe=$(declare -f install_python; echo "$python_version"; sed -n '/^dependencies/,/^]/p' "$checkout/pyproject.toml")
if [ "$(cat "$cache/python/recipe" 2>/dev/null)" != "$recipe" ]; then
    install_python
    echo "$recipe" >"$cache/python/recipe"
fi

# Wine shows this folder of its own as a network share.
mkdir -p "$WINEPREFIX/dosdevices/unc/host/share"
export STARNAV_TEST_SHARE='\\host\share'

# Python under Wine cannot use a file or a terminal of the host as a standard stream, but it can use a pipe.
if [ $# = 0 ]; then
    printf '#!/usr/bin/env bash\nexec wine %q -m starnav "$@"\n' "$cache/python/python.exe" >"$cache/starnav"
    chmod +x "$cache/starnav"
    : | bash "$checkout/packaging/main-job.sh" "$cache/starnav" "$checkout/maps" 2>&1 | cat
fi
cd "$checkout"
: | wine "$cache/python/python.exe" -m pytest -p no:cacheprovider --timeout 300 "$@" 2>&1 | cat
