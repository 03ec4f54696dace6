"""The evidence that a column is the truth: from its name, and from the outputs that follow it."""

from collections.abc import Iterator, Sequence

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.agreement import (
    FOLLOWS,
    ROWS_TO_TELL,
    closeness,
    decides,
    has_same_mean,
    high_side,
    holds_labels,
    is_cut_from,
    is_difference,
    is_on_scale,
    kappa,
    marks_the_hits,
    tracks,
)
from modelacc_gui.data.guess.candidate import Candidate, predicts_an_amount
from modelacc_gui.data.guess.evidence import DECIMALS, Evidence, total
from modelacc_gui.data.guess.layouts import is_by_product, layout_of
from modelacc_gui.data.guess.models import Models
from modelacc_gui.data.guess.other_truths import has_held_out_mate
from modelacc_gui.data.profile import MANY_CLASSES, MOST_UNNAMED, Columns, correlation
from modelacc_gui.data.roles import ModelColumns
from modelacc_gui.metrics.diagnosis.same_order import SAME_ORDER, rank_correlation

ENOUGH = 3.0
"""With less evidence than this, the truth may as well be in another file."""

# From its name.
_ONLY_THE_ROLES_WORD = (20.0, 7.0, 4.0)
"""One for each of the first patterns in `conventions.TRUTH`."""
_TRUTH_WORD = 6.0
_WEAK_WORD = 1.0
_ATTRIBUTE = -3.0
_ALGORITHM_WORD = -3.0
_PROSE = -6.0
_DERIVED = -2.5
_SCORE_WORD = -2.0
_ANOTHER_ROLE = -12.0
# From the outputs.
_FULL_AGREEMENT = 8.0
_NAMED_FOR_IT = 4.0
_NAMED_FOR_ANOTHER = -4.0
_ERROR_IS_MEASURED_FROM_IT = 8.0
_NAMES_ITS_CLASSES = 4.0
_SAME_SUBJECT = 2.0
_SAME_VALUES = 1.5
_SAME_MEAN = 1.0
_NOTHING_ELSE = 1.5
_LIKE_A_FEATURE = -6.0
_OF_THE_TRAINING_ROWS = -6.0
_RESCALED = -8.0
_NAMED_LIKE_THE_MODELS = -5.0
_FINER_THAN_A_MEASUREMENT = -5.0
_MADE_FROM_A_SCORE = -6.0
_HAS_NO_PROBABILITY = -10.0

_OUT_OF_REACH = 18.0
_MOST_TRIED = 5
_MOST_LEADS = 4
_DIGITS_OF_A_FIT = 7
"""As a 32-bit float is written out. Few things are measured so finely."""
_FEWER_DIGITS = 3


def for_truth(name: str, weight: float, why: str) -> Evidence:
    return Evidence(column=name, role="truth", weight=weight, why=why)


def by_name(column: Profile) -> Iterator[Evidence]:
    name = column.name
    rank = names.rank_of(name, names.TRUTH[: len(_ONLY_THE_ROLES_WORD)])
    if names.named(name, "true") and not column.is_share:
        rank = 0  # As a share, it may be the probability of the class true.
    if rank is not None:
        # SAS numbers its rows under Obs.
        yield for_truth(name, _ONLY_THE_ROLES_WORD[-1 if column.is_counter else rank], "its name")
    elif _has_another_role(column):
        yield for_truth(name, _ANOTHER_ROLE, "named for another role")
    elif names.says_truth(name):
        yield for_truth(name, _TRUTH_WORD, "its name")
    elif names.named(name, names.MAYBE_TRUTH):
        yield for_truth(name, _WEAK_WORD, "its name")
    elif names.is_model_name(name):
        yield for_truth(name, _SCORE_WORD, "named like a score")
    elif names.named(name, names.ATTRIBUTE) and not names.named(name, "(is|has) .*"):
        yield for_truth(name, _ATTRIBUTE, "named like a feature")
    if column.is_prose:
        yield for_truth(name, _PROSE, "it holds a text for each row, and no classes")
    if names.named(name, names.DERIVED) and names.says_truth(name):
        yield for_truth(name, _DERIVED, "made from another column")
    if names.named(name, names.MODEL_COLUMN) and not column.is_numeric:
        yield for_truth(name, _LIKE_A_FEATURE, "it names models")
    elif names.named(name, names.ALGORITHM) and not names.says_truth(name):
        yield for_truth(name, _ALGORITHM_WORD, "named for an algorithm")


def _has_another_role(column: Profile) -> bool:
    name = column.name
    if names.named(name, names.RIGHT_OR_WRONG):
        return column.distinct <= 2
    if names.says_output(name) and not names.named(name, "response"):
        return True
    if names.says_truth(name):
        return names.named(name, rf"{names.ABOUT_AN_ERROR}|last .+|.*\b({names.PAST_VALUE})\b.*")
    if names.named(name, rf".*\b({names.PAST_VALUE}|logits?)\b.*"):
        return True
    is_id = names.rank_of(name, names.ID) is not None and not names.named(name, names.CATEGORY_ID)
    return is_id or names.named(name, names.ABOUT_AN_ERROR)


def is_borne_out(truth: Profile, found: Models) -> bool:
    """Whether the leading output follows it, and not because it was made from a score."""
    if found.lead is None or not found.lead.beats_chance:
        return False
    return not any(is_cut_from(truth, each.column) for each in found.taken)


def by_outputs(truth: Profile, found: Models, columns: Columns) -> Iterator[Evidence]:
    """The evidence for a truth that comes from its outputs.

    `columns` are the free ones, without the truth.
    """
    name = truth.name
    if found.lead is None:
        return
    outputs = [columns.all[each] for model in found.models for each in model.columns]
    if _has_its_own_score(truth, columns) and any(
        _has_its_own_score(each, columns) for each in columns.values()
    ):
        yield for_truth(name, _MADE_FROM_A_SCORE, "one of several labels cut from their scores")
        return
    if truth.distinct == 2 and any(decides(output, truth) for output in outputs):
        yield for_truth(name, _MADE_FROM_A_SCORE, "a threshold gives it exactly")
        if any(is_cut_from(truth, each) or _is_its_label(name, each.name) for each in outputs):
            return  # That they agree then says nothing.
    if not (found.lead.beats_chance or found.lead.by_name):
        return
    among = [truth, *columns.values()]
    subjects = _subjects_of(found.lead.name, among)
    if not subjects and any(_subjects_of(each.name, among) == [name] for each in outputs):
        subjects = [name]
    if name in subjects:
        yield for_truth(name, _NAMED_FOR_IT, "outputs are named for it")
    elif subjects:
        yield for_truth(name, _NAMED_FOR_ANOTHER, "outputs are named for another column")
    if subjects == [name]:
        # Which of two outcomes is meant does not depend on which has the better model.
        yield for_truth(name, _FULL_AGREEMENT, "outputs are named for it")
    else:
        yield for_truth(name, _FULL_AGREEMENT * found.lead.agreement, "the outputs follow it")
        yield from _by_shared_values(truth, found.lead, found.models)
    if found.lead.kind == "quantity":
        yield from _by_estimates(truth, found.lead.column, outputs, columns)
    flags = [columns[each] for each in columns.matching(names.ABOUT_AN_ERROR)]
    if any(
        marks_the_hits(flag, output, truth)
        for flag in flags
        if flag.distinct == 2
        for output in outputs
    ):
        yield for_truth(name, _ERROR_IS_MEASURED_FROM_IT, "errors are measured from it")
    if _is_a_rescaled_copy(truth, columns):
        yield for_truth(name, _RESCALED, "another truth on another scale")
    if has_held_out_mate(name, columns):
        yield for_truth(name, _OF_THE_TRAINING_ROWS, "the held-out rows have a truth of their own")
    rest = [each for each in columns.values() if each not in outputs]
    if not names.says_truth(name) and name not in subjects:
        yield from _like_a_model(truth, found.lead, outputs, columns)
    if total(by_name(truth)) <= 0 and name not in subjects:
        yield from _against_the_unnamed(truth, found.lead, rest)
    if all(map(_has_another_role, rest)):
        yield for_truth(name, _NOTHING_ELSE, "no other column could be")


def _is_a_rescaled_copy(truth: Profile, columns: Columns) -> bool:
    """Whether it restates a truth that has an output on its own scale."""
    if not names.named(truth.name, names.DERIVED):
        return False
    outputs = [columns[name] for name in columns.numeric() if names.says_output(name)]
    return any(
        rank_correlation(truth.numbers, original.numbers) >= SAME_ORDER
        and any(is_on_scale(output, original) for output in outputs)
        for original in columns.values()
        if names.says_truth(original.name)
    )


def _has_its_own_score(label: Profile, columns: Columns) -> bool:
    """Whether a threshold on a score that is named for it gives it exactly."""
    if label.distinct != 2 or names.says_truth(label.name) or len(label.texts) < ROWS_TO_TELL:
        return False
    scores = [name for name in columns if _subjects_of(name, [label])]
    return any(high_side(columns[name], label) for name in scores if columns[name].is_share)


def _is_its_label(name: str, score: str) -> bool:
    """xgb_label was made from xgb_probability, even where that sure model leaves a gap."""
    is_a_label = names.named(name, ".+ (label|class)") and not names.says_truth(name)
    return is_a_label and names.stem(name) == names.stem(score)


def _like_a_model(
    truth: Profile, lead: Candidate, outputs: Sequence[Profile], columns: Columns
) -> Iterator[Evidence]:
    """Models follow each other better than they follow the truth."""
    algorithms = [each.name for each in outputs if names.named(each.name, names.ALGORITHM)]
    ends = [names.words(name)[-1:] for name in algorithms if len(names.words(name)) > 1]
    own = names.words(truth.name)
    is_of_the_family = len(own) > 1 and ends.count(own[-1:]) > 1
    if is_of_the_family or (algorithms and names.named(truth.name, names.ALGORITHM)):
        yield for_truth(truth.name, _NAMED_LIKE_THE_MODELS, "named like the models")
    if lead.kind != "quantity" or truth.digits < _DIGITS_OF_A_FIT:
        return
    unnamed = [columns[name] for name in columns.numeric() if not names.sounds_like_a_model(name)]
    followed = [each for each in unnamed[:MOST_UNNAMED] if closeness(truth, each) > FOLLOWS]
    if any(each.digits <= truth.digits - _FEWER_DIGITS for each in followed):
        yield for_truth(truth.name, _FINER_THAN_A_MEASUREMENT, "it estimates a rounder column")


def _against_the_unnamed(
    truth: Profile, lead: Candidate, rest: Sequence[Profile]
) -> Iterator[Evidence]:
    """Predictions are often saved beside their features and no truth, and follow some of those."""
    if _is_of_something_else(lead, truth):
        yield for_truth(truth.name, _LIKE_A_FEATURE, "the outputs are on another scale")
    if any(_is_its_namesake(each, lead.column, truth) for each in rest):
        yield for_truth(truth.name, _LIKE_A_FEATURE, "the outputs are like another column")
    labels = [each for each in rest if not each.is_numeric and each.distinct <= MANY_CLASSES]
    predicted = [each for each in labels if names.is_plain_prediction(each.name)]
    if not all(holds_labels(each, truth.labels) for each in predicted):
        yield for_truth(truth.name, _LIKE_A_FEATURE, "other classes are predicted")


def _is_its_namesake(column: Profile, output: Profile, truth: Profile) -> bool:
    """Whether a column has the output's subject and its several classes, which the truth lacks."""
    subject = set(names.stem(output.name))
    if not subject or not subject <= set(names.words(column.name)) - set(names.words(truth.name)):
        return False
    if _has_another_role(column) or not 2 < column.distinct <= MANY_CLASSES:
        return False
    return holds_labels(output, column.labels) and not holds_labels(output, truth.labels)


def _is_of_something_else(lead: Candidate, truth: Profile) -> bool:
    if lead.kind == "quantity":
        return not is_on_scale(lead.column, truth)
    return lead.kind == "score" and predicts_an_amount(lead.column)


def _by_estimates(
    truth: Profile, lead: Profile, outputs: Sequence[Profile], columns: Columns
) -> Iterator[Evidence]:
    if names.says(lead.name, names.PROBABILITY_WORDS - {"p"}):
        yield for_truth(truth.name, _HAS_NO_PROBABILITY, "a quantity has no probability")
    errors = columns.matching(names.ABOUT_AN_ERROR)
    # An error is as far from its model as from the truth, so only the name can tell which is which.
    ends = [lead] if names.named(truth.name, names.ALGORITHM) else outputs
    if any(is_difference(columns[name], output, truth) for name in errors for output in ends):
        yield for_truth(truth.name, _ERROR_IS_MEASURED_FROM_IT, "errors are measured from it")


def _by_shared_values(
    truth: Profile, lead: Candidate, models: Sequence[ModelColumns]
) -> Iterator[Evidence]:
    output = lead.column
    if any(len(model.class_scores) > 1 for model in models) and not truth.is_numeric:
        yield for_truth(truth.name, _NAMES_ITS_CLASSES, "outputs name its classes")
    if lead.kind == "quantity":
        is_alike = closeness(output, truth) > tracks(output, truth) / 2
    else:
        is_telling = not truth.is_numeric or min(truth.distinct, output.distinct) > 2
        is_alike = lead.kind == "label" and is_telling
    if is_alike:
        yield for_truth(truth.name, _SAME_VALUES, "outputs share its values")
    if not lead.by_name:
        return
    if output.is_fractional and has_same_mean(output, truth):
        yield for_truth(truth.name, _SAME_MEAN, "outputs match its mean")
    subject = set(names.stem(output.name))
    if subject and subject <= set(names.words(truth.name)) and is_on_scale(output, truth):
        yield for_truth(truth.name, _SAME_SUBJECT, "outputs share its subject")


def _subjects_of(output: str, among: Sequence[Profile]) -> list[str]:
    """The columns that an output is named for, as flow_pred is for flow."""
    if not names.is_model_name(output):
        return []
    about = [each.name for each in among if names.is_about(output, each.name)]
    return [name for name in about if name != output and not names.says_output(name)]


def worth_trying(columns: Columns, named: Sequence[Profile]) -> list[str]:
    """The few columns that a whole reading is made for. `named` are the outputs that were given."""
    said = [column for name, column in columns.items() if names.is_model_name(name)]
    said.sort(key=lambda column: (not names.says_output(column.name), column.is_fractional))
    algorithms = [column for name, column in columns.items() if names.is_algorithm(name)]
    shares = [column for column in columns.values() if column.is_share]
    leads = (named or said or algorithms or shares)[:_MOST_LEADS]
    layout = layout_of(columns)
    promise = {}
    for place, (name, column) in enumerate(columns.items()):
        weight = total(by_name(column))
        if weight <= _ANOTHER_ROLE or (weight <= 0 and column.distinct < 2):
            continue
        if is_by_product(name, layout):
            continue
        if any(_subjects_of(lead.name, [column]) for lead in leads):
            weight += _NAMED_FOR_IT
        if len(algorithms) > 1 and weight < 0 and names.named(name, names.ALGORITHM):
            weight += _NAMED_LIKE_THE_MODELS
        if weight > 0 or place < MOST_UNNAMED:
            agreements = [_rough_agreement(lead, column) for lead in leads if lead is not column]
            promise[name] = weight + _FULL_AGREEMENT * max(agreements, default=0.0)
    ranked = sorted(promise, key=lambda name: -round(promise[name], DECIMALS))[:_MOST_TRIED]
    return [name for name in ranked if promise[ranked[0]] - promise[name] < _OUT_OF_REACH]


def _rough_agreement(output: Profile, truth: Profile) -> float:
    if output.is_numeric and truth.distinct == 2:
        return tracks(output, truth)
    if output.is_share and not truth.is_fractional and truth.distinct <= MANY_CLASSES:
        # It may be the probability of any one of the classes.
        each = (truth.rows_with(label).astype(float) for label in truth.labels)
        return max((correlation(output.numbers, rows) for rows in each), default=0.0)
    if output.is_numeric and truth.is_numeric:
        return closeness(output, truth)
    if output.is_fractional or truth.is_fractional:
        return 0.0
    return kappa(output.meanings, truth.meanings)
