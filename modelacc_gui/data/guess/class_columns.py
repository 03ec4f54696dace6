"""Telling which sets of columns are one model's scores for each class."""

from collections.abc import Collection

import numpy as np

from modelacc_gui.data import conventions
from modelacc_gui.data.class_names import ClassGroup, candidate_groups, with_siblings
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.profile import Columns
from modelacc_gui.errors import InputError
from modelacc_gui.wording import listing

SUM_SLACK = 0.02
_SUMMING_SHARE = 0.9


def sums_to_one(columns: Columns, names: Collection[str]) -> bool:
    total = np.sum([columns.all[name].numbers for name in names], axis=0)
    total = total[np.isfinite(total)]
    if len(names) < 2 or not len(total):
        return False
    return bool(np.mean(np.abs(total - 1) < SUM_SLACK) > _SUMMING_SHARE)


def _may_number_models(group: ClassGroup, own: list[Profile]) -> bool:
    """pred_1 and pred_2 beside a truth of 1, 2 and 3 are two models."""
    if conventions.says(group.template, {"logit", "logits"}):
        return False
    if all(each.is_probability for each in own) and any(each.is_fractional for each in own):
        return False
    return any(label.isdigit() for label in group.columns)


def _is_model_without_sum(
    group: ClassGroup, own: list[Profile], classes: int, is_alone: bool
) -> bool:
    """`is_alone` if no other column is named in the same way."""
    is_bare = not group.template.strip()
    is_said = conventions.is_model_name(group.template) or is_bare
    are_probabilities = all(column.is_probability for column in own)
    if classes > 2:
        return len(own) > 1 and is_said and not _may_number_models(group, own)
    if len(own) == 2:
        # score_0 and score_1 that do not sum to one are two models, unless they are logits.
        return is_bare or (is_said and not are_probabilities)
    return is_alone and are_probabilities and _names_its_class(group, is_said)


def _names_its_class(group: ClassGroup, is_said: bool) -> bool:
    """One letter or digit in a name is too often there by chance."""
    label = next(iter(group.columns))
    return conventions.says(group.template, conventions.PROBABILITY_WORDS) or (
        is_said and len(label) > 1
    )


def _as_one_model(
    group: ClassGroup, columns: Columns, free: list[str], classes: Collection[str]
) -> ClassGroup | None:
    own = [columns[name] for name in group.columns.values()]
    says_so = conventions.is_model_name(group.template)
    if sums_to_one(columns, group.columns.values()):
        return group if says_so or any(column.is_fractional for column in own) else None
    wider = with_siblings(group, free)
    if not sums_to_one(columns, wider.columns.values()):
        return group if _is_model_without_sum(group, own, len(classes), wider == group) else None
    lacking = set(classes) - set(wider.columns)
    if says_so and lacking:
        raise InputError(
            f"{listing(wider.columns.values())} sum to one, but none names the class "
            f"{listing(sorted(lacking))}. Columns match classes by name, never by position."
        )
    return wider if says_so else None


def class_groups(columns: Columns, classes: Collection[str]) -> list[ClassGroup]:
    """The sets of columns that are one model's scores for each class."""
    free = columns.numeric()
    taken: set[str] = set()
    accepted = []
    for candidate in candidate_groups(free, classes):
        if not taken.isdisjoint(candidate.columns.values()):
            continue
        if group := _as_one_model(candidate, columns, free, classes):
            accepted.append(group)
            taken.update(group.columns.values())
            free = [name for name in free if name not in taken]
    return accepted
