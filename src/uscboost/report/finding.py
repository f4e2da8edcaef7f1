"""The run's finding in plain words."""

from collections.abc import Iterable

from uscboost.analysis import sweeps
from uscboost.analysis.scores import originals
from uscboost.analysis.standing import Standing, gaps, standing
from uscboost.bench.results import Results
from uscboost.data.advice import few
from uscboost.errors import cut_short
from uscboost.report.answer import answer
from uscboost.report.details import Details
from uscboost.report.document import Section, cell, listing
from uscboost.report.facts import (
    data_warnings,
    has_sweep,
    is_multiclass,
    is_single,
    left_out,
    name_of_test,
)

_MOST_NAMED = 6  # a longer list is read by nobody


def finding(results: Results, sections: Iterable[Section]) -> list[str]:
    """An experiment's own result comes first."""
    paragraphs = [section.finding for section in sections]
    if "decision" in results.run:
        paragraphs = [*answer(results), *paragraphs]
    elif state := standing(results, results.run["metric"]):
        paragraphs += [_scope(results) + _leader(results, state), _in_rows(results, state.leader)]
        paragraphs += _about_the_data(results)
    else:
        paragraphs.append("No dataset was finished by all the algorithms, so none leads.")
    paragraphs += [*results.late_warnings, *_failed_on_all_rows(results), _dates(results)]
    if len(results.failures):
        failed = f"{len(results.failures):,} of {len(results.folds):,} fits failed."
        paragraphs.append(f"{failed} {left_out(results)}".strip())
    return [paragraph for paragraph in paragraphs if paragraph]


def _about_the_data(results: Results) -> list[str]:
    """A leak or copied rows may be all that the scores show."""
    titles = results.datasets.loc[originals(results.datasets), "title"]
    if is_single(results):
        return data_warnings(results, titles.index[0])
    found = [
        note.replace("Warning", f"Warning about {title}", 1)
        for key, title in titles.items()
        for note in data_warnings(results, str(key))
    ]
    rest = f"'Each dataset' in the report has all {len(found)} warnings."
    return [*found[:_MOST_NAMED], *[rest] * (len(found) > _MOST_NAMED)]


def _failed_on_all_rows(results: Results) -> list[str]:
    so = "the blend to use lacks it" if "decision" in results.run else "there is no model to use"
    return [
        f"{results.algorithms.loc[key, 'title']} finished every fold but failed on all rows, so "
        f"{so}. {cut_short(cause)}"
        for key, cause in results.late_failures.items()
    ]


def _dates(results: Results) -> str:
    entries = results.datasets.loc[originals(results.datasets)].itertuples()
    dated = [entry for entry in entries if entry.dated and not entry.validation]
    if not dated or "splitter" in results.run["protocol"]:
        return ""
    if is_single(results):
        seen = f"The table seems to have times, in: {dated[0].dated}"
    else:
        seen = "There seem to be times in " + few([f"{e.title} ({e.dated})" for e in dated])
    return (
        f"{seen}. Shuffled folds train on the future, and flatter a model that is to predict it. "
        "If a column says when each row was recorded, name it with --time (time= in Python)."
    )


def _scope(results: Results) -> str:
    """The leader is that of the plain run, which its variants may well contradict."""
    limits = []
    if sweeps.dataset_setting(results, "noise").notna().any():
        limits.append("with no label swapped")
    if goal := results.run.get("goal"):
        limits.append(f"at thresholds chosen for the goal {goal}")
    elif results.has_tuned_thresholds:
        limits.append("at tuned thresholds")
    if has_sweep(results):
        limits.append("leaving the variants aside")
    return f"{listing(limits).capitalize()}, " if limits else ""


def _leader(results: Results, state: Standing) -> str:
    titles = results.algorithms["title"]
    leader, name = titles[state.leader], results.metric_titles[results.run["metric"]]

    def named(keys: list[str]) -> str:
        return listing(titles[keys]) if len(keys) <= _MOST_NAMED else f"{len(keys)} of the others"

    if not state.alike and not state.behind:
        return f"{leader} has a mean {name} of {state.mean:.3f}. Nothing else is ranked."
    if is_single(results):
        lead = f"ties with {named(state.tied)}" if state.tied else "leads"
        return f"{leader} {lead} on {name}, with {state.mean:.3f}. {_gaps(results, state)}".strip()
    families = f" in {state.n_families} families" * (state.n_families < state.n_datasets)
    lead = f"ties with {named(state.tied)} for" if state.tied else "has"
    sentences = [
        f"{leader} {lead} the best mean rank on {name} over {state.n_datasets} datasets{families}, "
        f"with a mean of {state.mean:.3f}."
    ]
    test = "Wilcoxon's test" if state.n_datasets > 1 else name_of_test(results)
    if state.untestable:
        return f"{sentences[0]} {state.untestable}"
    if state.alike:
        sentences.append(f"{named(state.alike)} cannot be told from it.")
    if state.behind:
        verb = "are" if len(state.behind) > 1 else "is"
        sentences.append(f"{named(state.behind)} {verb} significantly behind.")
    return " ".join(sentences)[:-1] + f" ({test}, Holm's correction, 5% level)."


def _gaps(results: Results, state: Standing) -> str:
    """A gap that chance could explain may still be large, so each is given with its interval."""
    behind, titles = gaps(results, state.leader), results.algorithms["title"]

    def listed(keys: list[str]) -> str:
        described = [
            "{} by {} ({} to {})".format(titles[key], *(cell(x).text for x in behind.loc[key][:3]))
            for key in keys[:_MOST_NAMED]
        ]
        return listing(
            [*described, *[f"{len(keys) - _MOST_NAMED} more"] * (len(keys) > _MOST_NAMED)]
        )

    sentences = [
        f"{opening} {listed(keys)}."
        for opening, keys in {
            "It is significantly ahead of": state.behind,
            "Chance could explain its lead over": [k for k in state.alike if k not in state.tied],
        }.items()
        if keys
    ]
    if not sentences:
        return ""
    return (
        f"{' '.join(sentences)} In brackets are 95% intervals from the {name_of_test(results)}; "
        "significance is at 5% after Holm's correction."
    )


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
