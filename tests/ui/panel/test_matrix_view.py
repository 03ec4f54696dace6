from PySide6.QtWidgets import QLabel


def test_a_class_named_positive_is_no_true_positive(app, write):
    app.open(write("truth,pred\npositive,positive\npositive,negative\nnegative,negative\n"))
    labels = [label.text() for label in app.dock("confusion").findChildren(QLabel)]
    assert {"Actual\npositive\n2", "Actual\nnegative\n1"} < set(labels)
