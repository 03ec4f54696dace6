"""Guessing a duration and its event, how the event is coded, and which way the outputs run."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.durations import holds_intervals, holds_moments, names_a_time, read_durations
from modelacc_gui.data.event_coding import (
    EventCoding,
    coding_of,
    sounds_censored,
    sounds_like_an_event,
    without_case_variants,
)
from modelacc_gui.data.guess.evidence import Claim, Reading
from modelacc_gui.data.guess.models import classifiers
from modelacc_gui.data.guess.structure_roles import with_keys
from modelacc_gui.data.labels import canonical, polarity, to_labels
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import ModelColumns, Output, Roles
from modelacc_gui.data.traits import TRAITS
from modelacc_gui.errors import Caution, InputError, Remedy, option, use
from modelacc_gui.metrics.survival.concordance import count_pairs
from modelacc_gui.metrics.survival.follow_up import FollowUp
from modelacc_gui.records import replace

Readings = list[Reading[Roles]]

_EVENT = (
    r"(.* )?(event|status|cens(or(ed|ing)?)?|cnsr|dead|death|died|deceased|fustat|fstat)"
    r"( (observed|occurred|flag|indicator|type))?|(event|status) \w+|e"
)
_DURATION = (
    r"(.* )?(\w{0,4}time|duration|survival|follow ?up)( (in )?(days|weeks|months|years))?"
    r"|(time|hours|days|weeks|months|years|cycles) (to|until) .*"
    r"|(os|pfs|dfs|rfs|dss|surv|fu) (days|weeks|months|years)"
    r"|time (os|pfs|dfs|rfs|dss)|t|tte|days|weeks|months|years|tenure|lenfol|aval"
    r"|months on books?|tt ?[a-z]{4,}|(.* )?(fu|fup|follow ?up) (days|weeks|months|years)"
)
_START = r".*\b(start|entry|enrol\w*|baseline|diagnosis|index|randomi[sz]\w*|admission)\b.*"
_END = r".*\b(end|exit|stop|last|follow ?up|event)\b.*"
_RISK = (
    r".*\b(lp|linear pred\w*|xb(eta)?|prognostic index|hazard|chf|cif|cox\w*|rsf|deep ?surv)\b.*"
)
_RISK_WORD = r".*\b(risk|hazard|lp|incidence|cif|chf|mortality|death|failure)\b.*"
_SURELY_A_RISK = r".*\b(risk|hazard|incidence|cif|chf|mortality|death|failure)\b.*"
"""A linear predictor is not: that of an accelerated failure time runs with the time."""
_SURVIVAL = r".*\b(surv|survival|event free)\b.*"
_NO_OUTPUT = r".*\b(lower|upper|lcl|ucl|ci|se|sd|std|rank|group|decile|band|error|resid\w*)\b.*"
_MOST_CODES = 6
_MOST_NEGATIVE = 0.05
"""A few negative durations are a fault to report, and no sign of another kind of column."""
_TIME_TO = r"(?:(?:time|days|weeks|months|years|hours|cycles) (?:to|until) |tt ?)([a-z]{3,4})"
"""Its group is enough of the event's word to pair "failure" with "failed"."""
_CLEAR_DIRECTION = 0.05
"""How far from a half a C must lie to speak against a name."""


def is_followed(roles: Roles) -> bool:
    """Whether the roles ask for an outcome that takes time."""
    if roles.task is not None:
        return TRAITS[roles.task].has_follow_up
    return bool(roles.duration or roles.start or roles.end or roles.censored)


def _could_be_duration(column: Profile) -> bool:
    if names.is_model_name(column.name) or column.distinct <= 2:
        return False
    if not column.is_numeric:
        return holds_intervals(column.table.sampled, column.name)
    is_chance = column.is_probability and names.named(column.name, _SURVIVAL)
    return bool(np.mean(column.finite < 0) <= _MOST_NEGATIVE) and not is_chance


def _timings(roles: Roles, columns: Columns) -> list[Roles]:
    """The roles with each way in which the table could say how long a row was followed."""
    if roles.duration or (roles.start and roles.end):
        return [roles]
    if roles.duration is None and not roles.start and not roles.end:
        found = [name for name in columns.matching(_DURATION) if _could_be_duration(columns[name])]
        if found:
            return [replace(roles, duration=name) for name in found]

    def dates(given: str | None, pattern: str) -> list[str]:
        if given is not None:
            return [given] if given else []
        sampled = columns.table.sampled
        return [name for name in columns.matching(pattern) if holds_moments(sampled, name)]

    pairs = [(start, end) for start in dates(roles.start, _START) for end in dates(roles.end, _END)]
    return [replace(roles, start=start, end=end) for start, end in pairs if start != end]


def _has_event_codes(column: Profile) -> bool:
    """A status of "paid" or "open" beside a duration is no sign of censoring."""
    labels = column.labels
    if not 2 <= len(labels) <= _MOST_CODES:
        return False
    if all(label.isdigit() for label in labels):
        return all(int(label) <= _MOST_CODES for label in labels)
    if all(polarity(label) is not None for label in labels):
        return True
    is_plainly_named = not names.named(column.name, r".*\bstatus\b.*")
    sides = [any(map(sounds, labels)) for sounds in (sounds_censored, sounds_like_an_event)]
    return any(sides) if is_plainly_named else all(sides)


def _times_every_code(duration: Profile, event: Profile) -> bool:
    sides = (duration.numbers[event.rows_with(label)] for label in event.labels)
    return all(len(np.unique(side[np.isfinite(side)])) > 2 for side in sides)


def _timed_events(columns: Columns) -> set[str]:
    """Such as failed beside time_to_failure, if the rows that did not fail have their times too."""
    found = set()
    for name in columns.matching(f"{_TIME_TO}.*"):
        stem = re.findall(_TIME_TO, " ".join(names.words(name)))[0]
        if not _could_be_duration(columns[name]):
            continue
        for event in columns.all.values():
            is_alike = names.named(event.name, rf"(.* )?{stem}\w*( flag)?")
            if is_alike and _has_event_codes(event) and _times_every_code(columns[name], event):
                found.add(event.name)
    return found


def _events(roles: Roles, columns: Columns) -> list[str]:
    timed = _timed_events(columns)

    def is_named(name: str) -> bool:
        return name in timed or names.named(name, _EVENT)

    if roles.truth:
        is_event = is_named(roles.truth) and _has_event_codes(columns.all[roles.truth])
        return [roles.truth] if is_event or is_followed(roles) else []
    coded = [name for name in columns if not names.is_model_name(name)]
    found = list(filter(is_named, coded))
    if is_followed(roles):
        found = found or columns.best(names.TRUTH) or coded
        few = [name for name in found if columns[name].distinct <= _MOST_CODES]
        return [name for name in few if _has_event_codes(columns[name])] or few
    return [name for name in found if _has_event_codes(columns[name])]


def _paired(roles: Roles, columns: Columns) -> list[Roles]:
    """os_time goes with os_status, and not with pfs_status."""
    events = _events(roles, columns)
    timings = _timings(roles, columns) if events else []
    pairs = [replace(timing, truth=event) for timing in timings for event in events]
    alike = [
        each
        for each in pairs
        if set(names.words(each.truth or "")) & set(names.words(each.duration or ""))
    ]
    return alike or pairs


def _codings(roles: Roles, truth: Profile) -> tuple[list[EventCoding], Caution | None]:
    """The evident coding, or else one for each code that could be the event, or else why not."""
    ignored = set(map(canonical, roles.ignored))
    held = [label for label in to_labels(truth.all_values).names if label not in ignored]
    labels = list(dict.fromkeys(without_case_variants(held).values()))
    try:
        return [coding_of(truth.name, labels, roles.positive, roles.censored)], None
    except InputError as error:
        refusal = error.caution
    found = []
    for label in labels if roles.positive is None and len(labels) <= _MOST_CODES else ():
        with suppress(InputError):
            found.append(coding_of(truth.name, labels, label, roles.censored))
    return (found, None) if len(found) > 1 else ([], refusal)


def _runs_with_time(column: Profile) -> bool:
    """Whether its name says that a higher value is a lower risk."""
    name = column.name
    if names.named(name, _RISK_WORD) and not names.named(name, r".*\b(time|days) to\b.*"):
        return False
    return names.named(name, _SURVIVAL) or (names_a_time(name) and column.finite.min() >= 0)


def as_model(column: Profile) -> ModelColumns:
    if column.is_numeric and _runs_with_time(column):
        return ModelColumns(column.name, prediction=column.name)
    return ModelColumns(column.name, score=column.name)


def _is_named_as_an_output(column: Profile) -> bool:
    name = column.name
    if not column.is_numeric or column.distinct <= 2 or names.named(name, _NO_OUTPUT):
        return False
    if names.says(name, names.PREDICTION_WORDS):
        return True
    if column.is_share and names.named(name, f"{_RISK_WORD}|{_SURVIVAL}"):
        return True
    return column.is_fractional and names.named(name, _RISK)


def _guessed_models(columns: Columns, truth: Profile, event: str) -> list[ModelColumns]:
    """The field's own names, and whatever would be taken as a score for a yes or no."""
    sides = {label: str(int(label.casefold() == event.casefold())) for label in truth.labels}
    own = columns.without()
    found = classifiers(own, own.read_as(truth.name, sides), ("0", "1"))
    scores = {model.score for model in found.models}
    return [
        as_model(column)
        for name, column in columns.items()
        if name in scores or _is_named_as_an_output(column)
    ]


def _concordance(roles: Roles, columns: Columns, name: str) -> float:
    """Of a column as a risk, on the sample."""
    try:
        durations = read_durations(columns.table.sampled, roles.duration, roles.start, roles.end)
    except InputError:
        return np.nan  # Said with its line when the table is read.
    scores = columns.all[name].numbers
    known = ~np.isnan(durations) & ~np.isnan(scores)
    if not known.any():
        return np.nan
    is_event = columns.all[roles.truth or ""].rows_with(roles.positive or "")
    follow_up = FollowUp.of(durations[known], is_event[known].astype(np.int8))
    return count_pairs(follow_up, scores[known]).harrell()


def _foresight(roles: Roles, columns: Columns) -> float:
    """How well the first output orders this event, in either direction."""
    lean = _concordance(roles, columns, roles.models[0].columns[0]) - 0.5
    return abs(float(np.nan_to_num(lean)))


def _directions(reading: Reading[Roles], columns: Columns) -> Readings:
    """An output is asked about if its values run against a name that does not say "risk"."""
    roles = reading.roles
    for model in roles.models:
        name = model.columns[0]
        if model.score and names.named(name, _SURELY_A_RISK):
            continue
        lean = _concordance(roles, columns, name) - 0.5
        if not (-lean if model.score else lean) > _CLEAR_DIRECTION:
            continue
        rivals = []
        for flag, meaning in (("score", "a risk"), ("prediction", "higher for a longer time")):
            turned = ModelColumns(name, score=name)
            if flag == "prediction":
                turned = ModelColumns(name, prediction=name)
            models = tuple(turned if each is model else each for each in roles.models)
            claim = Claim(f"'{name}'", meaning, option(flag, name))
            rivals.append(replace(reading, roles=replace(roles, models=models)).claiming(claim))
        return rivals
    return [reading]


def _timing_claim(roles: Roles) -> Claim:
    if roles.duration:
        return Claim("The duration", f"'{roles.duration}'", option("duration", roles.duration))
    options = f"{option('start', roles.start or '')} {option('end', roles.end or '')}"
    return Claim("The duration", f"from '{roles.start}' to '{roles.end}'", options)


def _completed(
    roles: Roles, columns: Columns, outputs: Sequence[Output], taken: Sequence[str]
) -> Readings:
    """`taken` are the columns of every rival duration and event, none of which is an output."""
    free = columns.without(*taken)
    roles = with_keys(replace(roles, task="survival"), free)
    truth = columns.all[roles.truth or ""]
    claims = (
        Claim("The event", f"'{truth.name}'", option("truth", truth.name)),
        _timing_claim(roles),
    )
    models = [
        ModelColumns(name, score=name) if kind == "score" else ModelColumns(name, prediction=name)
        for kind, name in outputs
    ]
    codings, refusal = _codings(roles, truth)
    if not models:
        models = _guessed_models(free, truth, codings[0].event if codings else "")
    reading = Reading(roles=replace(roles, models=tuple(models)), claims=claims, doubt=refusal)
    if not models:
        doubt = Caution(
            "No column is clearly a model's risk, chance of survival or predicted time.",
            use("{score} or {prediction}"),
        )
        return [reading.doubting(doubt)]
    readings = [
        replace(reading, roles=replace(reading.roles, positive=each.event)).claiming(
            Claim(f"The event in '{truth.name}'", f"'{each.event}'", option("positive", each.event))
        )
        for each in codings
    ]
    if len(readings) == 1 and not outputs:
        return _directions(readings[0], columns)
    if len(readings) > 1:
        readings.sort(key=lambda each: -_foresight(each.roles, columns))
    return readings or [reading]


def _holds_labels(column: Profile | None) -> bool:
    return column is None or not column.is_numeric or column.distinct <= 2


def _is_about_another(usual: Reading[Roles], taken: Sequence[str]) -> bool:
    """Whether the status and the duration are only features, beside another truth."""
    truth = usual.roles.truth
    if not truth or truth in taken:
        return False
    is_named = names.rank_of(truth, names.TRUTH) is not None
    return is_named or (usual.doubt is None and usual.roles.task != "regression")


def _beside_a_doubtful(
    usual: Reading[Roles], pairs: Sequence[Roles], columns: Columns, taken: Sequence[str]
) -> Readings:
    """Another truth that its outputs do not follow is only a rival, if the event has its own."""
    if usual.is_borne_out or not usual.roles.models:
        return []
    others = [*taken, usual.roles.truth or "", *usual.roles.output_columns]
    rivals = [each for pair in pairs for each in _completed(pair, columns, (), others)]
    rivals = [each for each in rivals if each.roles.models]
    return [usual, *rivals] if rivals else []


def _unasked(readings: Readings, usual: Reading[Roles]) -> Readings:
    roles = readings[0].roles
    timing = roles.duration or roles.end
    as_yes_or_no = Remedy("To judge it as yes or no all the same, use {task=binary}.")
    if roles.models:
        cause = (
            f"'{timing}' beside '{roles.truth}' was read as censored data, where a row with no "
            "event may only have been followed too briefly."
        )
        return [each.noting(Caution(cause, as_yes_or_no)) for each in readings]
    if usual.roles.truth != roles.truth or not usual.roles.models:
        return []
    cause = (
        f"'{timing}' beside '{roles.truth}' looks like censored data, which predicted labels "
        "cannot be judged on."
    )
    return [usual.doubting(Caution(cause, as_yes_or_no))]


def followed_readings(
    roles: Roles,
    columns: Columns,
    outputs: Sequence[Output],
    usual_readings: Callable[[Roles, Columns], Readings],
) -> Readings:
    """The readings as an outcome that takes time, or none if the table is not of that kind."""
    is_asked_for = is_followed(roles)
    if roles.task is not None and not is_asked_for:
        if roles.duration or roles.start or roles.end or roles.censored:
            raise InputError(f"The task {roles.task} has no follow-up.", use("{task=survival}"))
        return []
    pairs = _paired(roles, columns)
    if not pairs and is_asked_for:
        doubt = Caution(
            "No two columns are clearly an event and the time until it.",
            use("{truth} with {duration}, or with {start} and {end}"),
        )
        return [Reading(roles=replace(roles, task="survival"), doubt=doubt)]
    if not pairs:
        return []
    taken = [name for each in pairs for name in each.columns]
    usual = Reading(roles=roles)
    if not is_asked_for:
        with suppress(InputError):
            free = columns.without()
            usual = usual_readings(with_keys(roles, free), free)[0]
        if _is_about_another(usual, taken):
            return [] if outputs else _beside_a_doubtful(usual, pairs, columns, taken)
        if any(_holds_labels(columns.all.get(each.name)) for each in outputs):
            return _unasked([Reading(roles=pairs[0])], usual)
    readings = [each for pair in pairs for each in _completed(pair, columns, outputs, taken)]
    return readings if is_asked_for else _unasked(readings, usual)
