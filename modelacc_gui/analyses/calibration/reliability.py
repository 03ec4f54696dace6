"""A model's scores in bins, and whether the bins are off."""

import math

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Bools, mean
from modelacc_gui.metrics.calibration import probabilities
from modelacc_gui.metrics.uncertainty.proportion import Proportion, shares_by
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import binary_columns, ranked_scores
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.tasks.scoring import task_of
from modelacc_gui.views.marks import floats

_LARGE_ERROR = 0.05
_LARGE_FOR_A_RARE_CLASS = 0.5
"""Of the class's share."""


def calibrated_model(review: Review, model: str) -> ModelOnRows:
    """What is calibrated: with many classes, the confidence in the top label."""
    task = task_of(review.data)
    if (
        task.traits.has_threshold
        or review.settings.calibration.by_class
        or review.data.traits.has_label_sets
    ):
        return review.one_class(model)
    return task.judged(review, model).on_top_label()


class Binned(Struct, frozen=True, eq=False):
    bins: probabilities.Reliability
    shares: list[Proportion]

    def are_off(self, level: float) -> Bools:
        """Which bins differ from their scores, after Bonferroni's correction."""
        return self.bins.p_values(self.shares) * len(self.shares) < level

    @property
    def error_beyond_noise(self) -> float:
        trials = floats([share.trials * share.worth or math.inf for share in self.shares])
        noise = np.sqrt(self.bins.mean_score * (1 - self.bins.mean_score) / trials)
        return self.bins.expected_error - mean(noise, self.bins.weight)

    @property
    def is_large(self) -> bool:
        share = mean(self.bins.observed, self.bins.weight)
        allowed = min(_LARGE_ERROR, _LARGE_FOR_A_RARE_CLASS * min(share, 1 - share))
        return self.error_beyond_noise > allowed


@question("Binning the probabilities")
def binned(ask: Asker, judged: ModelOnRows, count: int, equal_count: bool) -> Binned:
    ranked = ask(ranked_scores(judged))
    edges = (
        probabilities.equal_count_edges(ranked, count)
        if equal_count
        else probabilities.equal_width_edges(count)
    )
    bins = probabilities.reliability(ranked, edges)
    sample = restricted(ask, judged.scope).sample
    if sample.is_independent:
        return Binned(bins, bins.shares(sample))
    is_positive, scores = ask(binary_columns(judged))
    codes = bins.high[:-1].searchsorted(scores, "left")
    return Binned(bins, shares_by(codes, len(bins.high), is_positive, sample))
