"""The bar that shows a run's fits."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn


@contextmanager
def progress(total: int) -> Iterator[Callable[[int], None]]:
    """It has no thread of its own, and leaves the streams alone: workers are forked beneath it."""
    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(elapsed_when_finished=True)
    with Progress(
        "Fitting",
        *columns,
        console=Console(stderr=True),
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task, drawn = bar.add_task("", total=total), 0.0

        def advance(fits: int) -> None:
            nonlocal drawn
            bar.advance(task, fits)
            if time.monotonic() > drawn + 0.25:
                drawn = time.monotonic()
                bar.refresh()

        yield advance
