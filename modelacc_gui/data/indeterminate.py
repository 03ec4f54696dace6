"""Results that are neither yes nor no."""

from collections.abc import Collection

from modelacc_gui.data.conventions import named

_INDETERMINATE = (
    r"indet(erminate)?|inconclusive|equivocal|uncertain|unsure|undetermined|undecided|borderline"
    r"|unclear|invalid|uninterpretable|ungradable|unreadable|non ?diagnostic|(not |non ?|un)"
    r"(evaluable|assessable)|no (result|call)|abstain(ed)?|abstention|gr[ae]y zone"
)


def indeterminate_among(predicted: Collection[str], classes: Collection[str]) -> list[str]:
    """The predicted labels that give no answer, if the truth has two classes and they are none."""
    known = {label.casefold() for label in classes}
    if len(known) > 2:
        return []
    found = [label for label in predicted if named(label, _INDETERMINATE)]
    return sorted(label for label in found if label.casefold() not in known)
