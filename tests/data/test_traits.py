import pytest

from modelacc_gui.data.traits import TRAITS


@pytest.mark.parametrize(
    ("trait", "tasks"),
    [
        ("needs_truth", "binary multiclass multilabel regression survival ranking"),
        ("has_row_loss", "binary multiclass multilabel regression survival ranking"),
        ("has_classes", "binary multiclass multilabel survival"),
        ("has_wrong_rows", "binary multiclass multilabel survival"),
        ("has_one_label", "binary multiclass survival"),
        ("has_threshold", "binary survival"),
        ("has_follow_up", "survival"),
        ("has_top_label", "multiclass"),
        ("has_label_sets", "multilabel"),
        ("has_quantities", "regression"),
    ],
)
def test_each_trait_belongs_to_its_tasks(trait, tasks):
    assert [
        task for task in TRAITS if TRAITS[task].include(["needs_truth", trait])
    ] == tasks.split()
