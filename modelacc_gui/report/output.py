"""A review in the format asked for. Each format's libraries are imported only for it."""

from typing import Any

from modelacc_gui.report.document import compose
from modelacc_gui.report.plain_text import as_plain_text
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review


def rendered(ask: Asker, review: Review, kind: str) -> bytes:
    """The report as "text", "html" or "pdf"."""
    document = compose(ask, review, is_text=kind == "text")
    if kind == "text":
        return as_plain_text(document).encode()
    from modelacc_gui.report.html import as_html

    html = as_html(document, ask.progress, for_print=kind == "pdf")
    if kind == "html":
        return html.encode()
    from modelacc_gui.report.pdf import as_pdf

    return as_pdf(html, document.title)


def page_pictures(ask: Asker, review: Review, width: int) -> list[Any]:
    """The PDF's pages, as Qt's images."""
    from modelacc_gui.report.html import as_html
    from modelacc_gui.report.pdf import as_pictures

    return as_pictures(as_html(compose(ask, review), ask.progress, for_print=True), width)
