"""What a reader should know before trusting the figures of the open predictions."""

import numpy as np

from modelacc_gui.metrics import calibration
from modelacc_gui.review.one_class import ranking, threshold_of
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.review import Review
from modelacc_gui.tasks.scoring import (
    areas,
    class_matrix,
    class_score_metrics,
    error_scores,
    is_probability,
)
from modelacc_gui.wording import counted, listing


def cautions(ask: Asker, review: Review) -> list[str]:
    data = review.data
    found = [*review.notices, *data.warnings]
    check = {"binary": _binary, "multiclass": _multiclass, "regression": _regression}[data.task]
    for name in data.names:
        found += check(ask, review, name)
    return list(dict.fromkeys(found))


def _binary(ask: Asker, review: Review, name: str) -> list[str]:
    judged, found = review.subject(name), []
    ranked, auc = ask(ranking(judged)), ask(areas(judged))["roc_auc"].value
    if not ranked.has_both_classes:
        found.append(f"Many figures are undefined, because {ranked.missing_class}.")
    if auc is not None and auc < 0.5:
        found.append(
            f"'{name}' has AUC {auc:.3f}, below chance. Its scores may be for the other class "
            f"than '{review.positive}'. They were not flipped."
        )
    is_never_low = is_probability(ask, judged) and len(review.data) > 30 and ranked.lowest >= 0.5
    if is_never_low and not judged.scope.filters and judged.transform == "none":
        found.append(
            f"'{name}' is never below 0.5. If it is the confidence in a predicted label, and not a "
            f"score for '{review.positive}', these figures are wrong."
        )
    if is_probability(ask, judged) and (misses := calibration.certain_misses(ranked)):
        found.append(
            f"'{name}' gives the true class probability 0 in {counted(misses, 'row')}. Its log "
            "loss would be infinite, and is shown with probabilities clipped at 2.2e-16."
        )
    if warning := threshold_of(ask, review, name).warning:
        found.append(f"'{name}': {warning}")
    return found


def _multiclass(ask: Asker, review: Review, name: str) -> list[str]:
    judged, classes, found = review.subject(name), np.array(review.data.classes), []
    matrix = ask(class_matrix(judged))
    for axis, metric, why in (
        (0, "precision", "never predicted"),
        (1, "recall", "never the truth"),
    ):
        if len(skipped := classes[matrix.sum(axis=axis) == 0]):
            found.append(f"Averages of {metric} for '{name}' skip {listing(skipped, 5)}: {why}.")
    reason = ask(class_score_metrics(judged))["log_loss"].reason
    if judged.has_scores and reason:
        found.append(f"'{name}' has no log loss, because {reason}.")
    return found


def _regression(ask: Asker, review: Review, name: str) -> list[str]:
    reason = ask(error_scores(review.subject(name)))["r2"].reason
    return [f"R² is undefined, because {reason}."] if reason else []
