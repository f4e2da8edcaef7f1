"""The run's finding in plain words."""

from collections.abc import Iterable

from uscboost.analysis import sweeps
from uscboost.analysis.scores import originals
from uscboost.analysis.standing import Standing, standing
from uscboost.bench.results import Results
from uscboost.report.details import Details
from uscboost.report.document import Section, listing
from uscboost.report.tables import is_multiclass, is_single, left_out

_MOST_NAMED = 6  # a longer list is read by nobody


def finding(results: Results, sections: Iterable[Section]) -> list[str]:
    """An experiment's own result comes first."""
    paragraphs = [section.finding for section in sections]
    if state := standing(results, results.run["metric"]):
        paragraphs += [_scope(results) + _leader(results, state), _in_rows(results, state.leader)]
    else:
        paragraphs.append("No dataset was finished by all the algorithms, so none leads.")
    if len(results.failures):
        failed = f"{len(results.failures):,} of {len(results.folds):,} fits failed."
        paragraphs.append(f"{failed} {left_out(results)}".strip())
    return [paragraph for paragraph in paragraphs if paragraph]


def _scope(results: Results) -> str:
    """The leader is that of the plain run, which its variants may well contradict."""
    limits = []
    if sweeps.dataset_setting(results, "noise").notna().any():
        limits.append("with no label swapped")
    if len(originals(results.algorithms)) < len(results.algorithms):
        limits.append("leaving the variants aside")
    return f"{listing(limits).capitalize()}, " if limits else ""


def _leader(results: Results, state: Standing) -> str:
    titles = results.algorithms["title"]
    leader, name = titles[state.leader], results.metric_titles[results.run["metric"]]

    def named(keys: list[str]) -> str:
        return listing(titles[keys]) if len(keys) <= _MOST_NAMED else f"{len(keys)} of the others"

    if not state.alike and not state.behind:
        return f"{leader} has a mean {name} of {state.mean:.3f}. Nothing else is ranked."
    if state.n_datasets == 1:
        sentences = [f"{leader} leads on {name}, with {state.mean:.3f}."]
        test = "corrected resampled t-test"
    else:
        families = f" in {state.n_families} families" * (state.n_families < state.n_datasets)
        sentences = [
            f"{leader} has the best mean rank on {name} over {state.n_datasets} datasets"
            f"{families}, with a mean of {state.mean:.3f}."
        ]
        test = "Wilcoxon's test"
    if state.untestable:
        return f"{sentences[0]} {state.untestable}"
    if state.alike:
        sentences.append(f"{named(state.alike)} cannot be told from it.")
    if state.behind:
        verb = "are" if len(state.behind) > 1 else "is"
        sentences.append(f"{named(state.behind)} {verb} significantly behind.")
    return " ".join(sentences)[:-1] + f" ({test}, Holm's correction, 5% level)."


def _in_rows(results: Results, leader: str) -> str:
    """What the leader's score means on one table of two classes."""
    if not is_single(results) or is_multiclass(results):
        return ""
    (dataset,) = originals(results.datasets)
    (cleared, false_alarms), (missed, found) = Details(results).confusion(dataset, leader)
    positive = results.datasets.loc[dataset, "classes"][1]
    return (
        f"Of {found + missed:,.0f} test rows of class '{positive}', "
        f"{results.algorithms.loc[leader, 'title']} finds {found:,.0f}. It wrongly flags "
        f"{false_alarms:,.0f} of the other {cleared + false_alarms:,.0f}."
    )
