"""What kind of run this is, and the notes about it that tables and figures share."""

import pandas as pd

from uscboost.analysis.scores import Scores, originals
from uscboost.bench.results import Results
from uscboost.bench.reuse import REUSED
from uscboost.report.document import capitalized, listing


def marked_titles(results: Results) -> pd.Series:
    """A run may give the datasets of some status a mark and a footnote."""
    marks = {status: mark for status, (mark, _) in results.run.get("marks", {}).items()}
    suffixes = results.datasets["status"].map(marks).astype("str")
    return results.datasets["title"] + (" " + suffixes).fillna("")


def footnotes(results: Results) -> list[str]:
    used = set(results.datasets["status"])
    marks = results.run.get("marks", {})
    notes = [" ".join(entry) for status, entry in marks.items() if status in used]
    return [*notes, *filter(None, [reuse_note(results)])]


def data_warnings(results: Results, dataset: str) -> list[str]:
    """The notes that put its scores in doubt, such as that of a leak."""
    notes = results.datasets.loc[dataset, "notes"]
    return [note for note in notes if note.removeprefix("Test file: ").startswith("Warning")]


def reuse_note(results: Results) -> str:
    note = f"{REUSED} From a stored run on the same data and folds, without its times."
    return note * ("reused" in results.algorithms)


def tuning_note(results: Results) -> str:
    """What the algorithms' defaults were chosen on, since that flatters them there."""
    entries = results.algorithms.loc[originals(results.algorithms)]
    if "tuned_on" not in entries or not (entries["tuned_on"].fillna("") != "").any():
        return ""
    groups = entries[entries["tuned_on"].fillna("") != ""].groupby("tuned_on", sort=False)["title"]
    return " ".join(f"{listing(titles)}: tuned on {data}." for data, titles in groups)


def tunes_thresholds(results: Results) -> bool:
    return bool(results.run.get("goal")) or results.has_tuned_thresholds


def own_threshold(results: Results, metric: str) -> str:
    """The column that has this metric at a threshold tuned for it, if the run has one."""
    is_other = metric != results.run["metric"] and f"{metric}_tuned" in results.metric_titles
    return f"{metric}_tuned" if is_other else metric


def quality(results: Results) -> list[str]:
    return [own_threshold(results, metric) for metric in ("f1", "gmean", "average_precision")]


def marks_note(results: Results) -> str:
    return " ".join(footnotes(results))


def protocol_text(results: Results) -> str:
    protocol = results.run["protocol"]
    runs = "one run" if protocol["repeats"] == 1 else f"{protocol['repeats']} repeats"
    kinds = set(results.datasets["validation"])
    grouped = results.datasets["grouped"].any()
    # A group may be in both files, or in several periods.
    rules = ", each group in one fold" if grouped and kinds not in ({"test"}, {"time"}) else ""
    if results.has_tuned_thresholds:
        rules += f", with thresholds tuned for {results.metric_titles[results.run['metric']]}"
    elif results.run.get("goal") and "decision" not in results.run:  # or the answer says so
        rules += f", with thresholds chosen for the goal {results.run['goal']}"
    if kinds == {"test"}:
        return f"one test file{rules}"
    if kinds == {"fold"}:
        return f"the {protocol['folds']} folds that came with the data{rules}"
    if kinds == {"time"}:
        past = "the earlier rows of other groups" if grouped else "all that came before"
        if protocol["folds"] == 1:
            return f"the last period in time, predicted from {past}{rules}"
        return f"{protocol['folds']} periods in time, each predicted from {past}{rules}"
    if "splitter" in protocol:
        return f"{runs} of {protocol['folds']} splits by {protocol['splitter']}{rules}"
    return f"{runs} of stratified {protocol['folds']}-fold cross-validation{rules}"


def name_of_test(results: Results) -> str:
    """Of the test within a dataset."""
    if len(results.detail("resample")):
        return "paired bootstrap of the test set"
    if is_by_period(results):
        return "paired t-test over the periods"
    return "corrected resampled t-test"


def count_of_splits(results: Results) -> int:
    return int(results.run["protocol"]["folds"] * results.run["protocol"]["repeats"])


def name_of_splits(results: Results) -> str:
    """What the scores are means over. Empty if there is one test set."""
    if count_of_splits(results) == 1:
        return ""
    return "periods" if is_by_period(results) else "folds"


def mean_of(results: Results, title: str) -> str:
    """The title of a metric, as a caption starts. One test set of one dataset gives no mean."""
    is_mean = name_of_splits(results) or not is_single(results)
    return f"Mean {title}" if is_mean else f"{capitalized(title)} on the test rows"


def is_by_period(results: Results) -> bool:
    return set(results.datasets["validation"]) == {"time"}


def is_multiclass(results: Results) -> bool:
    return bool((results.datasets["classes"].map(len) > 2).any())


def is_single(results: Results) -> bool:
    """One dataset, so that nothing across datasets applies."""
    return len(originals(results.datasets)) == 1


def has_sweep(results: Results) -> bool:
    return len(originals(results.algorithms)) < len(results.algorithms)


def has_families(results: Results) -> bool:
    """Are some datasets cut from one table, so that a mean over families is another number?"""
    return not results.datasets.loc[originals(results.datasets), "family"].is_unique


def left_out(results: Results) -> str:
    """What failed fits keep out of the ranks, and out of the means over datasets."""
    scores = Scores.main(results, "f1")
    ranked = scores.complete()
    names = [
        *results.datasets.loc[scores.datasets.drop(ranked.datasets), "title"],
        *results.algorithms.loc[scores.algorithms.drop(ranked.algorithms), "title"],
    ]
    if not names:
        return ""
    return f"Since fits failed, ranks, tests and means over datasets leave out {listing(names)}."
