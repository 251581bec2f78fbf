#!/usr/bin/env bash
# main-job.sh STARNAV MAPS: plans, rolls and exports with an installed starnav, and opens its window.
set -euo pipefail
starnav=$1 sample=$2/lantern-reach.geojson
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export STARNAV_HOME=$scratch/home

"$starnav" --version
"$starnav" import "$sample" -o game.starnav >/dev/null
for format in pdf html md; do
    "$starnav" route game.starnav Aster Brume -o "trip.$format" >/dev/null
done
grep -q DejaVuSans trip.pdf
grep -q Brume trip.html trip.md
"$starnav" fly game.starnav Aster Brume --seed 1 --commit | grep Brume >/dev/null
"$starnav" route game.starnav Aster Brume | true # a reader that leaves early is no failure
"$starnav" export game.starnav -o map.png >/dev/null
"$starnav" generate --stars 50 --seed 1 -o new.geojson >/dev/null

"$starnav" export game.starnav -o players.html --format web >/dev/null

# The link's server is a process of its own, which has to start from this install too.
"$starnav" share game.starnav > >(cat >link.txt) &
sharing=$!
trap 'kill "$sharing" 2>/dev/null || true; rm -rf "$scratch"' EXIT
for _ in $(seq 120); do
    if [ -s link.txt ]; then break; fi
    kill -0 "$sharing"
    sleep 1
done
python3 - "$(head -n 1 link.txt | tr -d '\r')" <<'END'
import sys, urllib.request
assert b"<canvas" in urllib.request.build_opener(urllib.request.ProxyHandler({})).open(sys.argv[1]).read()
END
kill "$sharing"

# The window runs until it is stopped. By then it has copied the sample, and logged no fault.
QT_QPA_PLATFORM=offscreen "$starnav" &
window=$!
for _ in $(seq 60); do
    if compgen -G 'home/campaigns/*.starnav' >/dev/null; then break; fi
    kill -0 "$window"
    sleep 1
done
sleep 8
kill "$window" # fails if it has ended by itself
wait "$window" || true
ls home/campaigns/*.starnav >/dev/null
if [ -e home/logs/starnav.log ]; then cat home/logs/starnav.log; exit 1; fi
echo "The main job runs with $starnav"
