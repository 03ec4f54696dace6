"""The options that say which measure decides, which way it runs, and how deep lists are judged."""

from modelacc_gui.data.loading import interpret
from modelacc_gui.data.roles import Recast, Roles
from modelacc_gui.data.table import name_key
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import InputError, use
from modelacc_gui.metrics.ranking.figures import depth_in
from modelacc_gui.records import replace
from modelacc_gui.request.options import Options, listed
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import DEEPEST, RankingSettings
from modelacc_gui.tasks.graded import deciding_by, measures_of, with_direction
from modelacc_gui.wording import listing


def _recast(review: Review, recast: Recast) -> Review:
    data = review.data
    if recast.roles == data.input.roles:
        return review
    return review.holding(interpret(data.as_read, replace(data.input, roles=recast.roles)))


def _reversed_by(data: Predictions, typed: str) -> str:
    """The measure, or the ranking's model, that a name stands for."""
    roles = data.input.roles
    assert isinstance(roles, Roles)
    named = {} if data.traits.has_measures else {name: name for name in data.names}
    for model in roles.models:
        for measure, column in model.grades:
            named |= {measure: measure, column: measure}
        if model.score:
            named[model.score] = model.name
    for name, meant in named.items():
        if name_key(name) == name_key(typed):
            return meant
    raise InputError(f"'{typed}' cannot be reversed, as it is none of {listing(named)}.")


def _depth(typed: str) -> int:
    if not typed.strip().isdecimal() or not 1 <= int(typed) <= DEEPEST:
        raise InputError(f"A depth is a whole number from 1 to {DEEPEST:,}, not '{typed}'.")
    return int(typed)


def with_grade_options(options: Options, review: Review) -> tuple[Options, Review]:
    """The options that are left, and the review under the others."""
    traits = review.data.traits
    if options.at and not traits.has_depth:
        raise InputError("Only ranked lists have a top k.", use("{query}"))
    if options.blank_is_wrong and not traits.has_one_label:
        raise InputError("Only a blank label can count as wrong, and this task has no labels.")
    if not traits.has_grades:
        return options, review
    for typed in listed(options.reverse):
        review = _recast(
            review, with_direction(review.data, _reversed_by(review.data, typed), True)
        )
    metric = options.metric
    for measure in measures_of(review.data) if traits.has_measures else ():
        if name_key(measure) == name_key(options.metric or ""):
            review = _recast(review, deciding_by(review.data, measure))
            metric = "mean"
    depths = list(map(_depth, listed(options.at)))
    if metric and traits.has_depth and (named := depth_in(metric)):
        depths = [named, *(depths or [review.depth])]
        metric = metric.removesuffix(str(named)) + "k"
    if depths:
        first, *further = dict.fromkeys(depths)
        review = review.changed(
            RankingSettings.depth.to(first) | RankingSettings.further_depths.to(tuple(further))
        )
    return replace(options, reverse=(), metric=metric), review
