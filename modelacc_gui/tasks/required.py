"""What the name in a requirement stands for, in the data of one review."""

from modelacc_gui.metrics.catalogue import find_metric
from modelacc_gui.metrics.diagnosis.drift import PSI
from modelacc_gui.metrics.diagnosis.jeffreys import TOTAL_P
from modelacc_gui.metrics.metric import Metric
from modelacc_gui.metrics.ranking.figures import at_depth
from modelacc_gui.metrics.regression.forecasts import COVERAGE
from modelacc_gui.metrics.regression.naive import RELATIVE_MAE
from modelacc_gui.records import replace
from modelacc_gui.review.state.requirements import SCORED, Requirement
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.scoring import task_of

_SCORED = Metric(key=SCORED, label="Share scored", meaning="The rows that have every output.")


def metric_key(review: Review, name: str) -> str | None:
    """None unless it is a metric of the task."""
    if name == SCORED:
        return None
    task = task_of(review.data)
    # A file's own measure, such as "pass@1", comes before the metric of that name.
    key = task.key_for(review.data, name.replace("_at_", "@")) or task.key_for(review.data, name)
    return key and at_depth(key, review.depth)


def requirement_in(review: Review, rule: str) -> Requirement:
    """With the key of its figure in place of the typed name."""
    typed = Requirement.parse(rule)
    return replace(typed, metric=metric_key(review, typed.metric) or typed.metric)


def requirements_in(review: Review) -> list[Requirement]:
    rules = review.settings.report.requirements
    return list(dict.fromkeys(requirement_in(review, rule) for rule in rules))


def requirements_on(review: Review, metric: str) -> list[Requirement]:
    key = at_depth(metric, review.depth)
    return [each for each in requirements_in(review) if each.metric == key]


def label_of(review: Review, key: str) -> str:
    """Of a metric, or of one of the figures that need more than a model's own rows."""
    for figure in (_SCORED, PSI, TOTAL_P, RELATIVE_MAE, COVERAGE.member(key)):
        if figure is not None and figure.key == key:
            return figure.label
    return review.metric(key).label if find_metric(key) else f"'{key}'"
