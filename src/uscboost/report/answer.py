"""The answer of a run with a goal, in words that need no statistics."""

from math import isclose

import numpy as np
import pandas as pd

from uscboost.analysis.decision import (
    EVERYBODY,
    NOBODY,
    decisions,
    importances,
    lead_over_no_model,
    per_thousand,
    per_thousand_by_fit,
    trade_off,
    uneven_sizes,
)
from uscboost.analysis.standing import falls_short, gaps, held_rates, leaderboard
from uscboost.analysis.statistics import Estimate
from uscboost.bench.decision import BLEND
from uscboost.bench.goals import Goal
from uscboost.bench.results import Results
from uscboost.data.advice import few
from uscboost.data.leaks import LEAK_WARNING
from uscboost.report.document import cell, listing, threshold_cell
from uscboost.report.facts import data_warnings, has_sweep, is_by_period, name_of_splits

_EXTREMES = {0.0: ", which flags everybody", 1.0: ", which flags nobody"}
_SUSPECT = 0.99  # of the way from the average precision of chance to 1
_SWEPT = (
    "This leaves the sweep's variants aside. To have inner folds choose among their values, give "
    "those as a grid."
)


def answer(results: Results) -> list[str]:
    decision = results.run["decision"]
    key, threshold = decision["algorithm"], decision["threshold"]
    positive = results.datasets["classes"].iloc[0][1]
    uneven = _uneven(results, key)
    counts, board = per_thousand(results, key), decisions(results, all_pooled=bool(uneven))
    rates = {name: _count(found) for name, found in counts.items()}
    rule, lead = lead_over_no_model(results, key)
    flagging = f"flagging {rule.removeprefix('Flag ')}"
    warnings = _warnings(results, board, key)
    model = "the blend" if key == BLEND else results.algorithms.loc[key, "title"]
    shortfall, clearly_missed = _shortfall(results, key)
    doubts = _doubts(results, model, flagging, lead, clearly_missed)
    advice = _advice(model, doubts, warned=bool(warnings))
    return [
        f"{advice} flag a row if its probability of '{positive}' is above "
        f"{threshold_cell(threshold).text}{_EXTREMES.get(threshold, '')}.",
        f"Of every 1,000 rows, {rates['positives']} are '{positive}'. "
        f"It flags {rates['flagged']}, catches {rates['caught']} and raises "
        f"{rates['false_alarms']} false alarms. These were measured on rows that it had not seen, "
        "with 95% intervals in brackets.",
        *_single_periods(results, key, positive),
        *_unlike_the_tests(results, counts["flagged"]),
        *warnings,
        " ".join([_against_no_model(results, board, key, flagging, lead), *shortfall]),
        *uneven,
        *_luck(results, key),
        *_members(results, key),
        *[_SWEPT] * has_sweep(results),
    ]


def rounded(count: float) -> str:
    """Rare classes need decimals."""
    return f"{count:,.{0 if count >= 20 or count == 0 else 1 if count >= 2 else 2}f}"


def goal_style(results: Results) -> str:
    return ",.1f" if results.run["metric"] == "cost" else ".3f"


def _count(found: Estimate) -> str:
    return "{} ({} to {})".format(*map(rounded, found[:3]))


def _advice(model: str, doubts: list[str], warned: bool) -> str:
    if doubts:
        return " ".join([*doubts, "If you use it anyway,"])
    opening = "Check each warning below first. If none applies, use" if warned else "Use"
    return f"{opening} {model}, and"


def _doubts(results: Results, model: str, flagging: str, lead: Estimate, missed: bool) -> list[str]:
    goal, doubts = Goal.read(results.run["goal"]), []
    if missed:
        doubts.append(f"In this run, {model} missed the required {goal.held} of {goal.value:g}.")
    if not lead.low > 0:
        doubts.append(f"This run does not show that {model} is better than {flagging}.")
    return doubts


def _single_periods(results: Results, key: str, positive: str) -> list[str]:
    """The brackets are for the long run, and would be read as a forecast of the next."""
    rates = per_thousand_by_fit(results, key)
    periods = len(rates["flagged"])
    if periods < 2 or not is_by_period(results):
        return []
    span = {name: f"{rounded(min(each))} to {rounded(max(each))}" for name, each in rates.items()}
    return [
        f"Those are for {periods} periods together, and the next period can lie outside the "
        f"brackets. In single periods, {span['positives']} of every 1,000 rows were '{positive}' "
        f"and it flagged {span['flagged']}."
    ]


def _unlike_the_tests(results: Results, measured: Estimate) -> list[str]:
    """The counts are of each test's own model, and the final one can flag far more or fewer.

    With a test file the final one was itself measured.
    """
    said, low, high = measured[:3]
    flagged = 1000 * results.run["decision"].get("share_flagged", said / 1000)
    was_tested = results.datasets["validation"].iloc[0] == "test"
    if was_tested or low <= flagged <= high or isclose(flagged, said, rel_tol=0.1):
        return []
    return [
        f"But expect about {rounded(flagged)} flags in 1,000 rows. Each test had its own "
        "threshold, and the one to use flagged that many of the rows on which it was chosen."
    ]


def _warnings(results: Results, board: pd.DataFrame, key: str) -> list[str]:
    """Such as of a leak, which would make the counts too good."""
    found = data_warnings(results, results.datasets.index[0])
    if any(note.startswith(LEAK_WARNING) for note in found):
        return found
    return [*found, *_too_good(results, board, key)]


def _too_good(results: Results, board: pd.DataFrame, key: str) -> list[str]:
    """Judged by the ranking, since a goal may buy false alarms even where the classes lie apart."""
    reached, chance = board.loc[key, "average_precision"], board.loc[EVERYBODY, "precision"]
    if not reached - chance >= _SUSPECT * (1 - chance):
        return []
    losses = importances(results, key)["mean"]
    chief = list(losses.index[losses > max(0, losses.max() / 10)])
    named = f", above all {few(chief)}" if chief else ""
    return [
        "Warning: it tells the classes apart with hardly an error (average precision "
        f"{reached:.3f}). Several columns together may give the label away, so check that those it "
        f"relies on are known at the time of prediction{named}."
    ]


def _against_no_model(
    results: Results, board: pd.DataFrame, key: str, flagging: str, lead: Estimate
) -> str:
    goal = Goal.read(results.run["goal"])
    values = board.loc[[key, NOBODY, EVERYBODY], goal.column]
    ends = (cell(value, goal_style(results)).text for value in lead[:3])
    margin = "over {} is {} ({} to {}).".format(flagging, *ends)
    if goal.held:
        return (
            f"For a {goal.held} of at least {goal.value:g}, it reached a {goal.held} of "
            f"{board.loc[key, goal.held]:.3f} and a {goal.column} of {values[key]:.3f}. Flagging "
            f"everybody has a precision of {board.loc[EVERYBODY, 'precision']:.3f}. "
            f"The model's lead in precision {margin}"
        )
    shown = [cell(value, goal_style(results)).text for value in values]
    opening = f"Counting a miss as {goal.value:g} false alarms, its" if goal.value else "Its"
    return (
        f"{opening} {goal.metric.title} is {shown[0]}, against {shown[1]} for flagging nobody and "
        f"{shown[2]} for flagging everybody. Its lead {margin}"
    )


def _shortfall(results: Results, key: str) -> tuple[list[str], bool]:
    """What to say of a required rate that is not met, and whether it was clearly missed."""
    goal = Goal.read(results.run["goal"])
    if not goal.held or (rate := held_rates(results, goal).loc[key])["met"]:
        return [], False
    if rate["value"] >= goal.value:
        return [_too_few(rate["flagged"])], False
    curve = trade_off(results.test_rows(key), goal)
    best = curve.iloc[np.argmax(curve["reached"])]
    if best["reached"] < goal.value:
        return [
            f"No threshold meets the goal. The highest {goal.held} that one gives on the test rows "
            f"is {best['reached']:.3f}, at a {goal.column} of {best[goal.column]:.3f}."
        ], True
    if falls_short(results)[key]:
        return ["It falls short of the goal."], True
    usual = "as a threshold that just meets one in training often does"
    return [f"It falls short of the goal, {usual}."], False


def _too_few(flagged: float) -> str:
    return f"But it flagged only {flagged:.2g} of the test rows, too few to show the goal is met."


def _uneven(results: Results, key: str) -> list[str]:
    if not (sizes := uneven_sizes(results, key)):
        return []
    splits, metric = name_of_splits(results), Goal.read(results.run["goal"]).metric
    return [
        f"The {splits} have {sizes[0]:,} to {sizes[1]:,} rows. The figures above are of all those "
        f"rows together. Below, the methods are compared on their mean {metric.title}, in which "
        f"small {splits} count as much as large ones."
    ]


def _members(results: Results, key: str) -> list[str]:
    if key != BLEND:
        return []
    titles = results.algorithms["title"]
    parts = sorted(results.run["decision"]["weights"].items(), key=lambda part: -part[1])
    of = listing(f"{weight:.0%} {titles[member]}" for member, weight in parts)
    return [f"The blend is about {of}."]


def _luck(results: Results, key: str) -> list[str]:
    goal, leader = Goal.read(results.run["goal"]), leaderboard(results).index[0]
    if leader == key:
        return []
    title, safer = results.algorithms.loc[leader, "title"], "the safer choice for new rows"
    chance = f"The best of {len(leaderboard(results))} can lead so by chance"
    why = ""
    if goal.held and not (rate := held_rates(results, goal).loc[leader])["met"]:
        if rate["value"] >= goal.value:
            return [f"{title} ranks first. {_too_few(rate['flagged'])} The blend is {safer}."]
        if falls_short(results)[key]:
            return [
                f"{title} ranks first, but its {goal.held} of {rate['value']:.3f} "
                f"cannot be told from the blend's, and the blend is {safer}."
            ]
        why = f"But its {goal.held} was only {rate['value']:.3f}"
    gap, style = gaps(results, leader).loc[key], goal_style(results)
    if isclose(gap["difference"], 0, abs_tol=1e-9):
        return []
    size, low, high = (cell(gap[name], style).text for name in ("difference", "low", "high"))
    lead = f"{title} scored better here, by {size} ({low} to {high})."
    if why or not gap["low"] > 0:
        return [f"{lead} {why or chance}, and the blend is {safer}."]
    return [
        f"{lead} {chance}, so the blend is kept. But the lead may be real, which more repeats of "
        "the folds, or more rows, could show."
    ]
