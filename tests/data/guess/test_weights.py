"""How much each clue counts. These weights were settled together, on public files."""

import numpy as np
import pytest
from guessing import (
    ANIMALS,
    BY_ANIMAL,
    CHANCE,
    COIN,
    FAIR,
    GOOD,
    NEAR,
    RANKED,
    RATER,
    ROUGH,
    ROW,
    SAID,
    SMALL,
    UNRELATED,
    WORDS,
    K,
    V,
    Y,
    columns_of,
    profile,
    typed,
)
from pytest import approx

from modelacc_gui.data.guess import truth
from modelacc_gui.data.guess.evidence import Reading, total
from modelacc_gui.data.guess.outputs import candidates
from modelacc_gui.data.guess.score_roles import score_readings
from modelacc_gui.data.guess.tasks import suppose
from modelacc_gui.data.roles import FoldRoles, Roles

MARGIN = np.log(GOOD / (1 - GOOD))
TOP = ANIMALS[RANKED[:, 0]]


@pytest.mark.parametrize(
    ("name", "values", "weight"),
    [
        ("y_true", Y, 20),
        ("label", Y, 7),
        ("class", Y, 4),
        ("true", Y, 20),
        ("true", GOOD, 7),
        ("obs", ROW, 4),
        ("actual_cost", V, 6),
        ("own_label", Y, 1),
        ("response", V, 1),
        ("cost", V, 0),
        ("is_late", Y, 0),
        ("exam_score", V, -2),
        ("age", V, -3),
        ("XGBoost", V, -3),
        ("actual_tree", V, 6),
        ("model", ANIMALS[K], -6),
        ("method", V, 0),
        ("correct", Y, -12),
        ("correct", np.ones(9), -12),
        ("correct", K, 0),
        ("pred", V, -12),
        ("last_actual", V, -12),
        ("lag_1", V, -12),
        ("user_id", K, -12),
        ("category_id", K, 0),
        ("residual", V, -12),
    ],
)
def test_a_name_speaks_for_the_truth(name, values, weight):
    assert total(truth.by_name(profile(values, name))) == weight


def candidate(true, others, name="y"):
    """That of the first of the other columns."""
    columns = columns_of({name: true, **others})
    column = columns.pop(name)
    found = candidates(columns, column, None if column.is_fractional else column.labels)
    return next((each for each in found if each.name == next(iter(others))), None)


@pytest.mark.parametrize(
    ("true", "name", "values", "weight"),
    [
        (Y, "y_prob", GOOD, 10),
        (Y, "pred_v2", SAID, 10),
        (Y, "pred_new", SAID, 6),
        (Y, "output", SAID, 3),
        (Y, "label", SAID, 3),
        (Y, "SVM", SAID, 5),
        (Y, "pred_svm", SAID, 11),
        (Y, "tree_cover", GOOD, 1.5),
        (Y, "frost_prob", GOOD, 2),
        (Y, "frost_prob", K, 0),
        (Y, "frost_prob", SAID, 0),
        (Y, "prob_frost", GOOD, 4),
        (Y, "credit_score", V, 1),
        (Y, "score_novel", V, 3),
        (Y, "pd_retail", GOOD, 4),
        (Y, "pd", GOOD, 10),
        (Y, "pd", K, 0),
        (Y, "size", V, 0),
        (Y, "threshold", GOOD, -8),
        (Y, "actual", SAID, -8),
        (V, "score", NEAR, 10),
        (V, "score", GOOD, 0),
        (V, "pred", GOOD, 10),
        (V, "risk_score", GOOD, 10),
        (V, "credit_score", NEAR, 0),
        (V, ".fitted", NEAR, 30),
    ],
)
def test_a_name_speaks_for_an_output(true, name, values, weight):
    assert total(candidate(true, {name: values}).by_name) == weight


def test_a_tools_by_product_is_no_output():
    assert total(candidate(V, {".sigma": NEAR, ".fitted": NEAR}).by_name) == -20


@pytest.mark.parametrize(
    ("others", "weight"),
    [
        ({"wind_pred": NEAR, "wind": V, "cost_pred": ROUGH}, -6),
        ({"wind_pred": NEAR, "actual_wind": V}, -6),
        ({"wind_pred": NEAR, "wind": V}, 6),
        ({"wind_pred": NEAR, "cost_pred": ROUGH}, 6),
        ({"wind_cost_pred": NEAR, "wind": V}, 6),
        ({"wind_chill": NEAR, "wind": V, "cost_pred": ROUGH}, 0),
    ],
)
def test_an_output_may_be_named_for_another_column(others, weight):
    assert total(candidate(V, others, "cost").by_name) == weight


@pytest.mark.parametrize(
    ("true", "values", "weight"),
    [
        (Y, COIN, 1),
        (Y, SAID, 2.5),
        (Y, 1 - SAID, 2.5),
        (Y, np.where(SAID, "yes", "no"), 2.5),
        (WORDS[Y], WORDS[SAID], 3.5),
        (K, RANKED[:, 0], 2.5),
        (Y, CHANCE, 1),
        (Y, GOOD, 2.5),
        (Y, MARGIN, 1.5),
        (Y, V, 0),
        (Y, Y, -0.5),
        (Y[:19], Y[:19], 2.5),
        (Y[:20], Y[:20], -0.5),
        (V, UNRELATED, 1),
        (V, NEAR, 2.5),
        (V, V + 0.001, 2.5),
        (V, 100 + (V - 100) / 40 + (UNRELATED - 100) / 10, 2.5),
        (V, SMALL, -4),
        (V, 9 * NEAR, -2.5),
    ],
)
def test_values_speak_for_an_output(true, values, weight):
    assert total(candidate(true, {"odd": values}).by_values) == weight


@pytest.mark.parametrize(("error", "weight"), [(V - NEAR, 5.5), (NEAR - V, 5.5), (V - ROUGH, 2.5)])
def test_a_column_of_its_errors_speaks_for_an_output(error, weight):
    assert total(candidate(V, {"odd": NEAR, "error": error}).by_values) == weight


@pytest.mark.parametrize(
    ("true", "others", "kind"),
    [
        (V, {"odd": WORDS[Y]}, None),
        (K, {"odd": GOOD}, None),
        (Y, {"odd": Y + 5}, None),
        (Y, {"odd": K + 5}, "score"),
        (Y, {"odd": np.full(400, 5)}, "score"),
        (Y, {"odd": Y + 0.5}, "score"),
        (np.zeros(400, int), {"odd": GOOD}, "score"),
        (Y, {"user_id": SAID}, None),
        (Y, {"pred_id": SAID}, "label"),
    ],
)
def test_which_kind_of_output_a_column_could_be(true, others, kind):
    assert getattr(candidate(true, others), "kind", None) == kind


@pytest.mark.parametrize(
    ("true", "others", "weight"),
    [
        (Y, {"y_prob": GOOD}, 0),
        (Y, {"threshold": GOOD}, 0),
        (Y, {"odd": GOOD}, 3),
        (Y, {"odd": CHANCE}, 3),
        (Y, {"odd": V}, 1),
        (Y, {"odd": GOOD, "size": V}, 2),
        (Y, {"odd": CHANCE, "size": V, "age": SMALL}, 0),
        (Y, {"odd": GOOD, "other": FAIR, "size": V}, 0),
        (Y, {"odd": GOOD, "other": FAIR}, 2),
        (Y, {"odd": CHANCE, "other": FAIR}, 1.5),
        (Y, {"odd": CHANCE, "other": FAIR, "more": GOOD}, 3),
        (Y, {"odd": CHANCE, "other": FAIR, "more": GOOD, "most": GOOD}, 3),
        (Y, {"odd": CHANCE, "other": SAID}, 0),
        (Y, {"odd": COIN, "other": GOOD}, 0),
        (Y, {"odd": CHANCE, "other": FAIR, "size": V}, 0),
        (Y, {"is_odd": COIN, "other": SAID}, 0),
        (Y, {"v1": CHANCE, "v2": FAIR, "size": V}, 3),
        (Y, {"novel_prob": CHANCE, "other_prob": GOOD}, 3),
        (Y, {"prob_novel": CHANCE, "prob_other": GOOD}, 3),
        (Y, {"my_prob_a": CHANCE, "an_prob_b": GOOD}, 0),
        (Y, {"novel_prob": CHANCE, "y_prob": GOOD}, -4),
        (Y, {"novel_prob": CHANCE, "y_prob": CHANCE}, 0),
        (Y, {"novel_prob": CHANCE, "other_prob": SAID, "y_pred": RATER}, -4),
        (Y, {"odd": GOOD, "y_pred": SAID}, 2),
        (Y, {"odd": SAID, "y_prob": GOOD}, 2),
        (Y, {"odd": FAIR, "SVM": GOOD}, 1.5),
        (Y, {"odd": FAIR, "SVM": RATER}, 0),
        (Y, {"odd": RATER, "SVM": GOOD}, 0),
        (Y, {"odd": FAIR, "SVM": GOOD, "size": V}, 0),
        (Y, {"odd": FAIR, "SVM": GOOD, "KNN": GOOD, "size": V}, 1.5),
        (Y, {"odd": FAIR, "SVM": GOOD, "size": V, "age": SMALL}, 0),
        (Y, {"odd": FAIR, "SVM": GOOD, "user_id": ROW, "error": V}, 1.5),
        (Y, {"odd": FAIR, "y_prob": GOOD}, 0),
        (Y, {"KNN": CHANCE, "SVM": GOOD}, 3),
        (Y, {"KNN": CHANCE, "y_prob": GOOD}, 0),
        (Y, {"tree_cover": CHANCE, "y_prob": GOOD}, -4),
        (ANIMALS[K], {"odd": TOP, "other": TOP, "size": V, "age": SMALL}, 2),
        (K, {"odd": RANKED[:, 0], "other": RANKED[:, 0], "size": V}, 0),
        (WORDS[Y], {"odd": WORDS[SAID], "other": WORDS[RATER], "size": V, "age": SMALL}, 0),
        (V, {"odd": NEAR + 19}, 0),
        (V, {"odd": NEAR + 19, "other": ROUGH}, 2),
        (V, {"pred": 9 * NEAR, "pred_b": NEAR}, -10),
        (V, {"pred": 9 * ROUGH, "pred_b": NEAR}, 0),
        (V, {"pred": 9 * NEAR, "pred_b": 8 * NEAR}, 0),
        (V, {"odd": 9 * NEAR, "pred": NEAR}, 0),
        (V[:19], {"pred": 9 * NEAR[:19], "pred_b": NEAR[:19]}, 0),
        (V[:20], {"pred": 9 * NEAR[:20], "pred_b": NEAR[:20]}, -10),
    ],
)
def test_company_speaks_for_an_output(true, others, weight):
    assert total(candidate(true, others).by_company) == weight


FOLLOWED = "the outputs follow it"
ALONE = {"no other column could be": 1.5}
SHARED = {"outputs share its values": 1.5}
SAME_MEAN = {"outputs match its mean": 1}


def by_outputs(columns):
    """The evidence for the first column, and how well its leading output agrees with it."""
    supposed = suppose(Roles(truth=next(iter(columns))), columns_of(columns), (), is_final=False)
    weights = {}
    for each in truth.by_outputs(supposed.truth, supposed.found, supposed.columns):
        weights[each.why] = weights.get(each.why, 0) + each.weight
    return weights, supposed.found.lead


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"y": Y, "pred": SAID, "size": V}, {}),
        ({"y": Y, "pred": SAID, "user_id": ROW}, ALONE),
        ({"y": K, "pred": RANKED[:, 0]}, ALONE | SHARED),
        ({"y": WORDS[Y], "pred": WORDS[SAID]}, ALONE | SHARED),
        ({"y": WORDS[Y], "prob": GOOD}, ALONE),
        ({"y": Y, "prob": GOOD - GOOD.mean() + Y.mean()}, ALONE | SAME_MEAN),
        ({"y": Y, "prob": 0.5 + GOOD / 2}, ALONE),
        ({"y": ANIMALS[K], **BY_ANIMAL}, ALONE | {"outputs name its classes": 4}),
        ({"y": WORDS[Y], "p_spam": GOOD}, ALONE),
        (
            {"y": WORDS[Y], "p_spam": GOOD, "p_ham": 1 - GOOD},
            ALONE | {"outputs name its classes": 4},
        ),
        ({"y": V, "pred": NEAR}, ALONE | SHARED | SAME_MEAN),
        ({"y": V, "odd": NEAR}, ALONE | SHARED),
        ({"y": V, "pred": 9 * NEAR}, ALONE),
        ({"cost": V, "pred": 9 * NEAR}, ALONE | {"the outputs are on another scale": -6}),
        ({"late": Y, "pred": 101 + GOOD}, ALONE | {"the outputs are on another scale": -6}),
        ({"late": Y, "pred": 99 + GOOD}, ALONE),
        ({"late": Y, "odd": 900 * GOOD}, ALONE),
        ({"late": Y, "odd": MARGIN, "pred": TOP}, ALONE | {"other classes are predicted": -6}),
        (
            {"y": V, "pred": NEAR, "error": V - NEAR},
            ALONE | SHARED | SAME_MEAN | {"errors are measured from it": 8},
        ),
        ({"y": V, "prob": NEAR + 9}, ALONE | SHARED | {"a quantity has no probability": -10}),
        ({"y": V, "p": NEAR + 9}, ALONE | SHARED),
        (
            {"net_cost": V, "cost_pred": NEAR + 9},
            ALONE | SHARED | {"outputs share its subject": 2},
        ),
        ({"real_net_cost": V, "cost_pred": 9 * NEAR}, ALONE),
        (
            {"y": V, "wind_pred": NEAR + 9, "wind": SMALL},
            SHARED | {"outputs are named for another column": -4},
        ),
        (
            {"cost": V, "net_cost_pred": NEAR + 9, "net": SMALL},
            SHARED | {"outputs are named for it": 4},
        ),
        ({"y": Y, "score": 9 * Y + CHANCE}, ALONE | {"a threshold gives it exactly": -6}),
    ],
)
def test_outputs_speak_for_their_truth(columns, expected):
    weights, lead = by_outputs(columns)
    assert weights == approx(expected | {FOLLOWED: 8 * lead.agreement})


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"cost": V, "cost_pred": 9 * UNRELATED}, ALONE | {"outputs are named for it": 12}),
        ({"y": SAID, "prob": GOOD}, {"a threshold gives it exactly": -6}),
        ({"y": Y, "odd": CHANCE}, {}),
        ({"y": Y, "name": TOP}, {}),
    ],
)
def test_agreement_does_not_always_count(columns, expected):
    assert by_outputs(columns)[0] == expected


def test_only_a_few_promising_columns_are_tried_as_the_truth():
    noisy = {f"f{n}": V + n * (UNRELATED - 100) / 5 for n in range(7)}
    assert truth.worth_trying(columns_of({**noisy, "pred": V}), []) == list(noisy)[:5]


@pytest.mark.parametrize(
    ("columns", "tried"),
    [
        ({"size": UNRELATED, "y_true": V, "pred": NEAR}, "y_true"),
        ({"size": V, "y_true": UNRELATED, "pred": NEAR}, "y_true size"),
        ({"size": np.ones(400), "y": np.ones(400), "user_id": V, "pred": NEAR}, "y"),
        ({"a": UNRELATED, "cost": SMALL, "cost_pred": NEAR}, "cost a"),
        ({"a": COIN, "b": WORDS[Y], "prob": GOOD}, "b a"),
        ({"a": COIN, "b": ANIMALS[K], "prob": BY_ANIMAL["p_owl"]}, "b a"),
        ({"a": ANIMALS[COIN], "b": ANIMALS[K], "pred": TOP}, "b a"),
        ({"a": UNRELATED, "b": V, "SVR": NEAR}, "b a SVR"),
        ({"a": COIN, "b": Y, "odd": GOOD}, "b a odd"),
        ({".sigma": V, "b": ROUGH, ".fitted": NEAR}, "b"),
    ],
)
def test_the_order_in_which_truths_are_tried(columns, tried):
    assert truth.worth_trying(columns_of(columns), []) == tried.split()


@pytest.mark.parametrize(
    ("text", "weight"),
    [
        ("heat / .1 / .2", 0),
        ("heat / .1 / .1", -2),
        ("heat / .1", 0),
        ("auc / .1 / .2 / .3", 4),
        ("test_auc / .1 / .2", 7),
        ("test_heat / .1 / .2", 3),
        ("val_heat / .1 / .2", 3),
        ("val_auc / .1 / .2", 9),
        ("train_auc / .1 / .2", -4),
        ("depth / 1 / 2", -8),
        ("param_loss / 1 / 2", -8),
        ("id / 1 / 2", -8),
        ("auc,auc_a,auc_b / .2,.1,.3 / .5,.6,.4", 7),
        ("auc,auc_a,auc_b,auc_c / .2,.1,.3,.2 / .5,.6,.4,.5", 7),
        ("auc,auc_a,auc_b,f1 / .2,.1,.3,.9 / .5,.6,.4,.9", 7),
        ("f1,f1_a,f1_b,auc / .2,.1,.3,.9 / .5,.6,.4,.9", 7),
        ("auc,auc_a,auc_b / .201,.1,.3 / .5,.6,.4", 7),
        ("auc,auc_a,auc_b / .205,.1,.3 / .5,.6,.4", 4),
        ("auc,auc_a / .2,.2 / .5,.5", 4),
        ("heat,a,b / .2,.1,.3 / .5,.6,.4", 0),
    ],
)
def test_what_speaks_for_a_column_of_scores(text, weight):
    readings = score_readings(columns_of(typed(text)), lambda _: Reading(roles=FoldRoles()))
    assert readings[0].score == weight
