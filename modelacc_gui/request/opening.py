"""Opening what was asked for, and applying the options to it."""

import os
from collections.abc import Sequence
from pathlib import Path

from modelacc_gui.analyses.overview.gate import requirements_change
from modelacc_gui.analyses.periods.calendar_periods import periods_of
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.conventions import DATASET, TRUTH
from modelacc_gui.data.dates import holds_dates
from modelacc_gui.data.guess.structure_roles import is_split
from modelacc_gui.data.guess.table_kind import truths_among
from modelacc_gui.data.loading import interpret, read_input, refuse_other_kinds
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import AS_BINARY, DatasetRoles, Input, Output, Roles
from modelacc_gui.data.several_files import load_beside, load_predictions
from modelacc_gui.data.table import Source, Table, name_key
from modelacc_gui.data.tables.classes import find_class
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import InputError, Remedy, use
from modelacc_gui.metrics.binary.assurance import ASSURABLE
from modelacc_gui.metrics.binary.goals import Goal
from modelacc_gui.metrics.catalogue import metric_named
from modelacc_gui.metrics.metric import usual_key
from modelacc_gui.records import replace
from modelacc_gui.request.decisions import column_change, queue_change
from modelacc_gui.request.grades import with_grade_options
from modelacc_gui.request.options import Options, listed
from modelacc_gui.request.repairs import with_repairs
from modelacc_gui.request.thresholds import threshold_for
from modelacc_gui.request.validation import with_validation
from modelacc_gui.request.where import condition_from
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import storage
from modelacc_gui.review.state.declaration import Change, Values
from modelacc_gui.review.state.records import ThresholdChoice
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import (
    WITHOUT_BOOTSTRAP,
    CompareSettings,
    ConfidenceSettings,
    DatasetSettings,
    ScopeSettings,
    SegmentSettings,
    TimeSettings,
    ViewSettings,
)
from modelacc_gui.tasks.scoring import metrics_for, task_of
from modelacc_gui.wording import listing


def opened(
    ask: Asker,
    wanted: Input,
    outputs: Sequence[Output] = (),
    apply: str | None = None,
    others: Sequence[Source] = (),
    is_fingerprinted: bool = True,
) -> Review:
    """A saved review, a saved review applied to this file, or the file as a new review.

    Only a review that is neither saved nor printed with its sources can do without a fingerprint.
    """
    path = wanted.source.path
    if apply is None and not storage.is_saved_review(path):
        review = Review(settings=WITHOUT_BOOTSTRAP)
        if others:
            return review.holding(load_beside(wanted, others, outputs, ask.progress))
        table, wanted = read_input(wanted, ask.progress, outputs, is_fingerprinted)
        if wanted.roles == Roles() and not outputs:
            refuse_other_kinds(table, wanted)
        return review.holding(interpret(table, wanted, outputs, ask.progress))
    roles = wanted.roles
    dates = None
    if isinstance(roles, Roles):
        dates = roles.dates
        roles = replace(roles, positive=None, dates=None if apply else dates)
    if (
        outputs
        or ((wanted.joins or others) and not apply)
        or (roles is not None and roles != type(roles)())
    ):
        raise InputError(
            "A saved review has its own columns. Leave out the options that name columns."
        )
    document = storage.read_document(Path(apply or path))
    return storage.restore(
        ask,
        document
        if apply is None
        else storage.applied_to(document, wanted.source, wanted.joins, dates, others),
    )


def with_given(review: Review, values: Values) -> Review:
    """Set the given values. None leaves a setting as it is."""
    given = {setting: value for setting, value in values.items() if value is not None}
    return review.changed(Change(given).checked())


def opened_for_ranking(
    ask: Asker, sources: list[Source], roles: DatasetRoles, metric: str | None
) -> Review:
    """A table of scores, several prediction files, or one that a column splits into datasets."""
    if storage.is_saved_review(sources[0].path):
        return opened(ask, Input(sources[0], roles))
    if len(sources) == 1:
        return table_for_ranking(*read_input(Input(sources[0], roles), ask.progress), roles, metric)
    files = load_predictions(sources, ask.progress)
    if metric is not None:
        metric = checked_metric(files[0], metric)
    settings = WITHOUT_BOOTSTRAP.changed(DatasetSettings.metric.to(metric))
    return Review(settings=settings, dataset_files=files)


def table_for_ranking(
    table: Table, wanted: Input, roles: DatasetRoles, metric: str | None
) -> Review:
    review = Review(settings=WITHOUT_BOOTSTRAP)
    has_truth = bool(truths_among(Columns(table), TRUTH[:3]))
    if metric is None and (roles.values or not has_truth):
        return review.holding(interpret(table, wanted))
    column = roles.dataset or Columns(table).first(DATASET)
    if column is None:
        raise InputError(
            "These are predictions.", Remedy("Name the column that splits them with {dataset}.")
        )
    split = "" if is_split(Profile(table, table.find(column))) else None
    as_predictions = Roles(model_column=roles.model_column, split=split)
    review = review.holding(interpret(table, replace(wanted, roles=as_predictions)))
    if metric is not None:
        review = review.changed(DatasetSettings.metric.to(checked_metric(review.data, metric)))
    return review.changed(DatasetSettings.column.to(table.find(column)))


def _on_columns(options: Options, data: Predictions) -> Change:
    """The options that name a column or a class, spelt as the data spells it."""
    change = Change()
    if options.segment:
        first, second, *_ = [*map(data.table.find, listed(options.segment)), None]
        if timing := {first, second} & {data.roles.duration, data.roles.end}:
            raise InputError(f"'{timing.pop()}' is part of the outcome, so it cannot be a segment.")
        change |= SegmentSettings.by.to(first) | SegmentSettings.also_by.to(second)
    if options.label is not None and data.coding is not None:
        if find_class(options.label, [data.coding.event]) is None:
            raise InputError(f"The event is already settled. {data.coding}")
    elif options.label is not None:
        positive = find_class(options.label, data.classes)
        if positive is None:
            raise InputError(
                f"The positive class '{options.label}' is not among {listing(data.classes)}."
            )
        change |= ViewSettings.positive.to(positive)
    return change


def _on_rows(ask: Asker, options: Options, review: Review) -> Change:
    data = review.data
    if options.horizon is not None and not data.traits.has_follow_up:
        raise InputError(
            "A horizon needs the time for which each row was followed.", use("{duration}")
        )
    if options.prevalence is not None and not data.traits.has_threshold:
        raise InputError("A prevalence needs a binary task.", AS_BINARY)
    change = Change()
    for setting, values in (
        (ScopeSettings.judge_on, options.judge_on),
        (ScopeSettings.tune_on, options.tune_on),
    ):
        if not values:
            continue
        if data.split is None:
            raise InputError(
                "There is no split to take parts from.", Remedy("Name its column with {split}.")
            )
        change |= setting.to(tuple(map(data.split.find, listed(values))))
    conditions = [condition_from(ask, rule, data) for rule in listed(options.where)]
    return change | ScopeSettings.filters.to((*review.settings.scope.filters, *conditions))


def checked_metric(data: Predictions, metric: str) -> str:
    known = [key for key in metrics_for(data) if metric_named(key).direction]
    metric = task_of(data).key_for(data, metric) or metric
    if usual_key(metric) not in known:
        raise InputError(f"The metric must be one of {', '.join(known)}, not '{metric}'.")
    return usual_key(metric)


def _choice(ask: Asker, options: Options, review: Review, model: str) -> ThresholdChoice:
    choice = review.choice_of(model)
    given = threshold_for(review, model, options.thresholds)
    if given is not None:
        value = review.one_class(model).units.mirrored(given)
        choice = ThresholdChoice.at(model, review.positive, value)
    elif options.goal is not None:
        choice = ThresholdChoice(model, review.positive, goal=options.goal)
    return replace(choice, assured=True) if options.assured and choice.goal else choice


def with_readings(options: Options, review: Review) -> Review:
    data = review.data
    if options.logits:
        if not data.traits.has_classes or not any(model.has_scores for model in data.models):
            raise InputError("Logits need a classification task with scores.")
        for name in data.names:
            review = review.changed(review.with_logits(name))
    for column in listed(options.reverse):
        if name_key(column) in map(name_key, data.roles.columns_of("points")):
            continue  # Their probability already says which way they run.
        own = [
            model.name
            for model in data.roles.models
            if name_key(column) in map(name_key, [model.name, *model.columns])
        ]
        if not own or not data.traits.has_threshold or not data.model(own[0]).has_scores:
            raise InputError(
                f"'{column}' is not the score of a binary model, so it cannot be reversed.",
                use("{score}"),
            )
        review = review.changed(review.with_reversal(own[0]))
    return review


def _with_thresholds(ask: Asker, options: Options, review: Review) -> Review:
    data = review.data
    is_abstaining_assured = options.assured and review.settings.confidence.goal is not None
    if is_abstaining_assured:
        review = review.changed(ConfidenceSettings.assured.to(True))
    must_assure_goal = options.assured and not is_abstaining_assured
    if not options.thresholds and options.goal is None and not must_assure_goal:
        return review
    classes = task_of(data).threshold_classes(review)
    if not classes or not any(model.has_scores for model in data.models):
        raise InputError("A threshold or a goal needs a binary task with scores.", AS_BINARY)
    on_each = [review.changed(ViewSettings.positive.to(label)) for label in classes]
    choices = [_choice(ask, options, each, name) for each in on_each for name in data.names]
    review = review.changed(review.with_choices(*choices))
    goals = [Goal.parse(choice.goal) for choice in review.settings.threshold.choices if choice.goal]
    if must_assure_goal and not any(goal.kind in ASSURABLE for goal in goals):
        raise InputError("Only a goal for recall, precision or fpr can be assured.", use("{goal}"))
    return review


def with_options(ask: Asker, review: Review, options: Options) -> Review:
    options, review = with_grade_options(options, review)
    review = with_repairs(options, review)
    change = (
        options.plain_change() | _on_columns(options, review.data) | _on_rows(ask, options, review)
    )
    change |= requirements_change(
        review, [*review.settings.report.requirements, *listed(options.require)]
    )
    if options.abstain_below is not None:
        change |= ConfidenceSettings.goal.to(None)
    if options.metric is not None:
        change |= CompareSettings.metric.to(checked_metric(review.data, options.metric))
    review = _with_thresholds(ask, options, with_readings(options, review.changed(change)))
    review = review.changed(column_change(ask, options, review))
    review = with_validation(ask, options, review)
    return review.changed(queue_change(ask, options, review) | _on_periods(ask, options, review))


def opened_with(
    ask: Asker,
    path: str,
    options: Options,
    outputs: Sequence[Output],
    is_fingerprinted: bool = True,
) -> Review:
    """Open a file or a saved review under some options.

    `outputs` are those of the options, in the order in which the models should stand.
    """
    apply = None if options.apply is None else os.fspath(options.apply)
    wanted = options.input_for(Source(path))
    review = opened(ask, wanted, outputs, apply, options.other_files(), is_fingerprinted)
    return with_options(ask, review, options) if review.predictions else review


def _on_periods(ask: Asker, options: Options, review: Review) -> Change:
    if not (options.period or options.reference_period or _names_dates(options, review)):
        return Change()
    periods = periods_of(ask, review)
    change = TimeSettings.period.to(periods.unit)
    if options.reference_period is None:
        return change
    wanted = options.reference_period.upper()
    if wanted not in periods.names:
        raise InputError(f"There is no period '{wanted}'. They are {listing(periods.names)}.")
    return change | TimeSettings.reference.to(wanted)


def _names_dates(options: Options, review: Review) -> bool:
    data = review.data
    return bool(options.time and data.roles.time and holds_dates(data.table, data.roles.time))
