"""The options that ask for a repair."""

from modelacc_gui.errors import InputError, Remedy, option, use
from modelacc_gui.request.options import Options
from modelacc_gui.review.saved.row_notes import checked_labels
from modelacc_gui.review.scores.conformal import conformal_models
from modelacc_gui.review.state.amended import methods_for
from modelacc_gui.review.state.repairing import Part, fitting_again
from modelacc_gui.review.state.review import Review


def _check(options: Options, review: Review) -> None:
    data = review.data
    methods = methods_for(data)
    if data.traits.has_follow_up and (options.recalibrate or options.conformal):
        raise InputError("Censored outcomes can be neither recalibrated nor given conformal sets.")
    if options.recalibrate is not None and not methods:
        raise InputError(
            "Recalibrating needs rows of one class each, and a model with a score for every class."
        )
    if options.recalibrate is not None and options.recalibrate not in methods:
        raise InputError(
            f"A {options.recalibrate} recalibration is for two classes, not {len(data.classes)}.",
            use(option("recalibrate", methods[0])),
        )
    if options.conformal is not None and not conformal_models(data):
        raise InputError(
            "Conformal sets need rows of one class each, and a probability for every class. "
            "Conformal intervals need a regression."
        )
    if options.use_corrections and not checked_labels(review):
        raise InputError(
            "No label has been checked, so there are no corrections to use.",
            Remedy("Check labels in the window, save the review, and report on that.", ""),
        )


def with_repairs(options: Options, review: Review) -> Review:
    """A repair that is asked for by name is fitted on these rows, as a goal is solved on them."""
    _check(options, review)
    asked: dict[Part, object] = {
        "recalibration": options.recalibrate,
        "conformal": options.conformal,
        "abstention": options.abstain_goal,
    }
    for part, value in asked.items():
        if value is not None:
            review = review.changed(fitting_again(review, part))
    return review
