"""What the parts share."""

import os
import subprocess
import sys
import time
from contextlib import suppress

import numpy as np
import psutil
from sklearn.datasets import make_classification


def seconds(work, *arguments, budget=0.5):
    """The best of as many runs as fit in the budget: other load only ever adds time."""
    times = []
    while sum(times) < budget:
        started = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - started)
    return min(times)


def synthetic(rows, minority=0.02):
    X, y = make_classification(
        rows, 30, n_informative=15, weights=[1 - minority], flip_y=0, random_state=0
    )
    return np.ascontiguousarray(X, np.float32), y


def show(title, frame, digits=2):
    print(f"{title}\n{frame.round(digits).to_string()}\n", flush=True)


def command(*arguments, **environment):
    """The wall time of one of our commands, and the peak memory (MB) of it and its workers."""
    started, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen(
        [sys.executable, "-m", "uscboost", *map(str, arguments)],
        env=os.environ | environment,
        **quiet,
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children()]))
            process.wait(0.03)
    if process.returncode:
        raise SystemExit(f"uscboost {' '.join(map(str, arguments))} failed")
    return time.perf_counter() - started, peak / 2**20
