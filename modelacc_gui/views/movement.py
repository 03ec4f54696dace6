"""What a drag moved, so that a plot can paint that strip alone."""

from collections.abc import Sequence

from modelacc_gui.views.marks import Bars, Mark, Points, Rule


def _look_and_edges(mark: Mark) -> tuple[object, list[float]]:
    """A mark that is not made of upright edges looks like nothing but itself."""
    if isinstance(mark, Rule) and mark.vertical:
        return (mark.color, mark.dash, mark.width), [mark.at]
    if isinstance(mark, Bars):
        look = (mark.color, mark.opacity, mark.bottom.tolist(), mark.top.tolist())
        return look, [*mark.left.tolist(), *mark.right.tolist()]
    return mark, []


def _is_the_same_dot(old: Points, new: Points) -> bool:
    looks = {(each.color, each.size, each.hollow, each.opacity) for each in (old, new)}
    return len(looks) == 1 and len(old.x) == len(new.x) == 1


def moved_edges(before: Sequence[Mark], after: Sequence[Mark]) -> list[float] | None:
    """The old and new x of each edge or dot that moved. None if anything else changed."""
    if len(before) != len(after):
        return None
    moved: list[float] = []
    for old, new in zip(before, after, strict=True):
        if isinstance(old, Points) and isinstance(new, Points) and _is_the_same_dot(old, new):
            if (old.x[0], old.y[0]) != (new.x[0], new.y[0]):
                moved += [float(old.x[0]), float(new.x[0])]
            continue
        old_look, old_edges = _look_and_edges(old)
        new_look, new_edges = _look_and_edges(new)
        if old_look != new_look:
            return None
        for old_edge, new_edge in zip(old_edges, new_edges, strict=True):
            if old_edge != new_edge:
                moved += [old_edge, new_edge]
    return moved
