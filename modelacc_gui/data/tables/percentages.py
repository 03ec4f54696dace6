"""Risks that are written from 0 to 100."""

from collections.abc import Sequence

from modelacc_gui.data.conventions import named
from modelacc_gui.data.tables.cells import RoleCells
from modelacc_gui.data.tables.predictions import Outputs
from modelacc_gui.records import replace
from modelacc_gui.wording import listing

_PERCENT = r".*\b(pct|perc|percent|percentage|per cent|prozent|porcentaje|pourcentage)\b.*"
_NO_CHANCE = r".*\b(rank|change|diff|difference|error|increase|decrease)\b.*"


def _names_a_percentage(name: str) -> bool:
    return ("%" in name or named(name, _PERCENT)) and not named(name, _NO_CHANCE)


def with_percent_scale(outputs: Outputs, columns: Sequence[str], cells: RoleCells) -> Outputs:
    """Values that all lie within 0 to 1 are shares, whatever their column is called."""
    if outputs.scale is not None or not columns or not all(map(_names_a_percentage, columns)):
        return outputs
    fits = all(each.min() >= 0 and each.max() <= 100 for each in outputs.score_columns)
    if not fits or outputs.are_probabilities:
        return outputs
    cells.warnings.append(f"{listing(columns)} was read as a percentage, and divided by 100.")
    return replace(outputs, scale="percent")
