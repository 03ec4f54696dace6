"""The figures of each class, against scikit-learn's."""

from panel_support import (
    ANIMALS,
    animals,
    changes,
    chapters_of,
    column_of,
    holding,
    multiclass,
    rows_of,
    shown,
)
from sklearn import metrics as sk
from table_support import built, predicted, same

from modelacc_gui.analyses.classes.panels import CONFUSED, PER_CLASS
from modelacc_gui.analyses.classes.topic import CLASSES
from modelacc_gui.review.state.records import Selection


def mistaken(**settings):
    data = built({"y": list("babcbbabbc"), "m": list("cacccbbaac")}, "multiclass", predicted("m"))
    return holding(data, **settings)


def test_the_commonest_mistake_comes_first():
    assert rows_of(shown(CONFUSED, mistaken()).grids[0]) == [
        ["b", "c", 3, 0.5],
        ["b", "a", 2, 1 / 3],
        ["a", "b", 1, 0.5],
    ]


def test_a_click_selects_a_pair_or_lets_it_go():
    grid = shown(CONFUSED, mistaken(selection=Selection("cell", ("b", "a")))).grids[0]
    assert grid.current == 1
    assert [changes(each)["selection"] for each in grid.actions[:2]] == [
        Selection("cell", ("b", "c")),
        None,
    ]


def test_a_perfect_model_confuses_nothing():
    panel = shown(
        CONFUSED, holding(built({"y": list("abc"), "m": list("abc")}, "multiclass", predicted("m")))
    )
    assert panel.grids == ()
    assert "no mistake" in panel.answer


def test_each_class_is_judged_against_the_rest():
    frame = animals()
    grid = shown(PER_CLASS, multiclass(beta=2.0, model="tree")).grids[0]
    *rates, support = sk.precision_recall_fscore_support(frame["y"], frame["tree_says"], beta=2)
    aucs = [sk.roc_auc_score(frame["y"] == each, frame[f"tree_{each}"]) for each in ANIMALS]
    assert grid.columns == ("Class", "Rows", "Precision", "Recall", "F2", "AUC")
    assert column_of(grid, "Class") == list(ANIMALS)
    assert same([column_of(grid, title) for title in grid.columns[1:]], [support, *rates, aucs])


def test_labels_have_no_auc():
    assert shown(PER_CLASS, mistaken()).grids[0].columns[-1] == "F1"


def test_a_click_opens_the_class_at_its_threshold():
    action = shown(PER_CLASS, mistaken()).grids[0].actions[2]
    assert changes(action) == {"positive": "c", "workspace": "threshold", "selection": None}


def test_the_chapter_comes_for_each_model():
    assert chapters_of(CLASSES, mistaken())["classes"].for_each_model
