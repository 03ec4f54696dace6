"""Guessing whether rows have several labels, and where those are."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from modelacc_gui.data import conventions as names
from modelacc_gui.data.class_names import ClassGroup, candidate_groups, with_siblings
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.agreement import ROWS_TO_TELL, high_side
from modelacc_gui.data.guess.model_names import in_file_order, model_of
from modelacc_gui.data.label_sets import DELIMITERS, is_bracketed, is_multi_hot, labels_in
from modelacc_gui.data.labels import polarity
from modelacc_gui.data.numbers import looks_numeric
from modelacc_gui.data.profile import MANY_CLASSES, Columns
from modelacc_gui.data.roles import ModelColumns, Output, Roles
from modelacc_gui.errors import InputError
from modelacc_gui.records import replace

_FEWEST_PAIRS = 3
"""Two truths, each with its own model, are more often two tasks."""
_IN_LIKE_BRACKETS = re.compile(r"\[.*\..*\]|\(.*\..*\)")
"""With a fraction between them, as a point's coordinates are."""
_FEWEST_SPACED_SETS = 12
_ROWS_OF_A_LABEL = 5
_OF_ALL_LABELS = (
    r".*\b(any|all|max|min|mean|avg|sum|top|count|num|correct|match|threshold|entropy|margin"
    r"|f 1)\b.*"
)
_YES_OR_NO_SIDE = {"true", "actual", "gold", "gt", "target", "label", "truth", "y", "is", "obs"}


def _combines_labels(cells: set[str], delimiter: str) -> bool:
    """Whether the parts come alone too, as those of "tench, Tinca tinca" never do."""
    sets = [labels_in(cell, delimiter) or [] for cell in cells]
    alone = {own[0] for own in sets if len(own) == 1}
    combined = {label for own in sets if len(own) > 1 for label in own}
    if any(map(looks_numeric, cells)) and delimiter == ",":
        return False
    if delimiter == " ":
        is_varied = len(sets) >= max(_FEWEST_SPACED_SETS, 1.5 * len(alone | combined))
        return is_varied and len(alone & combined) > 1 and max(map(len, sets)) > 2
    return len(alone & combined) > 1 or (delimiter != "," and _are_unordered(sets))


def _are_unordered(sets: Sequence[Sequence[str]]) -> bool:
    """Paths, such as animal|cat, keep each part in its place, and pairs keep their length."""
    firsts = {own[0] for own in sets if len(own) > 1}
    later = {label for own in sets for label in own[1:] if label != own[0]}
    return len(set(map(len, sets))) > 1 and len(firsts & later) > 1


def _delimiter(cells: set[str], is_sure: bool) -> str | None:
    """Empty for lists, and None if the cells are no sets."""
    if cells and all(map(is_bracketed, cells)):
        sets = [labels_in(cell, "") or [] for cell in cells]
        # Bins are written (0, 10], and are classes.
        is_binned = all(len(own) == 2 and all(map(looks_numeric, own)) for own in sets)
        are_points = len(cells) > MANY_CLASSES and all(map(_IN_LIKE_BRACKETS.fullmatch, cells))
        return None if is_binned and not are_points and not is_sure else ""
    present = [each for each in DELIMITERS if any(each in cell for cell in cells)]
    fitting = [each for each in present if _combines_labels(cells, each)]
    return next(iter([*fitting, *present, DELIMITERS[0]] if is_sure else fitting), None)


def _holds_numbers(column: Profile) -> bool:
    """Sets of numbered labels are mostly single numbers too."""
    return column.is_numeric and not any("|" in cell for cell in column.labels)


def _lists_quantities(column: Profile) -> bool:
    """Codes such as 250.1 are labels too, but they come again."""
    if column.vectors is None or not (column.vectors % 1 > 0).any():
        return False
    return len(_label_of(column, "")) > max(MANY_CLASSES, len(column.vectors) / _ROWS_OF_A_LABEL)


def _label_of(column: Profile, delimiter: str) -> set[str]:
    return {label for cell in column.labels for label in labels_in(cell, delimiter) or ()}


def _label_score_models(
    offered: list[Profile], truth: Profile, labels: Collection[str], are_named: bool
) -> list[ModelColumns]:
    """The models with a column of scores for every label."""
    numeric = {each.name: each for each in offered if each.is_numeric}
    models = []
    groups = [
        each for each in candidate_groups(numeric, labels) if len(each.columns) == len(labels)
    ]
    taken = {name for group in groups for name in group.columns.values()}
    others = {name: column for name, column in numeric.items() if name not in taken}
    for group in groups:
        is_said = are_named or names.is_model_name(group.template)
        own = {label: numeric[name] for label, name in group.columns.items()}
        is_bare = not group.template.strip()
        if is_said or (is_bare and not _spell_out(truth, own)):
            models.append(model_of(_with_absent_labels(group, own, others), truth.name))
    return models


def _with_absent_labels(
    group: ClassGroup, own: dict[str, Profile], others: dict[str, Profile]
) -> ClassGroup:
    """A label that no row has can still be predicted, and that is an error."""
    if not all(column.is_probability for column in own.values()):
        return group
    kept = {
        label: name
        for label, name in with_siblings(group, others).columns.items()
        if name not in others or _could_score_a_label(others[name], own)
    }
    return replace(group, columns=kept)


def _could_score_a_label(column: Profile, own: dict[str, Profile]) -> bool:
    """A row's own F1 or confidence may be named alike, but comes after them, and is seldom low."""
    if not column.is_probability or names.named(column.name, _OF_ALL_LABELS):
        return False
    header = column.table.columns
    places = [header.index(each.name) for each in own.values()]
    if min(places) < header.index(column.name) < max(places):
        return True
    if column.is_whole:
        return all(each.is_whole for each in own.values())
    return column.mean < min(each.mean for each in own.values())


def _spell_out(truth: Profile, by_label: dict[str, Profile]) -> bool:
    """Whether these are the truth again, with a 1 in just the rows that list the label."""
    delimiter = _delimiter(truth.labels, is_sure=True) or ""
    sets = [labels_in(cell or "", delimiter) for cell in truth.cells]
    return all(
        column.numbers.tolist() == [label in (own or ()) for own in sets]
        for label, column in by_label.items()
    )


def _set_models(
    columns: Columns, truth: Profile, delimiter: str, outputs: Sequence[Output]
) -> list[ModelColumns]:
    labels = _label_of(truth, delimiter)
    offered = [columns.all[output.name] for output in outputs] or list(columns.values())
    models = _label_score_models(offered, truth, labels, are_named=bool(outputs))
    for column in offered:
        is_said = names.is_model_name(column.name) or names.named(column.name, names.ALGORITHM)
        if not (outputs or is_said) or _holds_numbers(column):
            continue
        if column.vectors is not None and (is_multi_hot(truth) or (column.vectors % 1 > 0).any()):
            models.append(ModelColumns(column.name, by_position=(column.name,)))
        elif outputs or _label_of(column, delimiter) & labels:
            models.append(ModelColumns(column.name, prediction=column.name))
    return models


def _delimiter_shown_by_a_model(columns: Columns, truth: Profile) -> str | None:
    """Where the truth alone has too few sets to tell."""
    said = [
        each
        for each in columns.values()
        if names.is_model_name(each.name) and not each.is_numeric and each.vectors is None
    ]
    if not said or any(map(is_bracketed, said[0].labels)):
        return None
    if not any(each in cell for cell in truth.labels for each in "|;"):
        return None
    return _delimiter(truth.labels | said[0].labels, is_sure=False)


def _likely_truth(columns: Columns) -> str | None:
    """One that is named as such, or else one that a prediction is named for."""
    named = columns.best((*names.TRUTH, r"(.* )?(labels|tags|targets)"))
    predicted = {names.twin_of(name) for name in columns if names.says_output(name)}
    subjects = [name for name in columns if names.words(name) in predicted - {()}]
    return next(iter(named or [name for name in subjects if not names.says_output(name)]), None)


def _of_sets(roles: Roles, columns: Columns, outputs: Sequence[Output]) -> Roles | None:
    name = roles.truth or _likely_truth(columns)
    if name is None or _holds_numbers(columns.all[name]):
        return None
    truth = columns.all[name]
    delimiter = _delimiter(truth.labels, is_sure=roles.task is not None)
    if delimiter is None:
        delimiter = _delimiter_shown_by_a_model(columns, truth)
    if delimiter is None:
        return None
    rest = columns.without(name) if name in columns else columns
    models = _set_models(rest, truth, delimiter, outputs)
    if models and _lists_quantities(truth):
        raise InputError(
            f"Each cell of '{name}' is a list of quantities, such as the steps of a forecast. "
            "Give each of them a row of its own."
        )
    return replace(roles, truth=name, delimiter=delimiter, models=tuple(models)) if models else None


def _is_flag(column: Profile) -> bool:
    return (
        column.distinct <= 3
        and bool(column.labels)
        and all(polarity(label) is not None for label in column.labels)
    )


def _from_truths(roles: Roles, truths: dict[str, str], models: list[ModelColumns]) -> Roles:
    return replace(
        roles,
        truth=next(iter(truths.values())),
        label_truths=tuple(truths.items()),
        models=tuple(models),
    )


def _of_twins(roles: Roles, columns: Columns) -> Roles | None:
    """Two files with one header. The joined one holds the truth, under names that end
    in its own.
    """
    twins = {
        found[1]: name
        for name in columns
        if (found := re.fullmatch(r"(.+) \(.+\)", name)) and found[1] in columns
    }
    truths = {label: name for label, name in twins.items() if _is_flag(columns[name])}
    are_scores = all(columns[label].is_numeric or _is_flag(columns[label]) for label in truths)
    if (
        len(truths) < 2
        or len(truths) < len(twins) / 2
        or not are_scores
        or any(names.rank_of(label, names.TRUTH[:2]) is not None for label in truths)
    ):
        return None
    model = ModelColumns(
        Path(columns.table.source.name).stem, class_scores=tuple((label, label) for label in truths)
    )
    return _from_truths(roles, truths, [model])


def _of_arrays(roles: Roles, columns: Columns) -> Roles | None:
    arrays = columns.table.arrays
    for name, parts in arrays.items():
        if names.rank_of(name, names.TRUTH) is not None and all(
            _is_flag(columns.all[part]) for part in parts
        ):
            models = [
                ModelColumns(other, by_position=own)
                for other, own in arrays.items()
                if other != name and len(own) == len(parts)
            ]
            return (
                _from_truths(roles, {str(place): part for place, part in enumerate(parts)}, models)
                if models
                else None
            )
    return None


def _of_array_and_flags(roles: Roles, columns: Columns) -> Roles | None:
    """An array of scores, joined to a table with one yes-or-no column for each of its own."""
    arrays = columns.table.arrays
    in_arrays = {part for parts in arrays.values() for part in parts}
    flags = [name for name in columns if name not in in_arrays and _is_flag(columns[name])]
    models = [
        ModelColumns(name, class_scores=tuple(zip(flags, parts, strict=True)))
        for name, parts in arrays.items()
        if len(parts) == len(flags) > 1
    ]
    return _from_truths(roles, {name: name for name in flags}, models) if models else None


def _affixes(name: str) -> Iterator[tuple[str, str]]:
    """Each way to cut a name into a template and a label."""
    yield "{}", name
    for gap in re.finditer(r"[_ .:-]+", name):
        yield name[: gap.end()] + "{}", name[gap.end() :]
        yield "{}" + name[gap.start() :], name[: gap.start()]


def _is_truth_template(template: str) -> bool:
    return set(names.words(template)) <= _YES_OR_NO_SIDE


def _by_template(columns: Columns) -> dict[str, dict[str, str]]:
    """The column of each label, for each way of naming columns."""
    found: dict[str, dict[str, str]] = {}
    for name in columns:
        for template, label in _affixes(name):
            found.setdefault(template, {})[label] = name
    return found


def _of_pairs(roles: Roles, columns: Columns) -> Roles | None:
    """true_spam and prob_spam, or spam and spam_pred, for each of several labels."""
    by_template = _by_template(columns)
    fewest = 2 if roles.task else _FEWEST_PAIRS
    outputs = {
        template: own
        for template, own in by_template.items()
        if len(own) >= fewest and names.is_model_name(template)
    }
    for template in filter(_is_truth_template, by_template if outputs else ()):
        known = by_template[template]
        fitting = {each: own for each, own in outputs.items() if own.keys() <= known.keys()}
        labels = max(fitting.values(), key=len, default={})
        if not labels or not all(_is_flag(columns[known[label]]) for label in labels):
            continue
        if not roles.task and _are_models({known[each]: labels[each] for each in labels}, columns):
            continue
        fitting = {each: own for each, own in fitting.items() if own.keys() == labels.keys()}
        return _from_truths(
            roles, {label: known[label] for label in labels}, _pair_models(fitting, columns)
        )
    return None


def _are_models(score_of: dict[str, str], columns: Columns) -> bool:
    """Whether each flag is only its own score cut in two, and another flag could be their truth."""
    if any(map(names.says_truth, score_of)) or len(columns.table) < ROWS_TO_TELL:
        return False
    for flag, score in score_of.items():
        is_cut = columns[flag].distinct < 2 or high_side(columns[score], columns[flag])
        if not columns[score].is_fractional or not is_cut:
            return False
    others = columns.without(*score_of).values()
    return any(_is_flag(each) and not names.is_model_name(each.name) for each in others)


def _pair_models(outputs: dict[str, dict[str, str]], columns: Columns) -> list[ModelColumns]:
    """Labels beside their own scores only restate them."""
    by_stem: dict[str, dict[str, str]] = {}
    for template, own in outputs.items():
        stem = " ".join(names.stem(template))
        if stem not in by_stem or any(columns[name].is_fractional for name in own.values()):
            by_stem[stem] = own
    return [ModelColumns(stem, class_scores=tuple(own.items())) for stem, own in by_stem.items()]


def guess_multilabel(roles: Roles, columns: Columns, outputs: Sequence[Output]) -> Roles | None:
    """The roles of a multilabel table.

    None unless the values, or the user, say that rows have several labels.
    """
    is_asked = roles.task == "multilabel"
    if not is_asked and (roles.task or roles.positive):
        return None
    found = _of_sets(roles, columns, outputs)
    has_own_truth = bool(roles.truth or outputs or columns.best(names.TRUTH[:2]))
    if found is None and (is_asked or not has_own_truth):
        for read in (_of_twins, _of_arrays, _of_array_and_flags, _of_pairs):
            found = found or read(roles, columns)
    if found is None and is_asked:
        raise InputError(
            'No labels were found. Give sets such as a|b or ["a", "b"], a pair of columns for '
            "each label such as true_a and prob_a, or two files with one header."
        )
    return found and replace(
        found, task="multilabel", models=in_file_order(list(found.models), columns)
    )
