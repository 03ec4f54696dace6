"""A review in the format asked for. Each format's libraries are imported only for it."""

from modelacc_gui.report.document import compose
from modelacc_gui.report.plain_text import as_plain_text
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review


def rendered(ask: Asker, review: Review, kind: str) -> bytes:
    """The report as "text", "html", "pdf" or "xlsx"."""
    if kind == "text":
        return as_plain_text(compose(ask, review, is_text=True)).encode()
    if kind == "html":
        from modelacc_gui.report.html import as_html

        return as_html(compose(ask, review), ask.progress).encode()
    if kind == "xlsx":
        from modelacc_gui.report.workbook import as_workbook

        return as_workbook(compose(ask, review, has_every_model=True), ask.progress)
    from modelacc_gui.report.pdf import as_pdf

    return as_pdf(compose(ask, review), review.settings.report.pages, ask.progress)


def page_pictures(ask: Asker, review: Review, width: int) -> list[bytes]:
    """The PDF's pages, each as a PNG."""
    from modelacc_gui.report.pdf import as_pictures

    return as_pictures(compose(ask, review), review.settings.report.pages, ask.progress, width)
