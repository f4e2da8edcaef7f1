"""How the paper's algorithms were set up in a run, and which of that is ours."""

from pathlib import Path

import pandas as pd

from uscboost.bench.results import Results
from uscboost.paper.datasets import keys_in
from uscboost.paper.statements import BASELINES
from uscboost.report.document import Section, frame_table
from uscboost.report.facts import protocol_text

_PAPERS = (
    "The paper states five-fold cross-validation and 10 trees of depth 5: C4.5 for RUSBoost, and "
    "CART for the others. It gives no costs, and our copy lacks its formulas, tables and figures, "
    "so no number here is the paper's."
)
_PILOT = (
    "The costs and the formulas are our reading. We chose USCBoost's default reading after a pilot "
    "on the same ten datasets, which favours it."
)
_COLUMNS = {
    "title": ("Algorithm", ""),
    "n_estimators": ("Trees, at most", "g"),
    "estimator__max_depth": ("Tree depth", "g"),
    "minority_cost": ("Minority's cost", "g"),
    "majority_cost": ("Majority's cost", "g"),
}


def protocol_section(results: Results, folder: Path) -> Section | None:
    """For the runs that judge the paper's claims."""
    entries = results.algorithms[results.algorithms.index.isin([*BASELINES, "uscboost"])]
    if entries.empty or not (results.run["claims"] and keys_in(results)):
        return None
    rows = pd.DataFrame(entries["numbers"].tolist(), entries.index, list(_COLUMNS), object)
    rows["title"] = entries["title"]
    # The one cost that is not a number.
    rows.loc[rows["minority_cost"].notna() & rows["majority_cost"].isna(), "majority_cost"] = "1/IR"
    table = frame_table("", rows, _COLUMNS, f"As run here, in {protocol_text(results)}.")
    return Section("The paper's setup and ours", [_PAPERS, _PILOT, table])
