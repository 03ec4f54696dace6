"""The truth and the models of a table whose every row has one class."""

from collections.abc import Collection
from itertools import chain

import numpy as np

from modelacc_gui.data.conventions import says
from modelacc_gui.data.labels import in_order
from modelacc_gui.data.limits import check_limit
from modelacc_gui.data.roles import AGAINST_THE_REST, ModelColumns, SettledRoles
from modelacc_gui.data.tables.abstentions import mark_abstentions
from modelacc_gui.data.tables.cells import Outcomes, RoleCells
from modelacc_gui.data.tables.classes import (
    choose_positive,
    find_class,
    present,
    spelling_map,
    two_classes,
)
from modelacc_gui.data.tables.percentages import with_percent_scale
from modelacc_gui.data.tables.predictions import NO_ANSWER, Outputs
from modelacc_gui.errors import Caution, InputError, Remedy
from modelacc_gui.metrics.arrays import Floats, Ints, tally
from modelacc_gui.metrics.multiclass.class_rates import most_probable, probability_fault
from modelacc_gui.records import replace
from modelacc_gui.wording import counted, listing

_LOGIT_WORDS = {"logit", "logits"}
_SAME_TOTAL = 0.02


def _needed(model: ModelColumns, roles: SettledRoles) -> list[str]:
    """A binary model with scores is judged by its threshold, not by its label column."""
    own = [name for name in model.columns if name not in model.by_position]
    if roles.task == "binary" and len(model.columns) > 1 and not model.score_is_of_prediction:
        return [name for name in own if name != model.prediction]
    return own


def _classes_by_position(cells: RoleCells, seen: Collection[str]) -> dict[str, tuple[str, ...]]:
    """The class of each position, for each model that gives a list."""
    found = {}
    for name, columns in cells.vectors.items():
        numbered = tuple(map(str, range(len(columns))))
        if len(columns) == 1:
            continue
        if set(seen) <= set(numbered):
            found[name] = numbered
        elif len(seen) == len(columns):
            found[name] = in_order(seen)
            cells.warnings.append(
                f"The scores of '{name}' were taken to be in the order {listing(found[name])}."
            )
        else:
            raise InputError(
                f"'{name}' has {len(columns)} scores in each row, but nothing says which of the "
                f"classes {listing(in_order(seen))} each is for."
            )
    return found


def _against_the_rest(cells: RoleCells, classes: tuple[str, ...]) -> tuple[str, str]:
    positive = cells.roles.positive and find_class(cells.roles.positive, classes)
    if not positive:
        raise InputError(
            f"A binary task needs two classes, not {len(classes)}: {listing(classes)}.",
            AGAINST_THE_REST,
        )
    others = [name for name in classes if name != positive]
    cells.warnings.append(f"{listing(others)} all count as negative, against '{positive}'.")
    return f"not {positive}", positive


def _encode(
    cells: RoleCells,
) -> tuple[tuple[str, ...], dict[str, Ints], dict[str, tuple[str, ...]]]:
    """The classes, each label column as codes into them, and the classes of each list."""
    roles = cells.roles
    predicted = dict(cells.labels)
    known = cells.like.classes if cells.like else ()
    counts = present(predicted.pop(roles.truth)) if roles.truth else dict.fromkeys(known, 1.0)
    class_of, notes = spelling_map(counts, predicted)
    cells.warnings += notes
    seen = list(set(class_of.values()))
    positions = _classes_by_position(cells, seen)
    scored = [label for model in roles.models for label, _ in model.class_scores]
    scored += chain(*positions.values())
    classes = in_order({*seen, *(find_class(label, seen) or label for label in scored)})
    classes = tuple(dict.fromkeys([*known, *classes]))
    check_limit("classes", len(classes), f"The column '{roles.truth}'")
    if roles.task == "binary" and len(classes) > 2:
        rest, positive = classes = _against_the_rest(cells, classes)
        class_of = {label: name if name == positive else rest for label, name in class_of.items()}
    classes = two_classes(classes, roles.positive)
    place = {label: classes.index(name) for label, name in class_of.items()}
    codes = {
        name: each.recode(lambda label: place.get(label, -1)) for name, each in cells.labels.items()
    }
    return classes, codes, positions


def _with_scale_of_list(outputs: Outputs, cells: RoleCells) -> Outputs:
    if not probability_fault(outputs.score_columns):
        return outputs
    if not says(outputs.name, _LOGIT_WORDS):
        # Votes, percentages and one sigmoid for each class are never negative, as logits are.
        if all(column.min() >= 0 for column in outputs.score_columns):
            return outputs
        cells.warnings.append(
            f"The rows of '{outputs.name}' are no probabilities, so they were read as logits, "
            "through a softmax."
        )
    return replace(outputs, scale="logit")


def _with_confidence(model: ModelColumns, labels: Ints, cells: RoleCells) -> Outputs:
    sure = cells.numbers[model.score or ""]
    if cells.roles.task != "binary":
        return Outputs(model.name, labels=labels, confidence=sure)
    cells.warnings.append(
        f"'{model.score}' is the confidence in '{model.prediction}', so each row's score for "
        "the other class is one minus it."
    )
    # Rounded, so that 1 - 0.7168 ties with a 0.2832 elsewhere as it does on paper.
    other = np.round(1 - sure, 15)
    return Outputs(
        model.name, class_scores=tuple(np.where(labels == code, sure, other) for code in (0, 1))
    )


def _with_class_scores(
    name: str,
    labels: Ints | None,
    by_class: dict[str | None, Floats],
    classes: tuple[str, ...],
    cells: RoleCells,
) -> Outputs:
    scores = tuple(by_class.get(each) for each in classes)
    if all(column is None for column in scores):
        if labels is None:
            raise InputError(f"The model '{name}' has no column for {listing(classes)}.")
        return Outputs(name, labels=labels)
    if cells.roles.task == "binary":
        return Outputs(name, class_scores=scores)
    if missing := [each for each in classes if each not in by_class]:
        cells.warnings.append(f"The model '{name}' has no score column for {listing(missing)}.")
    return Outputs(
        name, labels=most_probable(scores) if labels is None else labels, class_scores=scores
    )


def _with_joint_scale(outputs: Outputs, columns: list[str], cells: RoleCells) -> Outputs:
    """Logits mean something only against each other, and so do two free-running margins."""
    if not probability_fault(outputs.score_columns):
        return outputs
    if all(says(name, _LOGIT_WORDS) for name in columns):
        return replace(outputs, scale="logit")
    if len(columns) > 2 or cells.roles.task != "binary" or outputs.are_probabilities:
        return outputs
    with np.errstate(invalid="ignore"):
        totals = np.add(*outputs.score_columns)
    # Percentages and votes have one total, so either column already says everything.
    if np.allclose(totals, totals[0], rtol=_SAME_TOTAL):
        return outputs
    return replace(outputs, scale="margin")


def _classifier(
    model: ModelColumns,
    cells: RoleCells,
    classes: tuple[str, ...],
    labels: Ints | None,
    positions: tuple[str, ...],
) -> Outputs:
    if model.score and model.score_is_of_prediction and labels is not None:
        return _with_confidence(model, labels, cells)
    if model.score and cells.roles.task == "binary":
        outputs = Outputs(model.name, values=cells.numbers[model.score])
        return with_percent_scale(outputs, [model.score], cells)
    if model.by_position and not positions:
        if cells.roles.task != "binary":
            raise InputError(
                f"One score in '{model.name}' cannot rank {len(classes)} classes.", AGAINST_THE_REST
            )
        return Outputs(model.name, values=cells.vectors[model.name][0])
    pairs = [(label, cells.numbers[column]) for label, column in model.class_scores]
    if positions:
        pairs = list(zip(positions, cells.vectors[model.name], strict=True))
    by_class = {find_class(label, classes): scores for label, scores in pairs}
    outputs = _with_class_scores(model.name, labels, by_class, classes, cells)
    if cells.roles.task == "binary":
        outputs = with_percent_scale(outputs, [name for _, name in model.class_scores], cells)
    if len(outputs.score_columns) < 2 or outputs.scale is not None:
        return outputs
    if positions:
        return _with_scale_of_list(outputs, cells)
    return _with_joint_scale(outputs, [column for _, column in model.class_scores], cells)


def _with_blanks_wrong(
    cells: RoleCells, classes: tuple[str, ...], codes: dict[str, Ints]
) -> tuple[tuple[str, ...], dict[str, Ints]]:
    """Of two classes, a blank names the wrong one. Of more, it names a class that is never true."""
    roles = cells.roles
    blanks = {name: own < 0 for name, own in codes.items() if (own < 0).any()}
    if not blanks or not roles.truth:
        return classes, codes
    wrong = 1 - codes[roles.truth]
    if roles.task != "binary":
        wrong = np.full_like(wrong, len(classes))
        classes = (*classes, NO_ANSWER)
    for name, is_blank in blanks.items():
        rows = counted(int(is_blank.sum()), "row")
        cells.warnings.append(f"'{name}' is blank in {rows}, counted as wrong.")
    return classes, codes | {name: np.where(blanks[name], wrong, codes[name]) for name in blanks}


def _offer_of_blanks(cells: RoleCells) -> Caution | None:
    roles = cells.roles
    is_labels_alone = all(model.columns == [model.prediction] for model in roles.models)
    if not is_labels_alone or all(group.lacks != "output" for group in cells.left_out):
        return None
    remedy = Remedy("To count them as wrong, use {blank_is_wrong}.")
    return Caution("Rows with no answer are not counted against the model.", remedy)


def read_classifiers(cells: RoleCells) -> Outcomes:
    roles = cells.roles
    if roles.truth:
        cells.read_labels(roles.truth)
    for model in roles.models:
        if model.by_position:
            cells.read_positions(model)
        for name in _needed(model, roles):
            if name == model.prediction:
                cells.read_labels(name)
            else:
                cells.read_numbers(name)
    sample = cells.finish()
    if roles.task == "binary":
        mark_abstentions(cells)
    classes, codes, positions = _encode(cells)
    if roles.blank_is_wrong:
        classes, codes = _with_blanks_wrong(cells, classes, codes)
    elif offer := _offer_of_blanks(cells):
        cells.warnings.append(offer)
    models = [
        _classifier(
            model, cells, classes, codes.get(model.prediction or ""), positions.get(model.name, ())
        )
        for model in roles.models
    ]
    if not roles.truth:
        return Outcomes(truth=None, models=models, sample=sample, classes=classes)
    truth = codes[roles.truth].astype(np.int16, copy=False)
    positive = None
    if roles.task == "binary" or roles.positive is not None:
        positive = choose_positive(roles, classes, tally(truth, len(classes), sample.weights))
    return Outcomes(truth=truth, models=models, sample=sample, classes=classes, positive=positive)
