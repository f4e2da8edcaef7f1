"""The run's finding in plain words, and the verdicts on the paper's claims."""

from collections.abc import Sequence

from uscboost.analysis.claims import FAILS, HOLDS, UNDECIDED, Judgement
from uscboost.analysis.paper import BASELINES
from uscboost.analysis.standing import standing
from uscboost.bench.metrics import METRICS
from uscboost.bench.results import Results
from uscboost.report.document import Cell, Part, Section, Table, listing
from uscboost.report.tables import left_out, protocol_text

HOW_JUDGED = (
    "A claim holds if the whole 95% interval meets its rule, does not hold if none of it does, "
    "and is otherwise undecided. The claims are the paper's. The rules, the costs, the reading of "
    "the algorithm and six of the ten datasets are ours."
)


def finding(results: Results, judgements: Sequence[Judgement]) -> list[str]:
    paragraphs = [_failures(results), _verdicts(judgements), _leader(results)]
    return [paragraph for paragraph in paragraphs if paragraph]


def claims_page(results: Results, judgements: Sequence[Judgement]) -> list[Section]:
    ours = results.algorithms.index.intersection([*BASELINES, "uscboost"])
    models = "; ".join(filter(None, results.algorithms.loc[ours, "model"]))
    setting = f"Measured by {protocol_text(results)}, with seed {results.run['protocol']['seed']}."
    opening: list[Part] = [
        claims_table(judgements),
        HOW_JUDGED,
        setting,
        *([f"Models: {models}."] * bool(models)),
    ]
    return [Section("The paper's claims", opening), *map(claim_section, judgements)]


def claims_table(judgements: Sequence[Judgement], evidence: bool = False) -> Table:
    rows = [
        [
            Cell(j.claim),
            Cell(j.statement),
            Cell(j.verdict, bold=True)
            if j.tested
            else Cell(f"{j.verdict} (not tested by this run)"),
            *([Cell(j.rule), Cell(j.evidence)] * evidence),
        ]
        for j in judgements
    ]
    return Table("", ["Claim", "Statement", "Verdict", *["Rule", "Measured"] * evidence], rows)


def claim_section(j: Judgement) -> Section:
    measured = f"Measured: {j.evidence}" if j.tested else j.evidence
    return Section(f"{j.claim}: {j.verdict}", [f"{j.statement}.", f"Rule: {j.rule}", measured])


def _failures(results: Results) -> str:
    if results.failures.empty:
        return ""
    return (
        f"{len(results.failures):,} of {len(results.folds):,} fits failed. {left_out(results)}"
    ).strip()


def _verdicts(judgements: Sequence[Judgement]) -> str:
    wording = {
        HOLDS: ("holds", "hold"),
        FAILS: ("does not hold", "do not hold"),
        UNDECIDED: ("is undecided", "are undecided"),
    }
    clauses = []
    for verdict, forms in wording.items():
        if claims := [j.claim for j in judgements if j.tested and j.verdict == verdict]:
            clauses.append(f"{listing(claims)} {forms[len(claims) > 1]}")
    headline = "".join(
        f" {j.claim} says that {j.statement}; here it is h{j.evidence.partition('. ')[0][1:]}."
        for j in judgements[:2]
        if j.tested
    )
    opening = "Of the paper's claims that this run can test, "
    return f"{opening}{'; '.join(clauses)}.{headline}" if clauses else ""


def _leader(results: Results) -> str:
    metric, titles = results.run["metric"], results.algorithms["title"]
    if (state := standing(results, metric)) is None:
        return "No dataset was finished by all the algorithms, so none leads."
    leader, name = titles[state.leader], METRICS[metric]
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
