"""The run's finding in plain words."""

from collections.abc import Iterable

from uscboost.analysis.standing import standing
from uscboost.bench.results import Results
from uscboost.report.document import Section, listing
from uscboost.report.tables import left_out


def finding(results: Results, sections: Iterable[Section]) -> list[str]:
    paragraphs = [_failures(results), *(section.finding for section in sections), _leader(results)]
    return [paragraph for paragraph in paragraphs if paragraph]


def _failures(results: Results) -> str:
    if results.failures.empty:
        return ""
    return (
        f"{len(results.failures):,} of {len(results.folds):,} fits failed. {left_out(results)}"
    ).strip()


def _leader(results: Results) -> str:
    metric, titles = results.run["metric"], results.algorithms["title"]
    if (state := standing(results, metric)) is None:
        return "No dataset was finished by all the algorithms, so none leads."
    leader, name = titles[state.leader], results.metric_titles[metric]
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
        sentences.append(f"{listing(titles[state.alike])} cannot be told from it.")
    if state.behind:
        verb = "are" if len(state.behind) > 1 else "is"
        sentences.append(f"{listing(titles[state.behind])} {verb} significantly behind.")
    return " ".join(sentences)[:-1] + f" ({test}, Holm's correction, 5% level)."
