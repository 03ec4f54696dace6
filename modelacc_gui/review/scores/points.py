"""A model's probability as scorecard points, where the file has a column of them."""

import numpy as np

from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.diagnosis.same_order import SAME_ORDER, rank_correlation
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.column_values import column_numbers
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import scores_of
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.wording import digits


class PointScale:
    """Turns a model's scores, in the units of its ranking, into its points and back."""

    def __init__(self, column: str, scores: Floats, points: Floats, is_falling: bool) -> None:
        self.column = column
        self.is_falling = is_falling
        is_known = ~np.isnan(points)
        # Sorted apart, so that a row which rounding put out of order cannot turn the scale back.
        self._scores = np.sort(scores[is_known])
        self._rising = np.sort(self._sign * points[is_known])

    @property
    def _sign(self) -> float:
        return -1.0 if self.is_falling else 1.0

    def flags_any(self, threshold: float) -> bool:
        return bool(threshold <= self._scores[-1])

    def points_at(self, threshold: float) -> float:
        """Those of the least risky row that a threshold flags, or else of the riskiest row."""
        place = min(int(self._scores.searchsorted(threshold)), len(self._scores) - 1)
        return self._sign * float(self._rising[place])

    def threshold_at(self, points: float) -> float:
        """The threshold that flags the rows with these points, and all riskier ones."""
        place = int(self._rising.searchsorted(self._sign * points))
        if place == len(self._scores):
            return float(np.nextafter(self._scores[-1], np.inf))
        return float(self._scores[place])


@question("Matching the points to their model")
def _scale(ask: Asker, judged: ModelOnRows) -> PointScale | None:
    data = judged.scope.data
    scores = scores_of(ask, judged)
    points = {name: ask(column_numbers(data, name)) for name in data.roles.columns_of("points")}
    fits = {name: rank_correlation(scores, values) for name, values in points.items()}
    best = max(fits, key=lambda name: abs(fits[name]))
    if abs(fits[best]) < SAME_ORDER:
        return None
    return PointScale(best, scores, points[best], is_falling=fits[best] < 0)


def point_scale(ask: Asker, judged: ModelOnRows) -> PointScale | None:
    """From all the rows, whatever is in view. None for a model that has no points."""
    data = judged.scope.data
    if not data.roles.points or not data.traits.has_threshold or not judged.has_scores:
        return None
    return ask(_scale(judged.on(data)))


def points_of(ask: Asker, judged: ModelOnRows) -> Floats | None:
    """For each row in scope."""
    scale = point_scale(ask, judged)
    if scale is None:
        return None
    return ask(column_numbers(restricted(ask, judged.scope), scale.column))


def shown_scale(ask: Asker, review: Review, model: str) -> PointScale | None:
    """The model's points, unless the user wants its probability."""
    if not review.data.traits.has_threshold or review.settings.decision.unit == "probability":
        return None
    return point_scale(ask, review.one_class(model))


def in_points(ask: Asker, review: Review, model: str, threshold: float) -> str:
    """What follows a threshold in a sentence, if the model has points."""
    scale = shown_scale(ask, review, model)
    if scale is None or not scale.flags_any(threshold):
        return ""
    side = "fewer" if scale.is_falling else "more"
    return f" ({digits(scale.points_at(threshold))} points or {side})"


def unmatched_points(ask: Asker, review: Review) -> list[str]:
    """The columns that were named as points, and are those of no model."""
    named = review.data.roles.columns_of("points")
    if not named or not review.data.traits.has_threshold:
        return list(named)
    scales = [point_scale(ask, review.one_class(model)) for model in review.data.names]
    matched = {scale.column for scale in scales if scale is not None}
    return [name for name in named if name not in matched]
