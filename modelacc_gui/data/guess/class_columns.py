"""Telling which sets of columns are one model's scores for each class."""

from collections.abc import Collection

import numpy as np

from modelacc_gui.data import conventions
from modelacc_gui.data.class_names import ClassGroup, candidate_groups, with_siblings
from modelacc_gui.data.profile import Columns
from modelacc_gui.errors import InputError
from modelacc_gui.wording import listing


def sums_to_one(columns: Columns, names: Collection[str]) -> bool:
    total = np.sum([columns.all[name].numbers for name in names], axis=0)
    total = total[np.isfinite(total)]
    return len(names) > 1 and len(total) > 0 and bool(np.mean(np.abs(total - 1) < 0.02) > 0.9)


def class_groups(columns: Columns, classes: Collection[str]) -> list[ClassGroup]:
    """The sets of columns that are one model's scores for each class."""
    free = [name for name in columns if columns[name].is_numeric]
    accepted = []
    for group in candidate_groups(free, classes):
        own = group.columns.values()
        if not set(own) <= set(free):
            continue
        wider = with_siblings(group, free)
        is_bare = not group.template.strip()
        says_so = conventions.is_model_name(group.template)
        if sums_to_one(columns, own):
            is_one_model = says_so or any(columns[name].is_fractional for name in own)
        elif sums_to_one(columns, wider.columns.values()):
            if says_so and (lacking := set(classes) - set(wider.columns)):
                raise InputError(
                    f"{listing(wider.columns.values())} sum to one, but none names the class "
                    f"{listing(sorted(lacking))}. Columns match classes by name, never by position."
                )
            group, is_one_model = wider, says_so
        elif len(classes) > 2:
            # pred_1 and pred_2 beside a truth of 1, 2 and 3 are two models.
            is_telling = not any(label.isdigit() for label in group.columns) or (
                any(columns[name].is_fractional for name in own)
                and all(columns[name].is_probability for name in own)
            )
            is_telling |= conventions.says(group.template, {"logit", "logits"})
            is_one_model = len(own) > 1 and (says_so or is_bare) and is_telling
        elif len(own) == 2:
            # score_0 and score_1 that do not sum to one are two models, unless they are logits.
            is_one_model = is_bare or (says_so and not all(columns[n].is_probability for n in own))
        else:
            label, name = next(iter(group.columns.items()))
            is_telling = conventions.says(group.template, conventions.PROBABILITY_WORDS)
            is_telling |= (says_so or is_bare) and len(label) > 1
            is_one_model = is_telling and wider == group and columns[name].is_probability
        if is_one_model:
            accepted.append(group)
            free = [name for name in free if name not in group.columns.values()]
    return accepted
