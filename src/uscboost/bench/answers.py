"""What a fitted model says of some rows. Each kind of answer is asked for once, and checked."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from uscboost.arrays import Array


@dataclass(frozen=True, eq=False)
class Answers:
    model: Any
    X: Any
    n_rows: int
    n_classes: int

    @cached_property
    def labels(self) -> Array:
        said = self._ask("predict", (self.n_rows,), (self.n_rows, 1)).ravel()
        if (stray := (said % 1 != 0) | (said < 0) | (said >= self.n_classes)).any():
            raise ValueError(
                f"predict returned {said[stray][0]:g}, which is none of the class numbers that it "
                f"was fitted on (0 to {self.n_classes - 1})."
            )
        return said.astype(int)

    @cached_property
    def probabilities(self) -> Array | None:
        """A column for each class."""
        if not hasattr(self.model, "predict_proba"):
            return None
        return self._ask("predict_proba", (self.n_rows, self.n_classes))

    @cached_property
    def scores(self) -> Array:
        """The finest ranking that the model offers: of the positive class, or of each of many."""
        if hasattr(self.model, "decision_function"):
            shapes = [(self.n_rows,), (self.n_rows, 1)] if self.n_classes == 2 else []
            scores = self._ask("decision_function", *shapes, (self.n_rows, self.n_classes))
        elif self.probabilities is not None:
            scores = self.probabilities
        else:
            scores = np.eye(self.n_classes)[self.labels]
        return scores[:, -1] if self.n_classes == 2 and scores.ndim == 2 else scores

    def _ask(self, method: str, *shapes: tuple[int, ...]) -> Array:
        said = np.asarray(getattr(self.model, method)(self.X), float)
        if said.shape not in shapes:
            raise ValueError(
                f"{method} returned an array of shape {said.shape} for {self.n_rows} rows and "
                f"{self.n_classes} classes. It must be {shapes[0]}."
            )
        if np.isnan(said).any():
            raise ValueError(f"{method} returned NaN.")
        return said
