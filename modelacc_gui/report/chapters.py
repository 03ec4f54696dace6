"""Which parts a review's report can have, and which it has."""

from modelacc_gui.analyses.periods.reference import is_validation
from modelacc_gui.analyses.periods.topic import is_without_truth
from modelacc_gui.analyses.workspaces import topics_for
from modelacc_gui.records import replace
from modelacc_gui.review.saved.storage import inputs_of
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.topic import Chapter

_FIRST: tuple[str, ...] = ("compare",)
"""A committee asks which model is better before it asks for any one model's figures."""
_LIMITS = ("period_limits", "segment_limits")
_FIRST_IN_A_VALIDATION = (*_LIMITS, "bands", "stability", "fairness", "compare", "swaps")
_NOT_IN_A_VALIDATION = ("smooth", "benefit")
"""What a medical journal asks for. The bands and the costs say it in a validator's terms."""


def is_a_validation(review: Review) -> bool:
    return review.predictions is not None and is_validation(review)


def chapters_of(review: Review) -> list[Chapter]:
    chapters = [chapter for topic in topics_for(review) for chapter in topic.chapters(review)]
    first = _FIRST_IN_A_VALIDATION if is_a_validation(review) else _FIRST
    chapters.sort(key=lambda each: first.index(each.key) if each.key in first else len(first))
    if is_a_validation(review) and not review.data.roles.duration:
        chapters = [
            replace(each, is_usual=False) if each.key in _NOT_IN_A_VALIDATION else each
            for each in chapters
        ]
    if is_without_truth(review):
        chapters = [replace(each, is_usual=each.key == "time") for each in chapters]
    if review.predictions:
        chapters.append(Chapter("problems", "Evidence for each problem found", ()))
    if review.bookmarks:
        chapters.append(Chapter("bookmarks", "Bookmarks", ()))
    if review.predictions and (review.row_notes or review.data.left_out):
        chapters.append(Chapter("notes", "Notes on rows, and rows left out", ()))
    return [*chapters, Chapter("methods", "Methods", ())]


def is_ticked(chapter: Chapter, review: Review) -> bool:
    return review.settings.report.chapters.get(chapter.key, chapter.is_usual)


def is_foremost(chapter: Chapter, review: Review) -> bool:
    """Whether the user ticked it, or it shows where the requirements fail."""
    return review.settings.report.chapters.get(chapter.key, chapter.key in _LIMITS)


def usual_title(review: Review) -> str:
    names = [each.source.name for each in inputs_of(review)]
    return f"Review of {names[0]}" if names and names[0] else "ModelAcc review"
