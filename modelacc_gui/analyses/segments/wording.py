"""A weak segment in words."""

from modelacc_gui.analyses.segments.weak import WeakSegment
from modelacc_gui.review.questions.filtering import describe
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.formatting import amount, number
from modelacc_gui.wording import plural


def title_of(segment: WeakSegment, model: str) -> str:
    where = describe(segment.conditions)
    if segment.metric == "mean_error":
        side = "high" if segment.inside > segment.outside else "low"
        return f"{model} predicts too {side} where {where}"
    return f"{model} is {'weak' if segment.is_fault else 'weaker'} where {where}"


def evidence_of(segment: WeakSegment, review: Review) -> str:
    about = review.metric(segment.metric)
    is_signed = not about.direction
    units = plural(review.data.traits.unit)
    figures = (
        f"{about.label} is {number(segment.inside, is_signed)} in those {amount(segment.rows)} "
        f"{units}, against {number(segment.outside, is_signed)} elsewhere."
    )
    if about.direction * (segment.inside - segment.outside) > 0:
        return f"{figures} Those {units} are easy, so a sound model would do better still."
    return figures


def standing_of(segment: WeakSegment) -> str:
    if segment.is_fault:
        return "weak"
    return "as expected" if segment.excuse else "slight or unsure"
