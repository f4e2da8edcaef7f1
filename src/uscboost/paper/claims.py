"""Judge the paper's claims, each by a stated rule, from a run's numbers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from uscboost.analysis import sweeps
from uscboost.analysis.scores import DIGITS, Scores, by_family
from uscboost.analysis.statistics import LEVEL, Estimate, corrected_t, t_interval
from uscboost.arrays import Array
from uscboost.bench.results import Results
from uscboost.paper.datasets import TEN, papers_part
from uscboost.paper.sampling import remedies
from uscboost.paper.statements import (
    BASELINES,
    CLAIMS,
    CLEAR,
    F1_GAPS,
    FAR,
    FEWEST_REPEATS,
    WINS_CLAIMED,
    resampled,
    wins,
)

HOLDS, FAILS, UNDECIDED = "holds", "does not hold", "undecided"

_RESAMPLED = "The interval comes from resampling each dataset's repeats 2,000 times."
_CORRECTED = "by the corrected resampled t-test"


@dataclass(frozen=True)
class Judgement:
    claim: str
    statement: str
    rule: str
    verdict: str
    evidence: str
    headline: str = ""  # the evidence in a clause, for the main claims
    tested: bool = True


class _UntestableError(Exception):
    """The run lacks what the claim is about."""


def judge(results: Results) -> list[Judgement]:
    """The run must hold at least one of the paper's datasets."""
    judgements, results = [], papers_part(results)
    for claim, (test, rule) in _RULES.items():
        try:
            verdict, evidence, *headline = test(results)
            judgements.append(
                Judgement(claim, CLAIMS[claim], rule, verdict, evidence, "".join(headline))
            )
        except _UntestableError as lack:
            why = f"This run cannot test it: {lack}."
            judgements.append(Judgement(claim, CLAIMS[claim], rule, UNDECIDED, why, tested=False))
    return judgements


def _most_wins(metric: str, results: Results) -> tuple[str, str, str]:
    runs = _scores(results, metric, TEN, ["uscboost", *BASELINES]).by_repeat
    claimed = WINS_CLAIMED[metric]

    def count(means: Array) -> Array:
        return wins(means[:, :1], means[:, 1:])[0]  # type: ignore[no-any-return]

    total, singles = resampled(runs, count), count(runs)
    evidence = (
        f"Highest on {_count(total)}. Single runs gave {singles.min()} to {singles.max()}, and "
        f"{(singles >= claimed).sum()} of {len(singles)} reached {claimed}."
    )
    return _verdict([total], claimed - 0.5, np.inf), evidence, f"it is highest on {_count(total)}"


def _accuracy(results: Results) -> tuple[str, str]:
    runs = _scores(results, "accuracy", TEN, ["uscboost", "adaboost"]).by_repeat
    gaps = runs[:, 0] - runs[:, 1]
    no_better = resampled(gaps, lambda means: (means.round(DIGITS) <= 0).sum(axis=0))
    lower = resampled(gaps, lambda means: (means.round(DIGITS) < 0).sum(axis=0))
    verdict = _all_of(_verdict([no_better], 5.5, np.inf), _verdict([lower], 0.5, np.inf))
    return verdict, f"No better on {_count(no_better)}, and lower on {_count(lower)}."


def _f1_gap(
    datasets: Sequence[str], rival: str, low: float, high: float, results: Results
) -> tuple[str, str]:
    scores = _scores(results, "f1", datasets, ["uscboost", rival])
    gaps = {key: _gap(results, scores, key, "uscboost", rival) for key in datasets}
    titles = results.datasets["title"]
    evidence = " ".join(f"On {titles[key]} it is {_signed(gap)}." for key, gap in gaps.items())
    verdict = _verdict(gaps.values(), low, high)
    side = (0.0, np.inf) if low > 0 else (-np.inf, 0.0)
    if verdict == UNDECIDED and _verdict(gaps.values(), *side) == HOLDS:
        evidence += " So the direction is as claimed, and only the size is in doubt."
    return verdict, evidence


def _fixed(results: Results) -> tuple[str, str]:
    settings = remedies(results)
    if not settings:
        raise _UntestableError("it sweeps no sampling rate, as experiment=sampling does")
    scores = _scores(results, "f1", ["letter_2"], ["adaboost", *settings])
    level = LEVEL / len(settings)
    gaps = {key: _gap(results, scores, "letter_2", key, "adaboost", level) for key in settings}
    verdicts = {key: _verdict([gap], -CLEAR, np.inf) for key, gap in gaps.items()}
    verdict = next(v for v in (HOLDS, UNDECIDED, FAILS) if v in verdicts.values())
    best = max(gaps, key=lambda key: gaps[key].value)
    return verdict, (
        f"{list(verdicts.values()).count(HOLDS)} of {len(gaps)} settings fix it. For the best, "
        f"{results.algorithms.loc[best, 'title']}, the difference is {_signed(gaps[best])}."
    )


def _cheaper(results: Results) -> tuple[str, str]:
    if not sweeps.has_sizes(results):
        raise _UntestableError("it does not vary the data's size, as experiment=cost does")
    sizes = results.datasets["counts"].map(sum)
    largest, pair = sizes.idxmax(), ["uscboost", "adaboost"]
    logs = {}
    for column in ("fit_seconds", "rows_fitted"):
        ours, theirs = _scores(results, column, [largest], pair).values[0]
        logs[column] = corrected_t(
            np.log(ours / theirs).ravel(), results.datasets.loc[largest, "test_to_train"]
        )
    seconds = Scores.main(results, "fit_seconds").means
    slower = (seconds["uscboost"] > seconds["adaboost"]).sum()
    time, rows = (
        "{:.2f} (95% interval {:.2f} to {:.2f})".format(*np.exp(log[:3])) for log in logs.values()
    )
    return _verdict(logs.values(), -np.inf, 0.0), (
        f"On {results.datasets.loc[largest, 'title']} ({sizes[largest]:,} rows) the ratio is "
        f"{time} for time and {rows} for rows. USCBoost took longer than AdaBoost on "
        f"{slower} of {len(seconds)} datasets."
    )


def _noise(results: Results) -> tuple[str, str]:
    noisy = sweeps.at_noise(results, 0.2)
    if len(noisy) < 2:
        raise _UntestableError("it needs 20% noise on several datasets, as in experiment=noise")
    means = _scores(results, "f1", [*noisy, *noisy.values()], ["uscboost", "adaboost"]).means
    losses = means.loc[list(noisy)] - means.loc[list(noisy.values())].to_numpy()
    ours, theirs = by_family(losses, results).to_numpy().T
    own, beyond_half = t_interval(ours), t_interval(ours - theirs / 2)
    return _verdict([own, beyond_half], 0.0, np.inf), (
        f"USCBoost's loss is {_signed(own)} and AdaBoost's {_signed(t_interval(theirs))}. "
        f"USCBoost's less half of AdaBoost's is {_signed(beyond_half)}."
    )


_RULES: dict[str, tuple[Callable[[Results], tuple[str, ...]], str]] = {
    "C1": (
        partial(_most_wins, "f1"),
        f"Its mean F1 is first, or shares first, on at least 6 of the ten. {_RESAMPLED}",
    ),
    "C2": (
        partial(_most_wins, "gmean"),
        f"Its mean G-mean is first, or shares first, on at least 9 of the ten. {_RESAMPLED}",
    ),
    "C3": (
        _accuracy,
        "Its mean accuracy is at most AdaBoost's on at least 6 of the ten, and lower on at least "
        f"one. {_RESAMPLED}",
    ),
    "C4": (
        partial(_f1_gap, *F1_GAPS["C4"]),
        f"On both, its F1 less AdaBoost's lies between −{FAR:.2f} and 0, {_CORRECTED}.",
    ),
    "C5": (
        partial(_f1_gap, *F1_GAPS["C5"]),
        f"Its F1 less AdaBoost's is below −{FAR:.2f}, {_CORRECTED}.",
    ),
    "C6": (
        partial(_f1_gap, *F1_GAPS["C6"]),
        f"Its F1 less RUSBoost's is above {CLEAR:.2f}, {_CORRECTED}.",
    ),
    "C7": (
        _fixed,
        f"For some such setting, its F1 on Letter_2 less AdaBoost's is above −{CLEAR:.2f}, "
        f"{_CORRECTED}, with intervals widened for the number of settings (Bonferroni).",
    ),
    "C8": (
        _cheaper,
        "On the largest dataset, its fit time and the rows that its trees are fitted on are both "
        f"below AdaBoost's, {_CORRECTED} on the logarithms of the ratios.",
    ),
    "C9": (
        _noise,
        "With 20% label noise it loses F1, and more than half as much as AdaBoost loses, by "
        "t-intervals over the datasets.",
    ),
}


def _scores(
    results: Results, column: str, datasets: Sequence[str], algorithms: Sequence[str]
) -> Scores:
    lacking = [key for key in datasets if key not in results.datasets.index]
    lacking += [key for key in algorithms if key not in results.algorithms.index]
    if lacking:
        raise _UntestableError(f"it lacks {', '.join(lacking)}")
    scores = Scores.of(results, column).select(datasets, algorithms)
    if np.isnan(scores.values).any():
        raise _UntestableError("fits that it needs failed")
    return scores


def _gap(
    results: Results, scores: Scores, dataset: str, a: str, b: str, level: float = LEVEL
) -> Estimate:
    differences = scores.fits(dataset, a) - scores.fits(dataset, b)
    return corrected_t(differences, results.datasets.loc[dataset, "test_to_train"], level)


def _verdict(estimates: Iterable[Estimate], low: float, high: float) -> str:
    """Each interval must lie inside the claimed range. One wholly outside it refutes the claim."""

    def one(estimate: Estimate) -> str:
        if estimate.high <= low or estimate.low >= high:
            return FAILS
        return HOLDS if low < estimate.low and estimate.high < high else UNDECIDED

    return _all_of(*map(one, estimates))


def _all_of(*verdicts: str) -> str:
    return next(verdict for verdict in (FAILS, UNDECIDED, HOLDS) if verdict in verdicts)


def _count(count: Estimate) -> str:
    if np.isinf(count.low):
        return f"{count.value:.0f} of 10 (an interval needs {FEWEST_REPEATS} repeats)"
    return f"{count.value:.0f} of 10 (95% interval {count.low:.0f} to {count.high:.0f})"


def _signed(estimate: Estimate) -> str:
    return "{:+.3f} (95% interval {:+.3f} to {:+.3f})".format(*estimate[:3]).replace("-", "−")
