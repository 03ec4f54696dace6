"""Metrics as a review names and offers them."""

from collections.abc import Sequence

from modelacc_gui.review.state.declaration import Setting
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.scoring import metrics_for
from modelacc_gui.views.panel import Choice

_SHORTEST_WORD = 5


def in_sentence(metric: str, review: Review) -> str:
    about = review.metric(metric)
    label = about.label
    is_abbreviation = label[1:2].isupper() or len(label) < _SHORTEST_WORD
    return label if is_abbreviation or about.is_eponym else label[0].lower() + label[1:]


def shown_metrics(review: Review, keys: Sequence[str]) -> list[str]:
    """F-beta is F1 while beta is 1, and is not shown twice."""
    return [
        key for key in keys if not (key.endswith("fbeta") and review.settings.threshold.beta == 1)
    ]


def metric_choice(
    review: Review, setting: Setting[str | None], value: str, directed: bool = True
) -> Choice:
    keys = [key for key in metrics_for(review.data) if review.metric(key).direction or not directed]
    keys = [key for key in keys if key == value or key in shown_metrics(review, keys)]
    return Choice("Metric", setting, value, tuple((key, review.metric(key).label) for key in keys))
