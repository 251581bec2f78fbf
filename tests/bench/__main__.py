"""`python -m tests.bench [NAME...]` runs bench_NAME.py, or all but the huge, and prints a Markdown table."""

import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tests.bench.harness import SEED

HUGE = {"large_gazetteer", "million", "million_pan"}  # each takes minutes, so it runs only by name


def line(row):
    gain = row.baseline_ms / row.ms if row.baseline_ms else None
    targets = [f"{row.ratio or 0:g}x"] * bool(row.ratio) + [f"{row.limit_ms or 0:,g} ms"] * bool(row.limit_ms)
    missed = (row.limit_ms and row.ms > row.limit_ms) or (row.ratio and gain < row.ratio)
    baseline = f"{gain:,.{2 if gain < 10 else 0}f}x ({row.baseline_ms:,.0f} ms)" if gain else ""
    verdict = "**missed**" if missed else "met" if targets else ""
    time = f"{row.ms:,.{1 if row.ms < 100 else 0}f}"
    return f"| {row.work} | {row.where} | {time} | {baseline} | {', '.join(targets)} | {verdict} |"


with tempfile.TemporaryDirectory() as home:
    os.environ["STARNAV_HOME"] = home
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    every = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
    print(f"Seed {SEED}\n\n| Work | Map | ms | Against the baseline | Target | |\n|---|---|--:|--:|---|---|")
    for name in sys.argv[1:] or [name for name in every if name not in HUGE]:
        for row in import_module(f"tests.bench.bench_{name}").rows():
            print(line(row), flush=True)
