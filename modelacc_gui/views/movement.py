"""What a drag moved, so that a plot can paint that strip alone."""

from collections.abc import Sequence

from modelacc_gui.views.marks import Bars, Mark, Rule


def _look_and_edges(mark: Mark) -> tuple[object, list[float]]:
    """A mark that is not made of upright edges looks like nothing but itself."""
    if isinstance(mark, Rule) and mark.vertical:
        return (mark.color, mark.dash, mark.width), [mark.at]
    if isinstance(mark, Bars):
        look = (mark.color, mark.opacity, mark.bottom.tolist(), mark.top.tolist())
        return look, [*mark.left.tolist(), *mark.right.tolist()]
    return mark, []


def moved_edges(before: Sequence[Mark], after: Sequence[Mark]) -> list[float] | None:
    """The old and new x of each edge that moved sideways. None if anything else changed."""
    if len(before) != len(after):
        return None
    moved: list[float] = []
    for old, new in zip(before, after, strict=True):
        old_look, old_edges = _look_and_edges(old)
        new_look, new_edges = _look_and_edges(new)
        if old_look != new_look:
            return None
        for old_edge, new_edge in zip(old_edges, new_edges, strict=True):
            if old_edge != new_edge:
                moved += [old_edge, new_edge]
    return moved
