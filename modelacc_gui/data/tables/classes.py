"""Settling the classes of a table: one list for the truth and for every model."""

from collections.abc import Sequence

from modelacc_gui.data.class_names import candidate_groups
from modelacc_gui.data.conventions import PROBABILITY_WORDS, is_model_name, says
from modelacc_gui.data.labels import Labels, canonical, case_variants, in_order, polarity
from modelacc_gui.data.roles import SettledRoles, unknown_labels
from modelacc_gui.errors import Caution, InputError, Remedy
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.wording import listing

_OPPOSITES = {"0": "1", "-1": "1", "false": "true", "no": "yes", "n": "y", "negative": "positive"}
_OPPOSITES |= {yes: no for no, yes in reversed(_OPPOSITES.items())}


def present(labels: Labels) -> dict[str, float]:
    """How many rows hold each label that occurs."""
    counts = labels.sizes
    return {name: count for name, count in zip(labels.names, counts.tolist(), strict=True) if count}


def _merged_cases(labels: set[str], counts: dict[str, float]) -> tuple[dict[str, str], list[str]]:
    class_of = {label: label for label in labels}
    variants = case_variants(sorted(labels))
    if not variants:
        return class_of, []
    shown = "; ".join(map(listing, variants[:3]))
    if len({label.casefold() for label in labels}) != 2:
        return class_of, [f"Labels that differ only in case were kept apart: {shown}."]
    for group in variants:
        class_of |= dict.fromkeys(group, max(group, key=lambda name: counts.get(name, 0)))
    return class_of, [f"Labels that differ only in case were merged: {shown}."]


def _settle_strangers(
    column: str, labels: list[str], classes: set[str], class_of: dict[str, str]
) -> list[str | Caution]:
    """Deal with predicted labels that the truth never holds, by adding to `class_of`."""
    strange = [label for label in labels if class_of[label] not in classes]
    if not strange:
        return []
    by_polarity = {polarity(label): label for label in classes}
    is_yes_no = len(by_polarity) == len(classes) == 2 and None not in by_polarity
    if is_yes_no and _is_other_yes_no(labels):
        class_of |= {label: by_polarity[polarity(label)] for label in strange}
        pairs = ", ".join(f"'{label}' as '{class_of[label]}'" for label in strange)
        remedy = Remedy("For another mapping, use {map=FROM=TO}.")
        return [Caution(f"In '{column}', read {pairs}.", remedy if "-1" in strange else None)]
    if len(strange) == len(labels) and len(classes) > 1:
        refusal = unknown_labels(column, labels, classes)
        raise InputError(refusal.cause, refusal.remedy)
    return [f"'{column}' predicts {listing(strange)}, which the truth never holds."]


def spelling_map(
    counts: dict[str, float], predicted: dict[str, Labels]
) -> tuple[dict[str, str], list[str | Caution]]:
    """Each label's class, and the warnings that the choice calls for.

    `counts` says how many rows hold each true label.
    """
    said = {column: list(present(labels)) for column, labels in predicted.items()}
    class_of, notes = _merged_cases(set(counts).union(*said.values()), counts)
    warnings: list[str | Caution] = [*notes]
    classes = {class_of[label] for label in counts}
    for column, labels in said.items():
        warnings += _settle_strangers(column, labels, classes, class_of)
    return class_of, warnings


def _is_other_yes_no(labels: Sequence[str]) -> bool:
    meanings = {polarity(label) for label in labels}
    return None not in meanings and len(meanings) == len(labels)


def find_class(label: str, classes: Sequence[str]) -> str | None:
    wanted = canonical(label)
    alike = [name for name in classes if name.casefold() == wanted.casefold()]
    if wanted in classes:
        return wanted
    return alike[0] if len(alike) == 1 else None


def two_classes(classes: tuple[str, ...], positive: str | None) -> tuple[str, ...]:
    """Name the absent class of a file that holds only one."""
    if len(classes) != 1:
        return classes
    if positive is not None and find_class(positive, classes) is None:
        return in_order([*classes, canonical(positive)])
    return in_order([*classes, _OPPOSITES.get(classes[0].casefold(), f"not {classes[0]}")])


def _named_by_scores(roles: SettledRoles, classes: tuple[str, ...]) -> set[str]:
    """The classes that lone score columns name."""
    named = {model.class_scores[0][0] for model in roles.models if len(model.class_scores) == 1}
    for score in filter(None, (model.score for model in roles.models)):
        for group in candidate_groups([score], classes)[:1]:
            label = next(iter(group.columns))
            is_telling = is_model_name(group.template) or not group.template.strip()
            if says(group.template, PROBABILITY_WORDS) or (is_telling and len(label) > 1):
                named.add(label)
    return named


def choose_positive(roles: SettledRoles, classes: tuple[str, ...], sizes: Floats) -> str:
    """The one asked for, else 1 or its like, else the one a lone score names, else the rarer."""
    if roles.positive is not None:
        if (found := find_class(roles.positive, classes)) is None:
            raise InputError(
                f"The positive class '{roles.positive}' is not among the classes of "
                f"'{roles.truth}': {listing(classes)}."
            )
        return found
    affirmative = [name for name in classes if polarity(name)]
    if len(affirmative) == 1:
        return affirmative[0]
    named = _named_by_scores(roles, classes)
    if len(named) == 1 and (found := find_class(named.pop(), classes)):
        return found
    return classes[int(sizes[1] <= sizes[0])]
