import pytest

from modelacc_gui.data.event_coding import coding_of, without_case_variants
from modelacc_gui.errors import InputError


def settled(column, labels, event=None, censored=""):
    found = coding_of(column, labels.split(), event, censored.split())
    return found.event, " ".join(found.censored), " ".join(found.competing)


@pytest.mark.parametrize(
    ("column", "labels", "expected"),
    [
        ("event", "0 1", ("1", "0", "")),
        ("event", "0", ("1", "0", "")),
        ("event", "1", ("1", "", "")),
        ("status", "1 2", ("2", "1", "")),
        ("died", "yes no", ("yes", "no", "")),
        ("status", "Dead Alive", ("Dead", "Alive", "")),
        ("status", "relapse remission", ("relapse", "remission", "")),
        ("status", "alive stroke lost", ("stroke", "alive lost", "")),
        ("censored", "1 0", ("0", "1", "")),
        ("censored", "1", ("0", "1", "")),
        ("is_alive", "false true", ("false", "true", "")),
        ("CNSR", "2 0 1", ("0", "2 1", "")),
    ],
)
def test_an_evident_coding_needs_no_question(column, labels, expected):
    assert settled(column, labels) == expected


@pytest.mark.parametrize(
    ("column", "labels"),
    [
        ("cens", "0 1"),
        ("censor", "0 1 2"),
        ("censored", "1 2"),
        ("status", "0 1 2"),
        ("status", "a b"),
        ("event", "yes 1 0"),
        ("status", "censored relapse death"),
    ],
)
def test_a_doubtful_coding_is_refused(column, labels):
    with pytest.raises(InputError, match="is the event"):
        settled(column, labels)


@pytest.mark.parametrize(
    ("labels", "event", "censored", "expected"),
    [
        ("0 1 2", "2", "", ("2", "0", "1")),
        ("1 2", "1", "", ("1", "2", "")),
        ("1 2", None, "2", ("1", "2", "")),
        ("a B c d", "b", "D a", ("B", "d a", "c")),
        ("a", "b", "", ("b", "a", "")),
    ],
)
def test_what_is_named_settles_the_rest(labels, event, censored, expected):
    assert settled("status", labels, event, censored) == expected


@pytest.mark.parametrize(
    ("labels", "event", "censored", "message"),
    [
        ("", None, "", "empty in every row"),
        ("0 1", "3", "", "'3' is not among the codes"),
        ("0 1", "1", "1", "both the event and censored"),
        ("a b c", "a", "", "which of 'b', 'c' in 'status' is censored"),
    ],
)
def test_an_impossible_coding_says_why(labels, event, censored, message):
    with pytest.raises(InputError, match=message):
        settled("status", labels, event, censored)


@pytest.mark.parametrize(
    ("labels", "censored", "expected"),
    [
        ("a b c", "b", "'a' is the event, 'b' is censored and 'c' competes with the event"),
        ("a b c", "b c", "'a' is the event and 'b', 'c' are censored"),
        ("a b c d", "b", "'a' is the event, 'b' is censored and 'c', 'd' compete with the event"),
        ("a", "", "'a' is the event"),
    ],
)
def test_it_is_told_in_words(labels, censored, expected):
    assert (
        str(coding_of("fate", labels.split(), "a", censored.split())) == f"In 'fate', {expected}."
    )


def test_a_code_in_another_case_takes_its_first_spelling():
    assert without_case_variants(["dead", "ok", "DEAD"])["DEAD"] == "dead"
