import pytest
from pytest import approx
from support import transactions


@pytest.fixture
def small(app, write):
    app.open(write(transactions(200)))
    return app


def shares(app, *keys):
    return [app.dock(key).width() / app.window.width() for key in keys]


def test_the_first_screen_has_its_docks_around_the_table(small):
    assert shares(small, "threshold", "confusion", "metrics", "roc") == approx(
        [0.26, 0.23, 0.27, 0.24], abs=0.01
    )


def test_with_the_rows_folded_the_first_dock_gets_their_room(small):
    small.go_to("Compare")
    assert shares(small, "pair", "leaderboard") == approx([0.56, 0.44], abs=0.01)


def test_unfolded_rows_get_more_than_a_third(small):
    small.go_to("Compare")
    small.click("Show rows")
    assert shares(small, "pair", "leaderboard") == approx([0.36, 0.25], abs=0.01)


def test_the_overviews_findings_get_the_room_below_its_headline(small):
    small.go_to("Overview")
    assert small.dock("attention").height() / small.dock("headline").height() == approx(
        7 / 3, abs=0.1
    )


def test_a_closed_dock_can_be_shown_again(small):
    small.menu("Close", small.dock("pr").menu)
    assert small.window.arranger.closed_docks() == [small.dock("pr")]
