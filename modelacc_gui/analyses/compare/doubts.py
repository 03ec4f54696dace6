"""What a comparison leaves open: sameness, the rows that would settle it, and a lucky best."""

import math

from modelacc_gui.analyses.compare.standings import Standings
from modelacc_gui.metrics.compare import paired
from modelacc_gui.metrics.uncertainty.estimate import Interval
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.scoring import NOT_GIVEN, model_scores, rule_of, task_of, tested_figure
from modelacc_gui.wording import plural

_UNSEEN_ROWS = 2
"""Two models may differ on about so many rows, in a sample that shows none."""


def are_equivalent(ask: Asker, review: Review, found: Standings, a: str, b: str) -> bool | None:
    """Whether two models are shown to be the same within the margin. None without one."""
    margin = review.settings.compare.margin
    if margin is None:
        return None
    sample = restricted(ask, review.scope).sample
    is_of_right_rows = task_of(review.data).counts_right_rows(review.data, found.metric)
    is_share = review.metric(found.metric).span == (0, 1) or is_of_right_rows
    least_error = _UNSEEN_ROWS / sample.cases if is_share else 0.0
    is_tested = found.p_of(a, b) is not None
    gap = found.difference(a, b)
    return is_tested and paired.is_within_margin(gap, margin, sample.dof, least_error)


def units_in_view(ask: Asker, review: Review) -> tuple[float, str]:
    """What there would have to be more of, and how many there are."""
    sample = restricted(ask, review.scope).sample
    if sample.groups is None or sample.is_in_blocks:
        return sample.cases, plural(review.data.traits.unit)
    return sample.units, "groups"


def rows_needed(ask: Asker, review: Review, found: Standings, a: str, b: str) -> int | None:
    if found.winner(a, b) is not None:
        return None
    sample = restricted(ask, review.scope).sample
    gap = found.difference(a, b)
    is_normal = sample.groups is None and gap.method != "t"
    dof = math.inf if is_normal else sample.dof
    return paired.size_needed(gap, units_in_view(ask, review)[0], dof)


def best_interval(ask: Asker, review: Review, found: Standings) -> Interval | None:
    best = found.order[0]
    figure = model_scores(ask, review, best).get(found.metric, NOT_GIVEN)
    if figure.interval is None and len(found.order) > 1:
        figure = ask(tested_figure(rule_of(ask, review, best), found.metric, review.resampling))
    about = review.metric(found.metric)
    dof = restricted(ask, review.scope).sample.dof
    return paired.allowing_for_the_pick(figure, len(found.order), about.direction, dof, about.span)
