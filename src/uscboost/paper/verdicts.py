"""The verdicts on the paper's claims, in the report and in claims.md."""

from collections.abc import Sequence
from pathlib import Path

from uscboost.bench.results import Results
from uscboost.paper.claims import FAILS, HOLDS, UNDECIDED, Judgement, judge
from uscboost.paper.datasets import keys_in
from uscboost.paper.statements import BASELINES
from uscboost.report.document import Cell, Part, Section, Table, listing
from uscboost.report.facts import protocol_text, tunes_thresholds

HOW_JUDGED = (
    "A claim holds if the whole 95% interval meets its rule, does not hold if none of it does, "
    "and is otherwise undecided. The claims are the paper's. The rules, the costs, the reading of "
    "the algorithm and six of the ten datasets are ours."
)
_TUNED = "This run tunes each threshold, which our copy of the paper does not describe."


def claims_section(results: Results, folder: Path) -> Section | None:
    """For the claims that the experiment names, if it ran on any of the paper's datasets."""
    if not (results.run["claims"] and keys_in(results)):
        return None
    judgements = [j for j in judge(results) if j.claim in results.run["claims"]]
    page = claims_page(results, judgements)
    if not (tested := [j for j in judgements if j.tested]):
        return Section("The paper's claims", [], page=page)
    parts: list[Part] = [claims_table(tested, evidence=True), HOW_JUDGED]
    finding = _verdicts(tested) + f" {_TUNED}" * tunes_thresholds(results)
    return Section("The paper's claims", parts, finding, page)


def claims_page(results: Results, judgements: Sequence[Judgement]) -> list[Section]:
    ours = results.algorithms.index.intersection([*BASELINES, "uscboost"])
    models = "; ".join(filter(None, results.algorithms.loc[ours, "model"]))
    setting = f"Measured by {protocol_text(results)}, with seed {results.run['protocol']['seed']}."
    opening: list[Part] = [
        claims_table(judgements),
        HOW_JUDGED,
        setting + f" {_TUNED}" * tunes_thresholds(results),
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


def _verdicts(judgements: Sequence[Judgement]) -> str:
    wording = {
        HOLDS: ("holds", "hold"),
        FAILS: ("does not hold", "do not hold"),
        UNDECIDED: ("is undecided", "are undecided"),
    }
    clauses = []
    for verdict, forms in wording.items():
        if claims := [j.claim for j in judgements if j.verdict == verdict]:
            clauses.append(f"{listing(claims)} {forms[len(claims) > 1]}")
    headline = "".join(
        f" {j.claim} says that {j.statement}; here {j.headline}." for j in judgements if j.headline
    )
    if len(judgements) == 1 and not headline:
        headline = f" It says: {judgements[0].statement}."
    opening = "Of the paper's claims that this run can test, "
    return f"{opening}{'; '.join(clauses)}.{headline}"
