"""Where a repair was fitted, in words."""

from modelacc_gui.review.state.fitted import FittedRows
from modelacc_gui.review.state.review import Review
from modelacc_gui.wording import counted

FIT_AGAIN = "Fit Again on These Rows"


def fitted_on(review: Review, rows: FittedRows, is_kept: bool, is_cross_fitted: bool) -> str:
    count = counted(rows.count, "row")
    split = review.data.split
    if is_kept:
        sentence = f"It is kept unchanged from {count} of {rows.source or 'earlier data'}."
    elif split and not review.is_tuned_on_judged:
        sentence = (
            f"It was fitted on {count} ({split.title(review.tuned_parts)}), none of them judged."
        )
    else:
        sentence = f"It was fitted on {count}."
    if is_cross_fitted:
        sentence += " Each of those is judged by a fit that left it out."
    return sentence
