"""The kinds of table, and their accounts of what they hold."""

import pytest
from msgspec.structs import replace as changed
from table_support import built, changeable_records, predicted, table_of

from modelacc_gui.data.kinds import KINDS, PREDICTIONS, TableKind, kind_of
from modelacc_gui.data.roles import CurveRoles, DatasetRoles, FoldRoles, Input
from modelacc_gui.data.splits import Split
from modelacc_gui.data.table import Source, Table
from modelacc_gui.data.tables.predictions import Outputs
from modelacc_gui.data.tables.rounds import RoundGroup


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.slot)
def test_roles_know_their_kind(kind):
    assert kind_of(kind.roles()) is kind


@pytest.mark.parametrize(("higher", "better"), [(True, "higher"), (False, "lower")])
@pytest.mark.parametrize(
    "roles", [FoldRoles(complexity="n"), CurveRoles(size="n"), DatasetRoles(dataset="n")]
)
def test_a_table_of_scores_says_which_way_is_better(roles, higher, better):
    roles = changed(roles, values=("score",), higher_is_better=higher)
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
    assert record.__hash__ is object.__hash__
