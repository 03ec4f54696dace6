"""One-line accounts of what is open."""

import numpy as np
from panel_support import binary, holding, loans, multiclass, prices, regression
from sklearn import metrics as sk
from table_support import mentions

from modelacc_gui.analyses.overview.summary import roles_line, rows_line, trial_of
from modelacc_gui.data.roles import Input
from modelacc_gui.data.table import Source
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker


def test_the_roles_line_has_only_roles_that_are_filled():
    assert roles_line(binary(roles={"id": "id"}).data).split("  ·  ") == [
        "task: binary",
        "truth: y",
        "models: fair and good",
        "id: id",
    ]


def test_two_classes_give_the_share_of_positives():
    assert rows_line(Asker(), binary()) == f"240 rows, {loans()['y'].mean():.1%} '1' (positive)"


def test_a_weighted_share_says_so():
    share = np.average(loans()["y"], weights=loans()["amount"])
    assert mentions(
        rows_line(Asker(), binary(roles={"weight": "amount"})), f"{share:.1%}", "by weight"
    )


def test_many_classes_are_counted():
    assert rows_line(Asker(), multiclass()) == "120 rows, 3 classes"


def test_a_large_whole_file_is_not_a_part_of_itself():
    assert rows_line(Asker(), regression(prices(1000))) == "1,000 rows"


def test_a_part_of_counted_groups_is_told_in_full():
    frame = prices().with_columns(part=np.resize(["test", "train", "train"], 90), n=4)
    review = regression(frame, roles={"split": "part", "count": "n", "group": "town"})
    assert rows_line(Asker(), review) == "30 of 90 rows (test) standing for 120 in 3 groups"


def test_a_trial_gives_each_models_deciding_figure():
    far, near = (sk.mean_squared_error(prices()["y"], prices()[name]) for name in ("far", "near"))
    assert mentions(trial_of(Asker(), regression().data), "MSE", far, "far", near, "near", 90)


def test_earlier_rows_are_named_beside_a_file_with_no_truth():
    data = regression().data
    review = holding(
        replace(data, input=Input(Source("new.csv"), earlier=Input(Source("old.csv"))))
    )
    assert mentions(rows_line(Asker(), review), 90, "old.csv")
