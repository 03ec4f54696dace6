"""Every metric that there is, and what a key stands for."""

import difflib
from functools import lru_cache

from modelacc_gui.errors import InputError
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.binary.confusion import AT_A_THRESHOLD
from modelacc_gui.metrics.binary.ks import OF_SEPARATION
from modelacc_gui.metrics.binary.money import OF_MONEY
from modelacc_gui.metrics.binary.ranked_scores import AREAS
from modelacc_gui.metrics.calibration.logistic import OF_THE_FIT
from modelacc_gui.metrics.calibration.probabilities import OF_PROBABILITIES
from modelacc_gui.metrics.diagnosis.weak_segments import OF_WEAK_SEGMENTS
from modelacc_gui.metrics.grades.judge import HUMAN_MEAN
from modelacc_gui.metrics.grades.means import LOSS_OF, MEAN, MEAN_LOSS, MEAN_OF, OF_RUNNING
from modelacc_gui.metrics.grades.repeats import PASS_ALL, PASS_AT
from modelacc_gui.metrics.metric import Metric, MetricFamily, keys_of
from modelacc_gui.metrics.multiclass.class_rates import (
    MACRO,
    MICRO,
    OF_CLASSES,
    TOP_K_ACCURACY,
    WEIGHTED,
)
from modelacc_gui.metrics.multiclass.ordered import QUADRATIC_KAPPA
from modelacc_gui.metrics.multilabel.label_sets import AVERAGED_BY_ROW, OF_LABEL_SETS
from modelacc_gui.metrics.ranking.figures import AT_A_DEPTH, AT_THE_CHOSEN_DEPTH, OF_WHOLE_LISTS
from modelacc_gui.metrics.regression.residuals import OF_ERRORS
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.survival.concordance import OF_CONCORDANCE
from modelacc_gui.metrics.uncertainty.estimate import Scores

METRICS: tuple[Metric, ...] = (
    *AT_A_THRESHOLD,
    *AREAS,
    *OF_PROBABILITIES,
    *OF_SEPARATION,
    *OF_THE_FIT,
    *OF_MONEY,
    *OF_CONCORDANCE,
    *OF_CLASSES,
    QUADRATIC_KAPPA,
    *MACRO,
    *WEIGHTED,
    *MICRO,
    *AVERAGED_BY_ROW,
    *OF_LABEL_SETS,
    MEAN,
    MEAN_LOSS,
    *OF_RUNNING,
    HUMAN_MEAN,
    *AT_THE_CHOSEN_DEPTH,
    *OF_WHOLE_LISTS,
    *OF_ERRORS,
    *OF_WEAK_SEGMENTS,
)
FAMILIES: tuple[MetricFamily, ...] = (TOP_K_ACCURACY, PASS_AT, PASS_ALL, *AT_A_DEPTH)


@lru_cache(maxsize=1024)
def find_metric(key: str) -> Metric | None:
    members = [family.member(key) for family in FAMILIES]
    candidates = [*METRICS, *filter(None, [*members, MEAN_OF.member(key), LOSS_OF.member(key)])]
    return next((metric for metric in candidates if metric.key == key), None)


def metric_named(key: str) -> Metric:
    metric = find_metric(key)
    if metric is None:
        close = difflib.get_close_matches(key, keys_of(METRICS), 1)
        hint = f" Did you mean '{close[0]}'?" if close else ""
        raise InputError(f"There is no metric '{key}'.{hint}")
    return metric


def with_draws(scores: Scores, draws: dict[str, Floats], sample: Sample) -> Scores:
    """Give each figure that has no closed form its bootstrap interval."""
    return {
        key: figure.or_bootstrap(draws.get(key), sample, metric_named(key).span)
        for key, figure in scores.items()
    }
