"""Write results/claims.md, with each claim as judged by the experiment that was made to test it.

The answer on the counts also goes into the package, for the paper's report to quote.
"""

from pathlib import Path

from uscboost.bench.results import Results
from uscboost.paper.claims import judge
from uscboost.paper.conditions import STORED_ANSWER, answer
from uscboost.paper.readings import Readings
from uscboost.paper.readings_report import readings_finding
from uscboost.paper.verdicts import HOW_JUDGED, claim_section, claims_table
from uscboost.report.document import Section
from uscboost.report.markup import markdown

RESULTS = Path(__file__).resolve().parent.parent / "results"
TESTED_BY = {"C7": "sampling", "C8": "cost", "C9": "noise"}

if __name__ == "__main__":
    runs = {name: judge(Results.read(RESULTS / name)) for name in ["paper", *TESTED_BY.values()]}
    judgements = [runs[TESTED_BY.get(j.claim, "paper")][i] for i, j in enumerate(runs["paper"])]
    sources = ", ".join(f"{claim} from results/{name}" for claim, name in TESTED_BY.items())
    STORED_ANSWER.write_text(answer(RESULTS) + "\n", encoding="utf-8")
    opening = [
        answer(RESULTS),
        claims_table(judgements),
        HOW_JUDGED,
        f"These verdicts are for our default reading against our baselines: {sources}, "
        "and the rest from results/paper.",
        readings_finding(Readings.of(Results.read(RESULTS / "readings"))),
    ]
    sections = [Section("The paper's claims", opening), *map(claim_section, judgements)]
    (RESULTS / "claims.md").write_text(markdown(*sections), encoding="utf-8")
