"""The options that turn a threshold into a decision."""

import math

from modelacc_gui.analyses.fairness.ratios import groups_in
from modelacc_gui.data.roles import AS_BINARY
from modelacc_gui.data.tables.classes import find_class
from modelacc_gui.errors import InputError, use
from modelacc_gui.request.options import Options
from modelacc_gui.request.thresholds import as_scored
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.thresholds import chosen_threshold
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import DecisionSettings, ThresholdSettings
from modelacc_gui.wording import digits, listing


def column_change(ask: Asker, options: Options, review: Review) -> Change:
    data = review.data
    columns = {
        ThresholdSettings.fp_column: options.cost_fp_column,
        ThresholdSettings.fn_column: options.cost_fn_column,
        DecisionSettings.fairness: options.fairness,
    }
    needs_scores = options.bands is not None or options.review_from is not None
    if (needs_scores or any(columns.values())) and not data.traits.has_threshold:
        raise InputError(
            "Amounts, bands, review queues and fairness need a binary task.", AS_BINARY
        )
    if needs_scores and not any(model.has_scores for model in data.models):
        raise InputError("Bands and review queues need scores.", use("{score}"))
    change = Change()
    for setting, name in columns.items():
        if name is not None:
            change |= setting.to(data.table.find(name) if name else None)
    if options.reference is not None:
        change |= DecisionSettings.reference.to(
            _reference(ask, review.changed(change), options.reference)
        )
    return change


def _reference(ask: Asker, review: Review, wanted: str) -> str:
    column = review.settings.decision.fairness
    if column is None:
        raise InputError("A reference group needs a column of groups.", use("{fairness}"))
    groups = [each.name for each in ask(groups_in(review.scope, column))]
    found = wanted if wanted in groups else find_class(wanted, groups)
    if found is None:
        raise InputError(f"'{column}' has no group '{wanted}'. It holds {listing(groups)}.")
    return found


def queue_change(ask: Asker, options: Options, review: Review) -> Change:
    start = options.review_from
    if start is None:
        return Change()
    if not math.isfinite(start):
        raise InputError("The review queue must start at a number.")
    starts = {model: as_scored(review, model, start) for model in review.data.names}
    for model, start in starts.items():
        threshold = chosen_threshold(ask, review, model)
        if review.one_class(model).has_scores and threshold.units.mirrored(start) > threshold.value:
            raise InputError(
                f"The review queue cannot start at {digits(start)}: '{model}' already flags scores "
                f"{threshold.units.relation} {digits(threshold.shown)}."
            )

    return DecisionSettings.review_from.to(starts)
