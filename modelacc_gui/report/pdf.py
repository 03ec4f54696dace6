"""HTML as a PDF, laid out by Qt's own text engine, which needs no display."""

from PySide6 import QtCore, QtGui

_WIDTH, _HEIGHT, _MARGIN = 794, 1123, 60
"""A4, in pixels at 96 to the inch."""
_own_application: list[QtGui.QGuiApplication] = []


def _keep_headings_with_content(document: QtGui.QTextDocument) -> None:
    """Qt has no "keep with next", so a stranded heading is moved to the next page by hand."""
    place, block = document.documentLayout().blockBoundingRect, document.begin()
    while block.isValid():
        if block.blockFormat().headingLevel():
            content = block.next()
            for _ in range(3):  # Far enough to pass a second heading and a sentence.
                is_figure_or_table = (
                    "\ufffc" in content.text() or QtGui.QTextCursor(content).currentTable()
                )
                if not is_figure_or_table and content.next().isValid():
                    content = content.next()
            room = 2 * _MARGIN if QtGui.QTextCursor(content).currentTable() else 0
            # A line that was pushed to the next page is not within its block's rectangle.
            bottom = place(content).bottom() + content.layout().lineAt(0).y()
            if place(block).top() // _HEIGHT != (bottom + room) // _HEIGHT:
                style = block.blockFormat()
                style.setPageBreakPolicy(style.PageBreakFlag.PageBreak_AlwaysBefore)
                QtGui.QTextCursor(block).setBlockFormat(style)
        block = block.next()


def as_pdf(html: str, title: str) -> bytes:
    if QtGui.QGuiApplication.instance() is None:
        # Fonts need an application. Only Linux can lack a display, and only there is this needed.
        is_linux = QtCore.QSysInfo.kernelType() == "linux"
        _own_application.append(
            QtGui.QGuiApplication(["modelacc", *["-platform", "offscreen"] * is_linux])
        )
    _loop = QtCore.QEventLoop()  # Gives a worker thread the timers that text layout expects.
    output = QtCore.QBuffer()
    output.open(QtCore.QIODevice.OpenModeFlag.WriteOnly)
    writer, document = QtGui.QPdfWriter(output), QtGui.QTextDocument()
    writer.setTitle(title)
    writer.setResolution(96)
    writer.setPageSize(QtGui.QPageSize(QtGui.QPageSize.PageSizeId.A4))
    writer.setPageMargins(QtCore.QMarginsF(0, 0, 0, 0))
    document.documentLayout().setPaintDevice(writer)
    document.setUseDesignMetrics(True)
    document.setHtml(html)
    document.setDocumentMargin(_MARGIN)
    document.setPageSize(QtCore.QSizeF(_WIDTH, _HEIGHT))
    document.pageCount()  # Finishes the layout.
    _keep_headings_with_content(document)
    with QtGui.QPainter(writer) as painter:
        for page in range(document.pageCount()):
            if page:
                writer.newPage()
            painter.resetTransform()
            painter.translate(0, -page * _HEIGHT)
            document.drawContents(painter, QtCore.QRectF(0, page * _HEIGHT, _WIDTH, _HEIGHT))
            painter.drawText(_WIDTH - _MARGIN, (page + 1) * _HEIGHT - _MARGIN // 2, str(page + 1))
    return bytes(output.data().data())
