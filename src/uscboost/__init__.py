"""Classifiers for imbalanced data, and a harness that compares them.

The names below are the public interface. Submodules are internal and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from uscboost.api import compare as compare
    from uscboost.comparison import Comparison as Comparison
    from uscboost.ensemble.adaboost import AdaBoostClassifier as AdaBoostClassifier
    from uscboost.ensemble.adacost import AdaCostClassifier as AdaCostClassifier
    from uscboost.ensemble.cusboost import CUSBoostClassifier as CUSBoostClassifier
    from uscboost.ensemble.hard_smoteboost import (
        HardSMOTEBoostClassifier as HardSMOTEBoostClassifier,
    )
    from uscboost.ensemble.margin import MarginEnsembleClassifier as MarginEnsembleClassifier
    from uscboost.ensemble.robust import RobustUSCBoostClassifier as RobustUSCBoostClassifier
    from uscboost.ensemble.rusboost import RUSBoostClassifier as RUSBoostClassifier
    from uscboost.ensemble.self_paced import (
        SelfPacedEnsembleClassifier as SelfPacedEnsembleClassifier,
    )
    from uscboost.ensemble.smoteboost import SMOTEBoostClassifier as SMOTEBoostClassifier
    from uscboost.ensemble.uscboost import USCBoostClassifier as USCBoostClassifier
    from uscboost.trees.classifiers import C45Classifier as C45Classifier
    from uscboost.trees.classifiers import CARTClassifier as CARTClassifier

# Imported on first use, so that `uscboost --help` does not wait for scikit-learn and numba.
_HOMES = {
    "AdaBoostClassifier": "ensemble.adaboost",
    "AdaCostClassifier": "ensemble.adacost",
    "C45Classifier": "trees.classifiers",
    "CARTClassifier": "trees.classifiers",
    "CUSBoostClassifier": "ensemble.cusboost",
    "HardSMOTEBoostClassifier": "ensemble.hard_smoteboost",
    "MarginEnsembleClassifier": "ensemble.margin",
    "SelfPacedEnsembleClassifier": "ensemble.self_paced",
    "SMOTEBoostClassifier": "ensemble.smoteboost",
    "RobustUSCBoostClassifier": "ensemble.robust",
    "RUSBoostClassifier": "ensemble.rusboost",
    "USCBoostClassifier": "ensemble.uscboost",
    "Comparison": "comparison",
    "compare": "api",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'uscboost' has no attribute {name!r}")
    return getattr(import_module(f"uscboost.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
