import pytest

from modelacc_gui.data.traits import TRAITS


@pytest.mark.parametrize(
    ("trait", "tasks"),
    [
        ("needs_truth", "binary multiclass multilabel regression"),
        ("has_row_loss", "binary multiclass multilabel regression"),
        ("has_classes", "binary multiclass multilabel"),
        ("has_wrong_rows", "binary multiclass multilabel"),
        ("has_one_label", "binary multiclass"),
        ("has_threshold", "binary"),
        ("has_top_label", "multiclass"),
        ("has_label_sets", "multilabel"),
        ("has_quantities", "regression"),
    ],
)
def test_each_trait_belongs_to_its_tasks(trait, tasks):
    assert [
        task for task in TRAITS if TRAITS[task].include(["needs_truth", trait])
    ] == tasks.split()
