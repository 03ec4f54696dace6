"""Findings, each with its sign, its evidence and a link that shows it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from modelacc_gui.ui.panel.states import Scroller, on_paper
from modelacc_gui.ui.widgets.safe_text import Label, caption, tool_button
from modelacc_gui.views.findings import Finding

_MOST_SHOWN = 40
_SIGNS = {"problem": "!", "caution": "?", "note": "i", "passed": "✓"}


class FindingList(Scroller):
    acted = Signal(object)

    def __init__(self) -> None:
        super().__init__(QWidget())
        self._shown: object = None
        self._findings: Sequence[Finding] = ()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(40)

    def show_findings(self, findings: Sequence[Finding], passed: Sequence[str] = ()) -> None:
        self.setVisible(bool(findings or passed))
        self._findings = findings
        words = ([(each.severity, each.text, each.button) for each in findings], passed)
        if words == self._shown:
            return
        self._shown = words
        page = on_paper(QWidget())
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 0, 4, 0)
        column.setSpacing(7)
        for place, finding in enumerate(findings[:_MOST_SHOWN]):
            row = self._row(finding.severity, finding.title, finding.evidence)
            if finding.button:
                link = tool_button(caption(f"{finding.button} →"), flat=True)
                link.setProperty("look", "link")
                link.setAccessibleName(finding.button)
                link.setAccessibleDescription(finding.text)
                link.clicked.connect(partial(self._act, place))
                row.addWidget(link)
            column.addLayout(row)
        for text in passed:
            column.addLayout(self._row("passed", "", text))
        column.addStretch()
        # The old page may hold the link that is being clicked.
        if old := self.takeWidget():
            old.deleteLater()
        self.setWidget(page)

    def _row(self, severity: str, title: str, evidence: str) -> QHBoxLayout:
        sign = Label(_SIGNS[severity], f"sign-{severity}")
        sign.setAccessibleName(severity)
        sign.setAlignment(Qt.AlignmentFlag.AlignCenter)
        sign.setFixedSize(24, 24)
        words = QVBoxLayout()
        words.setSpacing(0)
        for text, look in ((title, "title"), (evidence, "muted")):
            if text:
                words.addWidget(Label(text, look, wrap=True))
        row = QHBoxLayout()
        row.setSpacing(9)
        row.addWidget(sign)
        row.addLayout(words, 1)
        return row

    def _act(self, place: int, *_: object) -> None:
        self.acted.emit(self._findings[place].action)
