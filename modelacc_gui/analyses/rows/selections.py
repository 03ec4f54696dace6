"""The sets of rows that the table can be asked to show."""

from modelacc_gui.analyses.rows.row_view import selection_of
from modelacc_gui.review.review import Change, Review
from modelacc_gui.review.settings import Selection

_BY_OUTCOME = (
    (Selection("tp"), "Hits"),
    (Selection("fn"), "Misses"),
    (Selection("fp"), "False alarms"),
    (Selection("tn"), "Correct rejections"),
)


def selection_options(review: Review) -> list[tuple[Selection | None, str]]:
    data, current = review.data, selection_of(review)
    options: list[tuple[Selection | None, str]] = [(None, "All rows")]
    if review.is_one_class or current in dict(_BY_OUTCOME):
        options += _BY_OUTCOME
    if data.classes:
        options += [(Selection("wrong"), "All mistakes"), (Selection("right"), "All right")]
    if len(data.names) > 1:
        options += [(Selection("fixed"), "B fixes"), (Selection("broken"), "B breaks")]
    if review.row_notes:
        options.append((Selection("noted"), "With a note"))
    if data.dropped:
        options.append((Selection("left-out"), "Left out"))
    if current is not None and current not in dict(options):
        name = (
            " → ".join(current.classes) if current.classes else "Brushed" if current.box else "None"
        )
        options.append((current, name))
    return options


def select(review: Review, selection: Selection) -> Change:
    """Choosing the same rows again shows all rows."""
    return {"selection": None if review.settings.selection == selection else selection}
