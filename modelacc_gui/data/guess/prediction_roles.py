"""Guessing the roles in a table of predictions.

A known tool's layout may declare the truth. Otherwise each likely column is supposed to be the
truth in turn, with the task and the models that follow from that. Each such reading is scored by
the evidence for its truth and for its leading output, and one decision is taken at the end.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from modelacc_gui.data import conventions as names
from modelacc_gui.data.guess import forks, truth
from modelacc_gui.data.guess.agreement import ROWS_TO_TELL, is_relabelling, marks_the_hits
from modelacc_gui.data.guess.candidate import ENOUGH, for_output
from modelacc_gui.data.guess.evidence import Claim, Reading, contenders, decide, total, weightiest
from modelacc_gui.data.guess.follow_up import followed_readings, is_followed
from modelacc_gui.data.guess.graded_roles import guess_graded, named_grades, with_graded_reading
from modelacc_gui.data.guess.label_guesses import classes_of, with_ignored, with_label_map
from modelacc_gui.data.guess.layouts import declared_truths, layout_of
from modelacc_gui.data.guess.models import Models, classifiers, regressors
from modelacc_gui.data.guess.multilabel_roles import guess_multilabel
from modelacc_gui.data.guess.other_outcomes import not_judged, other_outcomes
from modelacc_gui.data.guess.points import with_points
from modelacc_gui.data.guess.structure_roles import STRUCTURE_REASONS, offers, with_keys
from modelacc_gui.data.guess.tasks import Supposition, suppose
from modelacc_gui.data.guess.unit_roles import guess_by_unit, is_free_text
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import Guess, Output, Roles
from modelacc_gui.data.table import Table
from modelacc_gui.errors import Caution, InputError, option, use
from modelacc_gui.records import replace
from modelacc_gui.wording import listing, shorten

_NO_TRUTH = "No column is clearly the truth."
_OF_ROWS: tuple[forks.Fork, ...] = (forks.weights, forks.counts, forks.long_form, forks.groups)


def guess_roles(table: Table, given: Roles, outputs: Sequence[Output] = ()) -> Guess[Roles]:
    """Fill in whatever `given` leaves open. `outputs` are the model columns that were named."""
    outputs = list(dict.fromkeys(outputs))
    if not given.models and (by_unit := guess_by_unit(table, given, outputs)):
        return by_unit
    guess = _guess_by_row(table, given, outputs)
    if guess.doubt is None and given == Roles() and not outputs:
        return _beside_grades(guess, table)
    if guess.doubt is None or given.task:
        return guess
    columns = Columns(table)
    if not (guess.roles.models or given.truth or outputs) and named_grades(columns):
        return guess_graded(columns, columns.claim_roles(given), [])
    has_truth = guess.roles.truth and not guess.doubt.cause.startswith(_NO_TRUTH)
    if has_truth and (given.truth or not is_free_text(columns[guess.roles.truth or ""])):
        return guess
    scores = [_claimed(output, columns) for output in outputs if output.kind == "score"]
    return with_graded_reading(guess, guess_graded(columns, columns.claim_roles(given), scores))


def _beside_grades(guess: Guess[Roles], table: Table) -> Guess[Roles]:
    """Outputs that do not follow their truth are only a rival to grades of something else."""
    columns = Columns(table)
    grades = [columns[name] for name in named_grades(columns.without(*guess.roles.columns))]
    found = _weighed_outputs(guess.roles, columns) if grades else None
    if found is None:
        return guess
    column = columns[guess.roles.truth or ""]
    if truth.is_borne_out(column, found):
        return guess
    outputs = [columns[name] for name in guess.roles.output_columns]
    if any(marks_the_hits(grade, output, column) for grade in grades for output in outputs):
        return guess
    graded = guess_graded(columns, Roles(), [])
    if graded.doubt:
        return guess
    as_predictions = Claim("What is judged", f"'{column.name}'", option("truth", column.name))
    as_grades = Claim("What is judged", f"the grade '{grades[0].name}'", "{task=graded}")
    return decide(
        [
            Reading(roles=guess.roles, claims=(as_predictions,)),
            Reading(roles=graded.roles, claims=(as_grades,)),
        ]
    )


def _guess_by_row(table: Table, given: Roles, outputs: Sequence[Output]) -> Guess[Roles]:
    columns = Columns(table)
    roles = columns.claim_roles(given)
    outputs = [_claimed(output, columns) for output in outputs]
    if roles.models:
        models = tuple(model.with_columns(table.find) for model in roles.models)
        roles = replace(roles, models=models)
        if roles.has_grades:
            return Guess(roles)
        return Guess(roles, notes=offers(roles, columns), unused=_unused(roles, columns))
    if roles.truth in [output.name for output in outputs]:
        raise InputError(f"'{roles.truth}' cannot be both the truth and a model's output.")
    if followed := followed_readings(roles, columns, outputs, partial(_readings, outputs=outputs)):
        return decide(_forked(followed, columns, _OF_ROWS))
    roles = with_keys(roles, columns)
    in_table = [output for output in outputs if output.name in columns.all]
    if labelled := guess_multilabel(roles, columns, in_table):
        return decide(_forked([Reading(roles=labelled)], columns, _OF_ROWS))
    steps = [forks.minus_one, *_OF_ROWS]
    if not outputs:
        steps.append(forks.other_subjects)
    if not outputs and not roles.confidence:
        steps += [forks.confidence, forks.unmatched_probabilities, forks.strange_answers]
    guess = decide(_forked(_readings(roles, columns, outputs), columns, steps))
    if guess.doubt:
        return guess
    roles = with_points(guess.roles, columns, were_models_named=bool(outputs))
    return replace(guess, roles=roles, unused=_unused(roles, columns))


def with_other_roles(table: Table, roles: Roles) -> Guess[Roles]:
    """The truth and the models are known. Guess the rest."""
    if roles.has_grades:
        return Guess(roles)
    columns = Columns(table)
    for name in roles.columns:
        columns.claim(name)
    guess = decide(_forked([Reading(roles=with_keys(roles, columns))], columns, _OF_ROWS))
    return replace(guess, unused=_unused(guess.roles, columns))


def _claimed(output: Output, columns: Columns) -> Output:
    if output.name in columns.table.arrays:
        return output
    return output._replace(name=columns.claim(output.name) or "")


def _forked(
    readings: forks.Readings, columns: Columns, steps: Sequence[forks.Fork]
) -> forks.Readings:
    found = [reading for reading in readings if reading.roles.models]
    for step in steps:
        found = [fork for reading in found for fork in step(reading, columns)]
    return found + [reading for reading in readings if not reading.roles.models]


def _readings(roles: Roles, columns: Columns, outputs: Sequence[Output]) -> forks.Readings:
    """One for each column that may be the truth, with no evidence left to part them."""
    truths = [roles.truth] if roles.truth else declared_truths(columns)
    is_known = bool(truths)
    notes: list[Caution] = []
    if not is_known:
        named = [columns.all[output.name] for output in outputs if output.name in columns.all]
        tried = truth.worth_trying(columns, named)
        weighed = [_weighed(replace(roles, truth=name), columns, outputs) for name in tried]
        close = _close(weighed, columns)
        if not close or not (close[0].roles.models or _is_supported(close[0])):
            return [Reading(roles=roles, doubt=_no_truth(columns))]
        equals, lesser = other_outcomes(close[0], weighed, columns)
        truths = _distinct_truths([*close, *equals], columns)
        notes = [not_judged(each) for each in lesser if each not in close]
    readings = []
    for name in truths:
        reading = _final(replace(roles, truth=name), columns, outputs, len(truths) == 1)
        reading = reading.noting(*notes)
        readings.append(reading.claiming(Claim("The truth", f"'{name}'", option("truth", name))))
    if is_known:
        return readings
    is_unrivalled_feature = len(truths) == 1 and _could_be_features(close[0].roles, columns)
    if any(map(_is_supported, close)) and not is_unrivalled_feature:
        return readings
    if not close[0].is_borne_out:
        return [Reading(roles=roles, doubt=_no_truth(columns))]
    return [replace(readings[0], doubt=_no_truth(columns, truths))]


def _close(readings: forks.Readings, columns: Columns) -> forks.Readings:
    """Where names point one way and values another, only the truth's own word settles it."""
    close = contenders(readings)
    if not close or not close[0].roles.models:
        return close
    if close[0].is_borne_out:
        if not _is_one_of_the_models(close[0].roles, columns):
            return close
        said = [each for each in readings if names.says_truth(each.roles.truth or "")]
        return close + [each for each in said[:1] if each not in close]
    if names.rank_of(close[0].roles.truth or "", names.TRUTH[:1]) is not None:
        return close
    rivals = [each for each in readings if each.is_borne_out and _is_supported(each)]
    if any(map(names.says_output, close[0].roles.output_columns)):
        rivals = [each for each in rivals if not _could_be_features(each.roles, columns)]
    return close + [each for each in rivals if each not in close]


def _is_one_of_the_models(roles: Roles, columns: Columns) -> bool:
    """Models agree with each other even if their truth is in another code, which none follows."""
    if total(truth.by_name(columns[roles.truth or ""])) > 0:
        return False
    return len(roles.models) > 1 and not all(map(names.says_output, roles.output_columns))


def _weighed(roles: Roles, columns: Columns, outputs: Sequence[Output]) -> Reading[Roles]:
    """The reading in which this is the truth, with its evidence, from the sample alone."""
    column = columns[roles.truth or ""]
    evidence = list(truth.by_name(column))
    reading = Reading(roles=roles)
    of_output = for_output("", ENOUGH, "a well-named truth may lack a model")
    with suppress(InputError):
        supposed = suppose(roles, columns, outputs, is_final=False)
        reading = _marked(supposed)
        evidence += truth.by_outputs(supposed.truth, supposed.found, supposed.columns)
        if lead := supposed.found.lead:
            # Its values have spoken already, in the evidence for the truth.
            of_output = for_output(lead.name, max(ENOUGH, total(lead.by_name)), "its name")
    return replace(reading, evidence=(*evidence, of_output))


def _final(
    roles: Roles, columns: Columns, outputs: Sequence[Output], is_alone: bool
) -> Reading[Roles]:
    try:
        return _marked(suppose(roles, columns, outputs, is_final=True))
    except InputError as error:
        if is_alone:
            raise
        return Reading(roles=roles, doubt=error.caution)


def _marked(supposed: Supposition) -> Reading[Roles]:
    is_borne_out = truth.is_borne_out(supposed.truth, supposed.found)
    return replace(supposed.reading, is_borne_out=is_borne_out)


def _is_supported(reading: Reading[Roles]) -> bool:
    return total(each for each in reading.evidence if each.role == "truth") >= truth.ENOUGH


def _could_be_features(roles: Roles, columns: Columns) -> bool:
    """Two columns may follow each other, when no name says that either is special."""
    column = columns[roles.truth or ""]
    if total(truth.by_name(column)) > 0:
        return False
    # In a few rows, columns may follow each other by chance. With no header, that is all there is.
    is_short = len(column.texts) < ROWS_TO_TELL and not column.name.isdigit()
    return all(
        (is_short or model.columns == [model.prediction])
        and model.name in columns
        and not names.sounds_like_a_model(names.without_subject(model.name, column.name))
        for model in roles.models
    )


def _distinct_truths(close: forks.Readings, columns: Columns) -> list[str]:
    """A class's name and its number are one truth."""
    found: dict[str, Reading[Roles]] = {}
    for reading in close:
        name = reading.roles.truth or ""
        is_swap = any(each in reading.roles.output_columns for each in found)
        twins = [each for each in found if is_relabelling(columns[name], columns[each])]
        if is_swap or not twins:
            found[name] = reading
        elif found[twins[0]].doubt and not reading.doubt:
            del found[twins[0]]
            found[name] = reading
    return list(found)


def _no_truth(columns: Columns, likeliest: Sequence[str] = ()) -> Caution:
    others = [name for name in columns if not names.is_model_name(name)]
    # A truth is most often written beside its predictions.
    header = list(columns.all)
    first_output = next((header.index(name) for name in columns if names.says_output(name)), 0)
    others.sort(key=lambda name: abs(header.index(name) - first_output))
    candidates = list(dict.fromkeys([*likeliest, *others]))
    among = f" The candidates are {listing(candidates)}." if candidates else ""
    return Caution(
        f"{_NO_TRUTH}{among} If it is in another file, join that.",
        use("{truth}, or {join=FILE} {on=ID}"),
    )


def _weighed_outputs(roles: Roles, columns: Columns) -> Models | None:
    """The evidence for every output, as it is when these roles are guessed."""
    if not roles.truth or not roles.models:
        return None
    if roles.task == "multilabel" or roles.has_grades or is_followed(roles):
        return None
    free = columns.without(
        *(name for role in roles.named_columns() for name in roles.columns_of(role))
    )
    free.update({name: columns.all[name] for name in roles.output_columns})
    if roles.task == "regression":
        return regressors(free, free.all[roles.truth])
    with_ignored(roles, free, is_final=False)
    classes = classes_of(free.all[roles.truth], is_final=False)
    with_label_map(roles, free, classes)
    try:
        return classifiers(free, free.all[roles.truth], classes)
    except InputError:
        return None


def _unused(roles: Roles, columns: Columns) -> tuple[str, ...]:
    found = _weighed_outputs(roles, columns)
    return found.unused(roles.columns) if found else ()


def reasons_for(roles: Roles, table: Table) -> dict[str, str]:
    """The weightiest evidence for each column's role, and a word on each unused output."""
    columns = Columns(table)
    reasons: dict[str, str] = {}
    for role in roles.named_columns():
        reasons |= dict.fromkeys(roles.columns_of(role), STRUCTURE_REASONS.get(role, "its name"))
    reasons |= dict.fromkeys(roles.columns_of("points"), "in a probability's order")
    for model in roles.models:
        reasons |= {name: f"it names '{shorten(label, 14)}'" for label, name in model.class_scores}
        reasons |= dict.fromkeys(model.by_position, "a score for each class")
    reasons |= {name: f"truth of '{shorten(label, 14)}'" for label, name in roles.label_truths}
    is_whole = set(roles.columns) <= set(table.columns)
    found = _weighed_outputs(roles, columns) if is_whole else None
    if found is None or not roles.truth:
        return reasons
    reasons |= dict.fromkeys(found.unused(roles.columns), "looks like an output")
    for each in found.candidates:
        if each.name in roles.output_columns and each.weight > 0:
            reasons.setdefault(each.name, weightiest(each.evidence))
    column = columns.all[roles.truth]
    evidence = [
        *truth.by_name(column),
        *truth.by_outputs(column, found, columns.without(column.name)),
    ]
    reasons[column.name] = weightiest(evidence) if total(evidence) > 0 else ""
    if column.name in declared_truths(columns):
        layout = layout_of(columns)
        reasons[column.name] = layout.why if layout else "the file marks it so"
    return reasons
