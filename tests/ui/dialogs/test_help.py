from PySide6.QtWidgets import QTextBrowser

from modelacc_gui.ui.dialogs.help import show_about, show_glossary

LICENCES = (
    "GNU LESSER GENERAL PUBLIC LICENSE",
    "PYTHON SOFTWARE FOUNDATION LICENSE",
    "NumPy Developers",
)


def test_about_leads_to_the_licences(stage, tmp_path):
    show_about(stage.window, tmp_path)
    stage.click("Licences")
    text = stage.widget("Licences", stage.dialog())
    assert text.isReadOnly() and all(words in text.toPlainText() for words in LICENCES)


def test_a_long_page_gets_a_taller_dialog_and_follows_no_link(stage, tmp_path):
    show_about(stage.window, tmp_path)
    short = stage.dialog()
    show_glossary(stage.window)
    assert stage.dialog().height() == 2 * short.height()
    assert not stage.dialog().findChild(QTextBrowser).openLinks()
