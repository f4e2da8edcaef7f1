"""Splits that train on the past and test on what follows."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from uscboost.arrays import Array
from uscboost.data.advice import Advice

PERIODS = 5  # to predict, unless the user or the data says otherwise


def forward(times: Array, groups: Array | None, steps: int) -> Iterator[tuple[Array, Array]]:
    """Cut the rows into one period more than `steps`, and test on each but the first.

    TimeSeriesSplit would cut through a moment. Too few moments give fewer steps.
    """
    moments, counts = np.unique(times, return_counts=True)
    before, starts = np.cumsum(counts) - counts, [0]
    steps = min(steps, len(moments) - 1)
    for step in range(1, steps + 1):
        nearest = np.abs(before - len(times) * step / (steps + 1)).argmin()
        starts.append(int(np.clip(nearest, starts[-1] + 1, len(moments) - 1 - steps + step)))
    for start, end in pairwise([*moments[starts[1:]], np.inf]):
        train, test = times < start, (times >= start) & (times < end)
        if groups is not None:
            train &= ~np.isin(groups, groups[test])
        yield np.flatnonzero(train), np.flatnonzero(test)


def absence(times: Array, labels: Array, classes: Sequence[object]) -> str:
    """The cause, if even two periods cannot both hold every class; otherwise empty."""
    for past, future in forward(times, None, 1):
        for label, name in enumerate(classes):
            own = times[labels == label]
            if label not in labels[past]:
                return (
                    f" Class '{name}' is absent from the earliest {np.sum(times < own.min()):,} of "
                    f"{len(times):,} rows. If it was not recorded then, leave those rows out."
                )
            if label not in labels[future]:
                return (
                    f" Class '{name}' is absent from the latest {np.sum(times > own.max()):,} of "
                    f"{len(times):,} rows. If their outcome is not known yet, leave them out."
                )
    return ""


def lost_past_notes(times: Array, groups: Array) -> Iterator[str]:
    """Groups that keep returning can leave a period next to nothing to train on."""
    kept, past = ([len(train) for train, _ in forward(times, g, PERIODS)] for g in (groups, None))
    if kept == past:
        return
    note = (
        "period's groups are left out of its training rows. With the rows cut into "
        f"{len(past) + 1} periods, that leaves {sum(kept) / sum(past):.1%} of the past to train on."
    )
    if 2 * sum(kept) >= sum(past):
        yield f"A {note}"
    else:
        yield Advice(
            f"Warning: a {note} What is measured or tuned on periods then rests on those rows, "
            "and is for new groups. If the model is to score the same groups again, do without "
            "--group and --group-duplicates."
        )
