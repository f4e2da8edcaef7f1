"""Speed and memory beside peer libraries, in one run.

Usage: python scripts/benchmark.py [PART ...]     (default: all; see PARTS)
Every figure is from a warm compile cache. docs/speed.md explains the method.
"""

import os
import platform
import sys
import warnings

from benchmarks.commands import csv, overhead, release, reproduce
from benchmarks.fits import contenders, large, scale, shapes, small
from benchmarks.goal import goal, quality
from benchmarks.tools import synthetic

PARTS = {
    part.__name__: part
    for part in (small, large, scale, shapes, reproduce, release, overhead, csv, goal, quality)
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        raise SystemExit(f"Unknown part {unknown.pop()}. Choose from: {', '.join(PARTS)}.")
    warnings.simplefilter("ignore")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    for model in contenders(threads=2).values():  # compile, or load what was compiled
        model.fit(*synthetic(10_000)).predict(synthetic(100)[0])
    for name in sys.argv[1:] or PARTS:
        print(f"== {name}: {PARTS[name].__doc__}\n")
        PARTS[name]()
