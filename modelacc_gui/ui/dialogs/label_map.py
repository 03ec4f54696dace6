"""Pairing predicted labels with the truth's classes, where the two use different words."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.agreement import holds_labels
from modelacc_gui.data.guess.label_guesses import likely_mapping
from modelacc_gui.data.labels import in_order
from modelacc_gui.data.table import Table
from modelacc_gui.ui.widgets.controls import Picker
from modelacc_gui.ui.widgets.flow import FlowLayout
from modelacc_gui.ui.widgets.safe_text import Label
from modelacc_gui.views.panel import as_options
from modelacc_gui.wording import shorten

_MOST_LABELS = 12


class LabelMap(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._flow = FlowLayout(self)
        self._pickers: dict[str, Picker] = {}
        self._parts: list[QWidget] = []
        self._given: dict[str, str] = {}

    @property
    def pairs(self) -> tuple[tuple[str, str], ...]:
        chosen = self._given | {label: picker.value for label, picker in self._pickers.items()}
        return tuple((label, true) for label, true in chosen.items() if label != true)

    def offer(
        self,
        table: Table,
        truth: str | None,
        outputs: Sequence[str],
        given: Sequence[tuple[str, str]],
    ) -> None:
        for part in self._parts:
            self._flow.removeWidget(part)
            part.hide()
            part.deleteLater()
        self._parts = []
        self._pickers = {}
        self._given = dict(given)
        if truth:
            classes = Profile(table, truth)
            for name in outputs[:_MOST_LABELS]:
                self._offer_column(Profile(table, name), classes)
        self.setVisible(bool(self._pickers))

    def _offer_column(self, predicted: Profile, truth: Profile) -> None:
        if predicted.is_fractional or not 1 < predicted.distinct <= min(
            truth.distinct, _MOST_LABELS
        ):
            return
        is_mapped = not predicted.labels.isdisjoint(self._given)
        if predicted.labels <= truth.labels and not is_mapped:
            return
        usual = {} if holds_labels(predicted, truth.labels) else likely_mapping(predicted, truth)
        for label in in_order(predicted.labels - set(self._pickers)):
            picker = self._pickers[label] = Picker(f"Class of {label}")
            options = as_options(dict.fromkeys([label, *in_order(truth.labels)]))
            picker.offer(options, self._given.get(label) or usual.get(label, label))
            picker.picked.connect(self.changed)
            self._parts += [Label(f"Predicted '{shorten(label, 20)}' means", "muted"), picker]
            for part in self._parts[-2:]:
                self._flow.addWidget(part)
