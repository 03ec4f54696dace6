"""HTML as a PDF, laid out by Qt's own text engine, which needs no display."""

from PySide6 import QtCore, QtGui

_PAGE = QtGui.QPageSize(QtGui.QPageSize.PageSizeId.A4)
_own_application: list[QtGui.QGuiApplication] = []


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
    writer = QtGui.QPdfWriter(output)
    writer.setTitle(title)
    writer.setPageSize(_PAGE)
    writer.setPageMargins(QtCore.QMarginsF(0, 0, 0, 0))
    document = QtGui.QTextDocument()
    document.setHtml(html)
    document.print_(writer)
    return bytes(output.data().data())
