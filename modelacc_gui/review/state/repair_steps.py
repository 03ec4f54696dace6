"""Recalibration as a step: first as it is asked for, and then as it was fitted."""

import numpy as np

from modelacc_gui.data.tables.predictions import Outputs
from modelacc_gui.metrics.arrays import Floats, chunks
from modelacc_gui.metrics.repairs.fits import METHODS, Fit, LogisticFit, Method, TemperatureFit
from modelacc_gui.records import replace
from modelacc_gui.review.state.fitted import KeptFit
from modelacc_gui.review.state.steps import Formula, ScoreMap, Step, least_float


class ToFit(Step, frozen=True):
    """Fitting takes a pass over the rows, so a question does it: see `scores.recalibrating`."""

    method: Method
    positive: int | None
    """The code of the class whose score is mapped. None to map all of them together."""
    seed: int
    is_tuned_on_judged: bool
    kept: KeptFit | None = None

    @property
    def name(self) -> str:
        return self.method

    def applied(self, outputs: Outputs) -> Outputs:
        raise TypeError("A recalibration must be fitted before it is applied.")

    def extended(self, formula: Formula, outputs: Outputs) -> Formula:
        raise TypeError("A recalibration must be fitted before it is written out.")

    def fitted(self, fit: Fit) -> Step:
        if self.positive is not None:
            return Recalibrated(fit, self.positive)
        assert isinstance(fit, TemperatureFit)
        return Tempered(fit)


def score_for(outputs: Outputs, code: int) -> Floats:
    if outputs.values is not None:
        return outputs.values
    return np.asarray(outputs.class_scores[code])


class Recalibrated(ScoreMap, frozen=True):
    """The positive class's score as a probability. The other class has the rest."""

    fit: Fit
    positive: int
    is_fitted = True

    @property
    def name(self) -> str:
        return METHODS[type(self.fit)]

    @property
    def is_falling(self) -> bool:
        return isinstance(self.fit, LogisticFit) and self.fit.slope < 0

    def of(self, scores: Floats) -> Floats:
        mapped = np.empty(len(scores))
        for part in chunks(len(scores)):
            mapped[part] = self.fit.of(scores[part])
        return mapped

    def undone(self, score: float) -> float:
        sign = -1 if self.is_falling else 1
        return sign * least_float(lambda values: self.of(sign * values) >= score)

    def applied(self, outputs: Outputs) -> Outputs:
        mapped = self.of(score_for(outputs, self.positive))
        by_class = tuple(mapped if code == self.positive else None for code in range(2))
        return replace(outputs, values=None, class_scores=by_class)


class Tempered(Step, frozen=True):
    """Every class's probability, made surer or less sure. Their order stays as it was."""

    fit: TemperatureFit
    name = "temperature"

    def applied(self, outputs: Outputs) -> Outputs:
        columns = outputs.score_columns
        tempered = np.empty((len(columns), len(columns[0])))
        for part in chunks(len(columns[0])):
            tempered[:, part] = self.fit.of_classes([column[part] for column in columns])
        return replace(outputs, class_scores=tuple(tempered))

    def extended(self, formula: Formula, outputs: Outputs) -> Formula:
        return replace(formula, joint=(*formula.joint, self))
