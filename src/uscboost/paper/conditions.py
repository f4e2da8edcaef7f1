"""Under which conditions the paper's counts hold, in a few sentences from three stored studies."""

from importlib.resources import files
from pathlib import Path

import pandas as pd

from uscboost.bench.results import Results
from uscboost.paper.baselines import LIBRARY, OURS, SETS
from uscboost.paper.datasets import TEN, keys_in
from uscboost.paper.stand_ins import RIVALS
from uscboost.paper.statements import ONLY_POSSIBLE, WINS_CLAIMED
from uscboost.report.document import Section, cell

# scripts/gather_claims.py writes it, since an installed package has no results/ to read.
STORED_ANSWER = Path(str(files("uscboost.paper") / "answer.txt"))


def conditions_section(results: Results, folder: Path) -> Section | None:
    """Beside a verdict on C1 or C2, which is for one set of baselines."""
    if not ({"C1", "C2"} & set(results.run["claims"]) and keys_in(results).keys() >= set(TEN)):
        return None
    stored = STORED_ANSWER.read_text(encoding="utf-8").strip()
    return Section("", [], f"From our stored studies, and not from this run: {stored}")


def answer(results: Path) -> str:
    combinations = pd.read_csv(results / "origins/origins.csv")
    ladder = pd.read_csv(results / "origins/origins_ladder.csv").query("selection == 'heaviest'")
    baselines = pd.read_csv(results / "origins/origins_baselines.csv", index_col="algorithm")
    draws = pd.read_csv(results / "stand_ins/stand_ins.csv").query("selection == 'heaviest'")
    means = pd.read_csv(results / "thresholds/thresholds.csv", index_col="algorithm")

    def wins(name: str) -> str:
        rows = ladder[ladder["baselines"] == name].itertuples()
        return " and ".join(f"{row.wins} ({row.low} to {row.high})" for row in rows)

    def signed(values: pd.Series) -> list[str]:
        return [cell(value, "+.3f").text for value in values]

    weaker = signed(baselines.loc[list(SETS[LIBRARY][1:]), "f1_change"])
    with_ours = baselines.loc[list(SETS[OURS][1:]), "matches"]
    drawn = draws.set_index("baselines")["both"]
    leads = (means.loc["uscboost"] - means.loc["adaboost"])[["gmean_default", "gmean_tuned"]]
    return (
        f"The paper claims the best F1 on {WINS_CLAIMED['f1']} of ten datasets, and the best "
        f"G-mean on {WINS_CLAIMED['gmean']}. Against our baselines USCBoost wins {wins(OURS)}, "
        "with 95% intervals in brackets. Against Fan's AdaCost and imbalanced-learn's RUSBoost it "
        f"wins {wins(LIBRARY)}; these two differ from ours by {' and '.join(weaker)} in mean F1. "
        f"Of {len(combinations):,} combinations of readings, {combinations['both'].sum():,} reach "
        f"both counts, and our AdaCost is in {with_ours.iloc[0]:,} of those and our RUSBoost in "
        f"{with_ours.iloc[1]:,}. With other datasets in place of our six stand-ins, "
        f"{drawn[RIVALS[OURS]]:.1%} of draws reach both against our baselines, and "
        f"{drawn[RIVALS[LIBRARY]]:.1%} against those two. Once thresholds are tuned, USCBoost's "
        f"lead over AdaBoost in G-mean goes from {' to '.join(signed(leads))}. {ONLY_POSSIBLE}"
    )
