import pytest
from support import transactions


@pytest.fixture
def choosing(app, write):
    app.open(write(transactions(300)))
    app.menu("Columns…")
    return app


def test_an_output_is_taken_away_by_giving_it_no_role(choosing):
    choosing.give_role("score_a", "No role")
    choosing.click("OK", choosing.dialog())
    assert choosing.review.data.names == ("score_b",)


def test_a_new_role_takes_the_place_of_the_last(choosing):
    choosing.give_role("score_b", "Weight")
    choosing.click("OK", choosing.dialog())
    data = choosing.review.data
    assert (data.names, data.roles.weight) == (("score_a",), "score_b")
