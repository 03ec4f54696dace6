"""One of the report's pictures, as a matplotlib figure."""

import io

from matplotlib.figure import Figure

from modelacc_gui.analyses.overview.panels import RANKED
from modelacc_gui.errors import InputError
from modelacc_gui.report.chapters import chapters_of
from modelacc_gui.report.document import as_reported
from modelacc_gui.report.drawing import figure_of
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ViewSettings
from modelacc_gui.views.panel import Analysis
from modelacc_gui.views.topic import Chapter
from modelacc_gui.wording import counted, listing

_Entry = tuple[Chapter, Analysis]


class ShownFigure(Figure):
    """Jupyter shows a plain figure only once pyplot has been used."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


def _entries(review: Review) -> list[_Entry]:
    chapters = chapters_of(review)
    if review.predictions:
        chapters.append(Chapter("ranked", RANKED.title, (RANKED,)))
    return [(chapter, analysis) for chapter in chapters for analysis in chapter.analyses]


def _has_plots(ask: Asker, review: Review, entry: _Entry) -> bool:
    chapter, analysis = entry
    try:
        return bool(analysis.show(ask, review.changed(chapter.view)).plots)
    except InputError:
        return False


def _no_such_picture(ask: Asker, review: Review, name: str) -> InputError:
    drawn = [entry[1].key for entry in _entries(review) if _has_plots(ask, review, entry)]
    names = ", ".join(dict.fromkeys(drawn)) or "none"
    return InputError(f"This data has no picture '{name}'. It has {names}.")


def named_figure(ask: Asker, review: Review, name: str, model: str | None, index: int) -> Figure:
    if model is not None:
        if model not in review.data.names:
            raise InputError(f"There is no model '{model}'. They are {listing(review.data.names)}.")
        review = review.changed(ViewSettings.model.to(model))
    review = as_reported(ask, review)
    for chapter, analysis in _entries(review):
        if str(name).casefold() not in (analysis.key, analysis.title.casefold()):
            continue
        plots = analysis.show(ask, review.changed(chapter.view)).plots
        if not plots:
            continue
        if index not in range(len(plots)):
            raise InputError(
                f"'{name}' has {counted(len(plots), 'plot')}, so none at index={index!r}."
            )
        title = f"{analysis.title}: {review.model}" if chapter.for_each_model else analysis.title
        return figure_of(plots[index], title, kind=ShownFigure)
    raise _no_such_picture(ask, review, name)
