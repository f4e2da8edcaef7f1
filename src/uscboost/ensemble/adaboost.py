"""AdaBoost (Freund and Schapire, 1997)."""

from uscboost.ensemble.boosting import Booster


class AdaBoostClassifier(Booster):
    """Discrete AdaBoost for two classes.

    Parameters
    ----------
    estimator : classifier or None
        Any classifier whose fit takes `sample_weight`. None means CART of depth 5.
    n_estimators : int
        The most rounds. `estimators_` holds those that were kept.
    pos_label : label or None
        The class to treat as the minority. None means the one with fewer rows.
    random_state : int, RandomState or None

    Examples
    --------
    >>> model = AdaBoostClassifier().fit([[0], [1], [2], [9]], ["no", "no", "no", "yes"])
    >>> model.predict([[1], [8]]).tolist()
    ['no', 'yes']
    """
