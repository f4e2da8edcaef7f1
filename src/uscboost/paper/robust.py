"""Our robust variant against USCBoost, with and without label noise."""

from pathlib import Path

import pandas as pd

from uscboost.analysis import sweeps
from uscboost.analysis.scores import Scores, by_family, originals
from uscboost.analysis.statistics import t_interval
from uscboost.bench.results import Results
from uscboost.report.document import Section, cell, frame_table, listing
from uscboost.report.sweeps import QUALITY

_OURS, _PAPERS = "robust_uscboost", "uscboost"


def robust_section(results: Results, folder: Path) -> Section | None:
    if not {_OURS, _PAPERS} <= set(results.algorithms.index):
        return None
    gains = _gains(results)
    if gains.empty:
        return None
    columns = {
        "noise": ("Labels swapped", ".0%"),
        "metric": ("Metric", ""),
        "papers": ("USCBoost", ".3f"),
        "ours": ("Robust", ".3f"),
        "value": ("Gain", "+.3f"),
        "low": ("95% interval from", "+.3f"),
        "high": ("to", "+.3f"),
    }
    note = "Means and t-intervals over the families of datasets."
    return Section(
        "Robust USCBoost's gains", [frame_table("", gains, columns, note)], _finding(gains)
    )


def _gains(results: Results) -> pd.DataFrame:
    """A row for each level of noise and each metric, if two families or more finished."""
    shares = sweeps.dataset_setting(results, "noise")
    shares[originals(results.datasets)] = 0.0
    rows = []
    for share, keys in shares.groupby(shares).groups.items():
        for metric in QUALITY:
            means = Scores.of(results, metric).select(keys, [_PAPERS, _OURS]).means
            papers, ours = by_family(means, results).dropna().to_numpy().T
            if len(ours) > 1:
                row = {"noise": share, "metric": results.metric_titles[metric]}
                row |= {"families": len(ours), "papers": papers.mean(), "ours": ours.mean()}
                rows.append(row | t_interval(ours - papers)._asdict())
    return pd.DataFrame(rows)


def _finding(gains: pd.DataFrame) -> str:
    sentences = [
        "Robust USCBoost is our own variant, and no part of the paper. We compare it with USCBoost "
        f"on {gains['families'].max()} families of datasets."
    ]
    for share, rows in gains.groupby("noise"):
        changes = [
            f"{row.metric} by {cell(row.value, '+.3f').text}"
            + " (within chance)" * bool(row.low <= 0 <= row.high)
            for row in rows.itertuples()
        ]
        labels = f"{share:.0%} of the minority's labels" if share else "no label"
        sentences.append(f"With {labels} swapped, it changes {listing(changes)}.")
    return " ".join(sentences)
