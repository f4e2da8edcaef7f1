"""The sets of baselines that reports name, and the two readings of USCBoost set against them."""

_FAN = "adacost[step=fan]"

OURS, LIBRARY, OF_2020 = "Ours", "Both of these", "Both, and SAMME.R as in 2020"
# The keys of AdaBoost, AdaCost and RUSBoost.
SETS = {
    OURS: ("adaboost", "adacost", "rusboost"),
    "Fan's AdaCost": ("adaboost", _FAN, "rusboost"),
    "imbalanced-learn's RUSBoost": ("adaboost", "adacost", "rusboost_entropy"),
    LIBRARY: ("adaboost", _FAN, "rusboost_entropy"),
    OF_2020: ("adaboost[algorithm=SAMME.R]", _FAN, "rusboost_entropy[algorithm=SAMME.R]"),
}
SELECTIONS = {"heaviest": "uscboost", "proportional": "uscboost[selection=proportional]"}
