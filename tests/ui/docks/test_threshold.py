import pytest


@pytest.fixture
def reversed_points(app, write):
    """Low points mean risk."""
    app.open(write("y_true,score\n1,410\n0,720\n1,455\n0,500\n0,640\n1,590\n0,695\n"))
    app.menu("Reverse This Model's Scores")
    return app


def test_a_typed_threshold_is_in_the_columns_own_units(reversed_points):
    app = reversed_points
    app.type("Threshold", "500", app.dock("threshold"))
    assert (app.count("(TP)"), app.count("(FP)")) == (2, 1)


def test_a_threshold_that_nobody_chose_says_so(opened):
    assert opened.dock("threshold").panel.detail.startswith("Nobody has chosen this threshold")
