from PySide6.QtWidgets import QLabel


def test_what_was_assumed_in_reading_is_listed(app, write):
    app.open(write("actual,predicted\n1.5,1.2\n2.5,2.9\n4.5,4.4\n,3.3\n"))
    app.click("Cautions")
    assert any("'actual'" in label.text() for label in app.dialog().findChildren(QLabel))
