"""The kinds of table, and their accounts of what they hold."""

import pytest
from table_support import built, changeable_records, predicted, table_of

from modelacc_gui.data.kinds import KINDS, PREDICTIONS, ROUNDS, SEARCH, TableKind, kind_of
from modelacc_gui.data.roles import CurveRoles, DatasetRoles, FoldRoles, Input, RoundRoles
from modelacc_gui.data.splits import Split
from modelacc_gui.data.table import Source, Table
from modelacc_gui.data.tables.folds import build_folds
from modelacc_gui.data.tables.predictions import Outputs
from modelacc_gui.data.tables.rounds import RoundGroup, build_rounds
from modelacc_gui.records import replace


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.slot)
def test_roles_know_their_kind(kind):
    assert kind_of(kind.roles()) is kind


@pytest.mark.parametrize(("higher", "better"), [(True, "higher"), (False, "lower")])
@pytest.mark.parametrize(
    "roles", [FoldRoles(complexity="n"), CurveRoles(size="n"), DatasetRoles(dataset="n")]
)
def test_a_table_of_scores_says_which_way_is_better(roles, higher, better):
    roles = replace(roles, values=("score",), higher_is_better=higher)
    kind = kind_of(roles)
    account = kind.account(
        kind.build(table_of({"n": [1, 2], "score": [0.5, 0.6]}), roles, Input(Source(), roles))
    )
    assert account[-2:] == [("scores", "score"), ("better", better)]
    assert "n" in dict(account).values()


def test_predictions_name_their_truth_once():
    account = PREDICTIONS.account(
        built({"y": [1.0], "m": [2.0], "w": [3.0]}, "regression", predicted("m"), weight="w")
    )
    assert [pair for pair in account if pair[1]] == [
        ("task", "regression"),
        ("truth", "y"),
        ("models", "m"),
        ("weight", "w"),
    ]


def test_data_that_threads_share_cannot_be_changed():
    assert changeable_records("modelacc_gui.data.tables") == []


@pytest.mark.parametrize(
    "record", [*(kind.data for kind in KINDS), Table, Outputs, Split, RoundGroup, TableKind]
)
def test_data_is_a_cache_key_by_its_identity(record):
    assert not record.__struct_config__.eq


def test_a_long_list_of_models_or_parameters_is_cut_short():
    columns = {"y": [1.0, 2]} | {name: [3.0, 4] for name in "abcdef"}
    roles = FoldRoles(values=("y",), higher_is_better=True).with_parameters("abcdef")
    models = PREDICTIONS.account(built(columns, "regression", predicted(*"abcdef")))
    search = SEARCH.account(build_folds(table_of(columns), roles, Input(Source(), roles)))
    assert dict(models)["models"] == dict(search)["parameters"] == "a, b, c, d and 2 more"


def test_rounds_name_their_loss_first():
    roles = RoundRoles(truth="y", predictions=("a", "b"), loss="squared")
    data = build_rounds(table_of({"y": [1], "a": [2], "b": [3]}), roles, Input(Source(), roles))
    assert ROUNDS.account(data)[:3] == [
        ("loss", "squared"),
        ("prediction", "a and b"),
        ("truth", "y"),
    ]
