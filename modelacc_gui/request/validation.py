"""The options of a validation: its own bands, its reference, and where its limits must hold."""

from modelacc_gui.analyses.periods.calendar_periods import periods_of
from modelacc_gui.analyses.segments.breakdown import segment_columns_of
from modelacc_gui.errors import InputError, Remedy, use
from modelacc_gui.request.options import Options, listed
from modelacc_gui.request.thresholds import threshold_for
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.banding import (
    are_in_points,
    in_equal_bands,
    with_band_column,
    with_edges,
)
from modelacc_gui.review.scores.points import point_scale
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.records import ThresholdChoice
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import TimeSettings
from modelacc_gui.tasks.binary_figures import is_probability


def _bands(options: Options, review: Review) -> Change:
    data = review.data
    ways = [options.bands is not None, bool(listed(options.band_edge)), bool(options.band_column)]
    if sum(ways) > 1:
        raise InputError("Give a number of bands, their edges or their column, but only one.")
    if not any(ways):
        return Change()
    if not data.traits.has_threshold or not any(model.has_scores for model in data.models):
        raise InputError("Bands need a binary task with scores.", use("{score}"))
    if options.band_column:
        return with_band_column(data.table.find(options.band_column))
    if options.bands is not None:
        return in_equal_bands(options.bands)
    return with_edges(listed(options.band_edge))


def _reference(options: Options, review: Review) -> Change:
    if options.reference_part is None:
        return TimeSettings.reference_part.to(None) if options.reference_period else Change()
    if options.reference_period is not None:
        raise InputError("Give a reference part or a reference period, not both.")
    if review.data.split is None:
        raise InputError(
            "There is no split to take a reference from.", Remedy("Name its column with {split}.")
        )
    return TimeSettings.reference_part.to(review.data.split.find(options.reference_part))


def _each(ask: Asker, options: Options, review: Review) -> Change:
    if options.require_each and not review.settings.report.requirements:
        raise InputError("There is no requirement to hold in each.", use("{require}"))
    if options.require_each == "segment" and not segment_columns_of(review):
        raise InputError("There are no segments for the requirements to hold in.", use("{segment}"))
    if options.require_each == "period":
        return TimeSettings.period.to(periods_of(ask, review).unit)
    return Change()


def _thresholds_in_points(ask: Asker, options: Options, review: Review) -> Change:
    """A threshold that cannot be a probability is in points.

    A model that has no points of its own is cut at the probability for which they stand.
    """
    data = review.data
    if not options.thresholds or not data.roles.points or not data.traits.has_threshold:
        return Change()
    scales = {model: point_scale(ask, review.one_class(model)) for model in data.names}
    probable = [model for model in data.names if is_probability(ask, review.one_class(model))]
    shared = next(filter(None, map(scales.get, probable)), None)
    choices = []
    for model in data.names:
        scale = scales[model] or (shared if model in probable else None)
        given = threshold_for(review, model, options.thresholds)
        if scale is not None and given is not None and are_in_points((given,)):
            choices.append(ThresholdChoice.at(model, review.positive, scale.threshold_at(given)))
    return review.with_choices(*choices)


def _refuse_idle_options(options: Options, review: Review) -> None:
    data = review.data
    if options.favourable and review.settings.decision.fairness is None:
        raise InputError("A favourable outcome needs a column of groups.", use("{fairness}"))
    if options.unit == "points" and not data.roles.points:
        raise InputError("No column is known to hold a scorecard's points.", use("{points}"))
    if options.season is not None and not (data.traits.has_quantities and data.roles.time):
        raise InputError("A season needs forecasts of numbers, with their dates.", use("{time}"))


def with_validation(ask: Asker, options: Options, review: Review) -> Review:
    _refuse_idle_options(options, review)
    change = _bands(options, review) | _reference(options, review) | _each(ask, options, review)
    return review.changed(change | _thresholds_in_points(ask, options, review))
