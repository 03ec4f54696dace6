"""From files to data."""

import hashlib

import pytest
from table_support import mentions, notes_of, scored

from modelacc_gui.data.loading import NeedsChoice, load
from modelacc_gui.data.roles import DatasetRoles, Input, Join, Roles
from modelacc_gui.data.several_files import load_predictions, with_models_of
from modelacc_gui.data.table import Source
from modelacc_gui.errors import InputError, ignore_progress
from modelacc_gui.records import replace

ROLES = Roles(
    task="binary", truth="y_true", models=scored("score"), id="id"
).with_nothing_to_guess()
LABELLED = "id,y_true,score\nb,1,0.9\na,0,0.2\nc,0,0.6\n"


def test_a_joined_file_is_fingerprinted_too(write):
    other = "id,score\na,0.1\nc,0.3\nb,0.8\n"
    data = load(
        Input(
            Source(write("id,y_true\nb,1\na,0\nc,0\n")),
            ROLES,
            (Join(Source(write(other, "other.csv")), "id"),),
        )
    )
    assert data.values_of("score").tolist() == [0.8, 0.1, 0.3]
    assert data.input.joins[0].source.fingerprint == hashlib.sha256(other.encode()).hexdigest()


@pytest.mark.parametrize(
    ("other", "on"),
    [("ID,score\na,0.1\nc,0.3\nb,0.8\n", "id"), ("y_true,score\n1,0.8\n0,0.1\n0,0.3\n", None)],
)
def test_another_files_model_is_named_after_its_file(write, other, on):
    data = load(Input(Source(write(LABELLED)), ROLES))
    both = load(with_models_of(data, Source(write(other, "new.csv")), ignore_progress))
    assert (both.names, both.input.joins[0].on) == (("score", "score (new)"), on)
    assert both.values_of("score (new)").tolist() == [0.8, 0.1, 0.3]


def applied(write, text, earlier=LABELLED):
    return load(Input(Source(write(text, "new.csv")), ROLES, earlier=Input(Source(write(earlier)))))


@pytest.mark.parametrize("text", ["id,score\nd,0.4\ne,0.7\n", "id,y_true,score\nd,,0.4\ne,,0.7\n"])
def test_a_file_with_no_truth_stands_beside_the_earlier_one(write, text):
    data = applied(write, text)
    assert (len(data), data.new_rows.values_of("score").tolist()) == (3, [0.4, 0.7])
    assert mentions(notes_of(data), "new.csv", "table.csv")


def test_a_file_with_its_truth_needs_no_earlier_one(write):
    data = applied(write, "id,y_true,score\nd,0,0.4\ne,1,0.7\n")
    assert (len(data), data.new_rows, data.input.earlier) == (2, None, None)


@pytest.mark.parametrize(
    ("text", "earlier"),
    [
        ("id,ground_truth,score\nd,0,0.4\n", LABELLED),
        ("id,score\nd,0.4\n", "id,score\nd,0.4\n"),
        ("id,score\nd,0.4\n", ""),
    ],
)
def test_a_truth_that_is_renamed_or_nowhere_must_be_chosen(write, text, earlier):
    with pytest.raises(InputError, match="y_true"):
        applied(write, text, earlier)


def test_a_fault_among_several_files_names_its_file(write):
    with pytest.raises(InputError, match=r"In bad\.csv"):
        load_predictions([Source(write(LABELLED)), Source(write("", "bad.csv"))], ignore_progress)


def test_long_form_takes_no_other_files_model(write):
    text = "model,id,y_true,score\na,u,1,0.9\nb,u,1,0.2\n"
    data = load(Input(Source(write(text)), replace(ROLES, model_column="model")))
    with pytest.raises(InputError, match="long form"):
        with_models_of(data, Source(write(LABELLED, "new.csv")), ignore_progress)


def test_several_files_are_loaded_in_their_order(write):
    loaded = load_predictions(
        [Source(write(LABELLED, name)) for name in ("b.csv", "a.csv")], ignore_progress
    )
    assert [data.input.source.name for data in loaded] == ["b.csv", "a.csv"]


def test_other_kinds_of_table_are_built_by_their_roles(write):
    roles = DatasetRoles(dataset="set", values=("a", "b"), higher_is_better=True)
    assert load(Input(Source(write("set,a,b\nx,1,2\ny,3,4\n")), roles)).scores.tolist() == [
        [1, 2],
        [3, 4],
    ]


@pytest.mark.parametrize(
    ("own", "other", "is_asked"),
    [("y_true", "y_pred", False), ("y_true", "xgboost", False), ("label", "label", True)],
)
def test_a_join_asks_for_the_truth_only_if_no_name_tells(write, own, other, is_asked):
    def rows(name, shift):
        return f"id,{name}\n" + "".join(
            f"r{n},{int(n % 3 == 0 or n == shift)}\n" for n in range(30)
        )

    wanted = Input(
        Source(write(rows(own, 0))), joins=(Join(Source(write(rows(other, 4), "b.csv")), "id"),)
    )
    if is_asked:
        with pytest.raises(NeedsChoice):
            load(wanted)
    else:
        assert load(wanted).roles.truth == own
