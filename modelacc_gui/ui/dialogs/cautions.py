"""What was skipped or assumed in reading a file, each with its remedy."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from modelacc_gui.errors import Action, Caution
from modelacc_gui.ui.dialogs.form import FormDialog
from modelacc_gui.ui.panel.finding_list import FindingList
from modelacc_gui.views.findings import Finding


def show_cautions(
    parent: QWidget, cautions: Sequence[Caution], act: Callable[[Action], None]
) -> None:
    dialog = FormDialog(parent, "Warnings")
    dialog.buttons.setStandardButtons(QDialogButtonBox.StandardButton.Close)
    listed = FindingList()
    listed.show_findings(
        [
            Finding(
                kind="warning",
                severity="caution",
                title="",
                evidence=each.cause,
                button=each.remedy.button if each.remedy else "",
                action=each.remedy.action if each.remedy else None,
            )
            for each in cautions
        ]
    )
    listed.acted.connect(dialog.accept)
    listed.acted.connect(act)
    dialog.column.insertWidget(0, listed, 1)
    dialog.resize(640, min(480, 110 + 56 * len(cautions)))
    dialog.open()
