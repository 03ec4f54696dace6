import pytest

from modelacc_gui.cli.flags import as_flag
from modelacc_gui.data.guess.evidence import CLEAR_LEAD, Claim, Evidence, Reading, decide
from modelacc_gui.data.roles import Roles
from modelacc_gui.errors import Caution, option


def reading(name, *weights):
    return Reading(
        roles=Roles(truth=name),
        evidence=tuple(Evidence(name, "truth", weight, "") for weight in weights),
        claims=(Claim("The truth", f"'{name}'", option("truth", name)),),
    )


def test_a_clear_lead_decides():
    found = decide([reading("a", 1), reading("b", 4, CLEAR_LEAD - 3)])
    assert (found.roles.truth, found.doubt, found.choices) == ("b", None, ())


def test_a_question_carries_only_the_close_readings_best_first():
    found = decide([reading("far", 1), reading("second", 5), reading("first", 6.9)])
    assert [(each.title, each.roles.truth) for each in found.choices] == [
        ("The truth is 'first'.", "first"),
        ("The truth is 'second'.", "second"),
    ]


@pytest.mark.parametrize(
    ("name", "flag"), [("{a}", "'{a}'"), ("a}{truth", "'a}{truth'"), ("5%41 b", "'5%41 b'")]
)
def test_a_name_stays_text_in_the_flags(name, flag):
    told = decide([reading(name, 1), reading("b", 0)]).doubt.told(as_flag)
    assert told == f"The truth could be '{name}' or 'b'. Use --truth {flag}, or --truth b."


def test_what_the_readings_agree_on_is_not_asked():
    sides = [Claim("'w'", value, option("weight", value)) for value in "xy"]
    found = decide([reading("a").claiming(side) for side in sides])
    assert str(found.doubt) == "'w' could be x or y. Use weight='x', or weight='y'."


def test_the_first_doubt_stands():
    doubted = reading("a").doubting(Caution("first")).doubting(Caution("second"))
    assert decide([doubted]).doubt.cause == "first"


def test_a_question_has_six_sides_at_most():
    assert len(decide([reading(name, 1) for name in "abcdefgh"]).choices) == 6
