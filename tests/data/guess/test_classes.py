"""Which columns make one classifier, and whether whole numbers are classes at all."""

import json

import numpy as np
import polars as pl
import pytest
from guessing import (
    ANIMALS,
    BY_ANIMAL,
    CHANCE,
    COIN,
    FAIR,
    GOOD,
    LOGITS,
    NEAR,
    RANKED,
    RATER,
    ROW,
    SAID,
    SHARES,
    SIZE,
    UNRELATED,
    WORDS,
    K,
    V,
    Y,
    columns_of,
    guess,
    profile,
    table_of,
    typed,
)

from modelacc_gui.data.guess import agreement
from modelacc_gui.data.guess.class_columns import sums_to_one, whole_models
from modelacc_gui.data.guess.label_guesses import likely_mapping
from modelacc_gui.data.guess.layouts import declared_truths, layout_of
from modelacc_gui.data.guess.prediction_roles import reasons_for
from modelacc_gui.data.guess.quantities import holds_quantities
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import ModelColumns, Output, Roles
from modelacc_gui.data.table import Table
from modelacc_gui.errors import InputError

TOP = RANKED[:, 0]
SURE = np.maximum(GOOD, 1 - GOOD)
SHUFFLED = np.random.default_rng(4).permutation(SIZE)


def lists(rows):
    return [json.dumps(row) for row in rows.tolist()]


def by_class(template, scores, classes=ANIMALS):
    return {template.format(name): scores[:, place] for place, name in enumerate(classes)}


@pytest.mark.parametrize(
    ("slack", "rows", "expected"),
    [
        (0.019, 400, True),
        (-0.021, 400, False),
        (0.021, 400, False),
        (0.5, 39, True),
        (0.5, 40, False),
    ],
)
def test_a_sum_may_be_a_little_off_or_seldom(slack, rows, expected):
    columns = columns_of({"a": GOOD, "b": 1 - GOOD + slack * (rows > ROW)})
    assert sums_to_one(columns, "ab") is expected


@pytest.mark.parametrize("columns", [{"a": [1.0, 1.0]}, {"a": [0.5, None], "b": [None, 0.5]}])
def test_one_column_or_no_whole_row_has_no_sum(columns):
    assert not sums_to_one(columns_of(columns), columns)


HOT = np.eye(3, dtype=int)[TOP]


@pytest.mark.parametrize(
    ("truth", "columns", "models"),
    [
        (ANIMALS[K], by_class("share_{}", SHARES), "share_cat+share_dog+share_owl"),
        (ANIMALS[K], by_class("is_{}", HOT), ""),
        (ANIMALS[K], by_class("pred_{}", HOT), "pred_cat+pred_dog+pred_owl"),
        (ANIMALS[K], by_class("count_{}", LOGITS), ""),
        (ANIMALS[K], by_class("{}", LOGITS), "cat+dog+owl"),
        (ANIMALS[K], by_class("score_{}", LOGITS, ["cat", "dog"]), "score_cat+score_dog"),
        (ANIMALS[K], {"p_cat": GOOD}, ""),
        (ANIMALS[COIN], BY_ANIMAL, "p_owl+p_cat+p_dog"),
        (ANIMALS[COIN], by_class("share_{}", SHARES), ""),
        (ANIMALS[COIN], by_class("{}", SHARES) | {"pred": ANIMALS[TOP]}, "cat+dog+owl"),
        (K, by_class("logit_{}", LOGITS, "012"), "logit_0+logit_1+logit_2"),
        (K, by_class("pred_{}", LOGITS, "012"), ""),
        (K, by_class("pred_{}", SHARES / 2, "012"), "pred_0+pred_1+pred_2"),
        (K, {"pred_0": Y, "pred_1": Y, "pred_2": SAID}, ""),
        (Y, {"score_0": GOOD, "score_1": FAIR}, ""),
        (Y, {"score_0": V, "score_1": NEAR}, "score_0+score_1"),
        (Y, {"size_0": V, "size_1": NEAR}, ""),
        (WORDS[Y], {"ham": GOOD, "spam": FAIR}, "ham+spam"),
        (WORDS[Y], {"score_spam": GOOD}, "score_spam"),
        (WORDS[Y], {"score_spam": V}, ""),
        (WORDS[Y], {"share_spam": GOOD}, ""),
        (WORDS[Y], {"score_spam": GOOD, "score_svm": FAIR}, ""),
        (np.array(["no", "ok"])[Y], {"score_ok": GOOD}, "score_ok"),
        (Y, {"score_1": GOOD}, ""),
        (Y, {"prob_1": GOOD}, "prob_1"),
        (K, {"odd": lists(SHARES)}, "odd"),
        (K, {"embedding": lists(SHARES)}, ""),
        (K, {"odd": lists(LOGITS)}, "odd"),
        (K, {"odd": lists(LOGITS[SHUFFLED])}, ""),
        (K, {"odd": lists(HOT[SHUFFLED])}, ""),
        (K, {"odd": lists(SHARES[SHUFFLED] * 1.01)}, "odd"),
        (K, {"odd": lists(SHARES[SHUFFLED] * 0.9)}, ""),
        (K, {"odd": lists(SHARES[SHUFFLED] * 1.1)}, ""),
        (K, {"odd": lists(np.column_stack([LOGITS, LOGITS[:, 0] - 9]))}, ""),
        (K, {"odd": lists(LOGITS[:, :2])}, ""),
        (K + 5, {"odd": lists(LOGITS)}, "odd"),
        (K, {"outputs": lists(LOGITS[SHUFFLED])}, "outputs"),
        (K, {"logits": lists(LOGITS), "probs": lists(SHARES)}, "probs"),
        (K, {"svm_logits": lists(LOGITS), "probs": lists(SHARES)}, "svm_logits probs"),
    ],
)
def test_the_models_with_a_score_for_each_class(truth, columns, models):
    free = columns_of({"y": truth, **columns})
    column = free.pop("y")
    found = whole_models(free, column, column.labels)
    assert " ".join("+".join(model.columns) for model in found) == models


def test_shares_that_leave_out_a_class_are_refused():
    with pytest.raises(InputError, match="none names the class 'owl'"):
        guess({"y": ANIMALS[K], **by_class("p_{}", SHARES, ["cat", "dog", "bird"])})


def test_class_columns_are_named_for_their_model():
    columns = {"kind": ANIMALS[K], **by_class("kind_BigNet_prob_{}", SHARES), **BY_ANIMAL}
    assert [model.name for model in guess(columns).roles.models] == ["Big Net", "model"]


def described(columns, outputs=(), **given):
    """A star marks a score that is the confidence in its label."""
    found = guess(columns, outputs, **given)
    assert found.doubt is None
    models = found.roles.models
    return " ".join("+".join(each.columns) + "*" * each.score_is_of_prediction for each in models)


THREE = {"y": K, "pred": TOP}
BEST = SHARES.max(axis=1)


@pytest.mark.parametrize(
    ("columns", "models"),
    [
        (THREE | {"confidence": BEST}, "pred+confidence*"),
        (THREE | {"top_1_prob": BEST}, "pred+top_1_prob*"),
        (THREE | {"confidence": BEST, "top_prob": BEST}, "pred+confidence*"),
        (THREE | {"confidence": BEST, "score": BEST}, "pred"),
        (THREE | {"frost_prob": BEST}, "pred"),
        (THREE | {"confidence": 9 * BEST}, "pred"),
        (THREE | {"confidence": np.where(ROW, BEST, np.nan)}, "pred"),
        (THREE | {"pred_b": K[SHUFFLED], "top_prob": BEST}, "pred pred_b"),
        (THREE | {"pred_b": K[SHUFFLED], "prob_b": BEST}, "pred pred_b+prob_b*"),
        (THREE | {"probs": lists(SHARES), "confidence": BEST}, "pred+probs"),
        ({"y": K, "SVM": TOP, "probs": lists(SHARES)}, "SVM+probs"),
        ({"y": K, "SVM": np.where(ROW < 150, K, TOP), "probs": lists(SHARES)}, "SVM probs"),
        ({"y": K[:19], "SVM": TOP[:19], "probs": lists(SHARES[:19])}, "SVM probs"),
        ({"y": K[:20], "SVM": TOP[:20], "probs": lists(SHARES[:20])}, "SVM+probs"),
        ({"y": Y, "SVM": GOOD > 0.2, "p_0": 1 - GOOD, "p_1": GOOD}, "SVM+p_0+p_1"),
        ({"y": WORDS[Y], "SVM": WORDS[1 * (GOOD > 0.2)], "p_spam": GOOD}, "SVM+p_spam"),
        ({"y": Y, "SVM": RATER, "p_0": 1 - GOOD, "p_1": GOOD}, "SVM p_0+p_1"),
        ({"y": Y, "prob": FAIR, "p_0": 1 - GOOD, "p_1": GOOD}, "p_0+p_1"),
        ({"y": Y, "pred": SAID, "prob": SURE}, "pred+prob*"),
        ({"y": Y, "pred": RATER, "prob": GOOD}, "pred+prob"),
        ({"y": Y, "pred": SAID, "prob_svm": SURE}, "pred+prob_svm*"),
        ({"y": Y, "pred_knn": SAID, "prob_svm": SURE}, "pred_knn prob_svm"),
        ({"y": Y, "pred": SAID, "prob_svm": SURE, "prob_knn": FAIR}, "pred prob_svm prob_knn"),
        ({"y_true": Y, "label": SAID, "score": 0.5 + GOOD / 2}, "label+score*"),
        ({"y_true": Y, "pred": SAID, "score": 0.5 + GOOD / 2}, "pred+score"),
        (
            {"y": Y, "prediction_label": SAID, "prediction_score": CHANCE},
            "prediction_label+prediction_score*",
        ),
        ({"y": Y, "pred": SAID, "prob": FAIR, "proba": GOOD}, "pred+proba prob"),
    ],
)
def test_what_a_label_goes_with(columns, models):
    assert described(columns) == models


def scores(*names):
    return [Output("score", name) for name in names]


def labels(*names):
    return [Output("prediction", name) for name in names]


@pytest.mark.parametrize(
    ("columns", "outputs", "models"),
    [
        ({"y": Y, "pred": SAID, "prob": SURE}, scores("prob"), "pred+prob*"),
        ({"y": Y, "label": SAID, "prob": SURE}, scores("prob"), "label+prob*"),
        ({"y": SAID, "prob": SURE}, scores("prob"), "prob"),
        ({"y": Y, "pred_svm": SAID, "prob": SURE}, scores("prob"), "prob"),
        ({"y": Y, "pred": SAID + 5, "prob": SURE}, scores("prob"), "prob"),
        ({"y": Y, "pred": SAID, "prob": GOOD}, scores("prob") + labels("pred"), "prob pred"),
        ({"y": K, "a": lists(LOGITS), "b": TOP}, scores("a") + labels("b"), "a b"),
        ({"y": ANIMALS[K], **BY_ANIMAL}, scores(*BY_ANIMAL), "p_cat+p_dog+p_owl"),
        (
            {"y": ANIMALS[K], "a": ANIMALS[TOP], "b": ANIMALS[K], **BY_ANIMAL},
            scores(*BY_ANIMAL) + labels("a", "b"),
            "p_cat+p_dog+p_owl a b",
        ),
    ],
)
def test_the_models_of_named_columns(columns, outputs, models):
    assert described(columns, outputs, truth="y") == models


def test_the_truth_cannot_be_a_named_output():
    with pytest.raises(InputError, match="cannot be both"):
        guess({"y": Y, "prob": GOOD}, scores("y"), truth="y")


MANY = ROW % 25
NEARLY = np.clip(MANY + ROW % 2 * 2 - 1, 0, 24)
ANYWHERE = MANY[SHUFFLED]


@pytest.mark.parametrize(
    ("truth", "columns", "expected"),
    [
        (V, {}, True),
        (WORDS[Y], {"pred": V}, False),
        (Y, {"pred": 9 * GOOD}, False),
        (0 * Y, {"pred": 9 * GOOD}, False),
        (K, {"pred": K + CHANCE}, True),
        (K, {"pred": CHANCE}, False),
        (K, {"pred": TOP}, False),
        (K, {"forecast": TOP}, True),
        (2 * K, {"pred": 2 * K + 1}, True),
        (K, {"pred": K + 50}, False),
        (K, {"pred_a": K + CHANCE, "pred_b": TOP}, False),
        (K, {"pred_a": K + CHANCE, "pred_b": TOP, "pred_c": K + GOOD}, True),
        (K, {"pred": K + CHANCE, "probs": lists(SHARES)}, False),
        (ROW % 20, {}, False),
        (ROW % 21, {}, True),
        (ROW % 20, {"pred": np.minimum(NEARLY, 19)}, False),
        (MANY, {"pred": CHANCE}, True),
        (MANY, {"pred": NEARLY}, True),
        (MANY, {"pred": ANYWHERE}, False),
        (MANY - 1, {"pred": ANYWHERE - 1}, False),
        (MANY - 2, {"pred": ANYWHERE - 2}, True),
        (MANY - 2, {"pred": np.where(ROW < 200, MANY, (MANY + 1) % 25) - 2}, False),
        (MANY - 2, {"pred": np.where(ROW < 199, MANY, (MANY + 1) % 25) - 2}, True),
        (MANY - 2, {"pred": MANY - 2}, False),
        (MANY, {"pred_a": NEARLY, "pred_b": MANY}, True),
        (MANY, {"pred_a": NEARLY, "pred_b": ANYWHERE}, True),
        (ROW, {"pred": SHUFFLED}, True),
        (ROW, {"pred": SHUFFLED, "odd": lists(SHARES)}, False),
        (ROW[:20], {"pred": ROW[:20]}, False),
    ],
)
def test_which_whole_numbers_are_quantities(truth, columns, expected):
    free = columns_of({"y": truth, **columns}).without("y")
    assert holds_quantities(Roles(truth="y"), free, ()) is expected


@pytest.mark.parametrize(
    ("outputs", "given", "expected"),
    [
        (scores("a"), {}, True),
        (scores("a"), {"positive": "1"}, False),
        (scores("a"), {"task": "multiclass"}, False),
        (scores("odd"), {}, False),
        (scores("a", "rest"), {}, False),
        (labels("a", "rest"), {}, True),
        (labels("b"), {}, False),
        (labels("b"), {"cutoff": "a"}, True),
    ],
)
def test_named_outputs_show_whether_numbers_are_quantities(outputs, given, expected):
    columns = {
        "y": MANY,
        "a": MANY + CHANCE,
        "rest": 1 - MANY - CHANCE,
        "b": MANY,
        "odd": lists(SHARES),
    }
    free = columns_of(columns).without("y")
    assert holds_quantities(Roles(truth="y", **given), free, outputs) is expected


@pytest.mark.parametrize(
    ("columns", "task"),
    [
        ({"y": Y, "pred": np.where(SAID, "yes", "no")}, "binary"),
        ({"y": ANIMALS[Y], "pred": ANIMALS[np.where(ROW, SAID, 2)]}, "multiclass"),
        ({"y": Y, "probs": lists(SHARES)}, "multiclass"),
        ({"y": Y, "probs": lists(SHARES), "pred": SAID}, "multiclass"),
        ({"y": Y, "probs": lists(np.column_stack([1 - GOOD, GOOD]))}, "binary"),
        ({"y": 0 * Y, "pred": 0 * Y}, "binary"),
    ],
)
def test_models_may_know_more_classes_than_the_truth(columns, task):
    assert guess(columns).roles.task == task


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"y": ANIMALS[K], "pred": TOP}, "'pred' holds '0', '1', '2', none of which"),
        ({"y": ANIMALS[K], "pred": Y}, "'pred' holds '0', '1', none of which"),
        ({"y": WORDS[Y], "pred": ANIMALS[K]}, "No column is clearly a model's output."),
        ({"y": WORDS[Y], "pred": ANIMALS[0 * K]}, "No column is clearly a model's output."),
        ({"y": WORDS[Y], "odd": ANIMALS[Y]}, "No column is clearly a model's output."),
        ({"y": ANIMALS[K], "prob": GOOD}, "One score cannot rank the 3 classes"),
        ({"y": Y, "prob_a": GOOD, "prob_b": 1 - GOOD}, "'prob_a', 'prob_b' sum to one"),
        (
            {"y": V, "a": UNRELATED, "b": 9 * V},
            "No column is clearly a model's output. The candidates are 'a'",
        ),
    ],
)
def test_why_a_truth_has_no_usable_model(columns, cause):
    assert guess(columns, truth="y").doubt.cause.startswith(cause)


def test_three_scores_that_sum_to_one_are_three_models():
    assert described({"y": Y, **by_class("prob_{}", SHARES, "abc")}) == "prob_a prob_b prob_c"


def test_a_positive_lets_one_score_rank_many_classes():
    assert described({"y": ANIMALS[K], "prob": GOOD}, positive="owl") == "prob"


@pytest.mark.parametrize(
    ("truth", "cause"),
    [(V, "holds quantities"), (ROW % 21 / 2, "holds quantities"), ([None] * SIZE, "is empty")],
)
def test_what_cannot_be_classes_is_refused(truth, cause):
    with pytest.raises(InputError, match=cause):
        guess({"y": truth, "pred": V}, truth="y", task="multiclass")


def test_a_few_fractions_can_be_classes():
    assert described({"y": ROW % 20 / 2, "pred": ROW % 20 / 2}, task="multiclass") == "pred"


def with_rows(truth, label, rows):
    return np.where(rows > ROW, label, truth)


@pytest.mark.parametrize(
    ("truth", "given", "ignored"),
    [
        (with_rows(Y, 0.5, 59), {}, ("0.5",)),
        (with_rows(Y, 0.5, 60), {}, ()),
        (with_rows(0 * Y, 0.5, 9), {}, ()),
        (with_rows(K, 0.5, 9), {}, ()),
        (with_rows(ROW % 199, -100, 1), {}, ("-100",)),
        (with_rows(ROW % 200, -100, 1), {}, ()),
        (with_rows(K + 1, -100, 9), {}, ("-100",)),
        (with_rows(K + 2, -100, 9), {}, ()),
        (with_rows(K - 1, -100, 9), {}, ()),
        (with_rows(K, -100, 9), {"task": "regression"}, ()),
        (with_rows(K, -100, 9), {"ignored": ("",)}, ()),
        (with_rows(K, -100, 9), {"ignored": ("2.0",)}, ("2",)),
        (V, {"ignored": ("0",)}, ("0",)),
    ],
)
def test_the_limits_of_a_label_that_means_no_class(truth, given, ignored):
    assert guess({"y": truth, "pred": np.maximum(truth, 0)}, **given).roles.ignored == ignored


NUMBERED = np.array(["LABEL_0", "LABEL_1"])
AS_NUMBERS = (("LABEL_0", "0"), ("LABEL_1", "1"))


@pytest.mark.parametrize(
    ("columns", "pairs"),
    [
        ({"y_true": Y, "pred": NUMBERED[SAID]}, AS_NUMBERS),
        ({"y_true": Y, "size": V, "label": NUMBERED[SAID]}, AS_NUMBERS),
        ({"y_true": Y, "note": NUMBERED[SAID], "prob": GOOD}, ()),
        ({"y_true": NUMBERED[Y], "pred": NUMBERED[SAID]}, ()),
        ({"y_true": Y + 5, "pred": NUMBERED[SAID]}, ()),
        ({"y_true": Y, "pred": with_rows(NUMBERED[SAID], "other", 1)}, ()),
    ],
)
def test_numbered_labels_stand_for_their_numbers(columns, pairs):
    assert guess(columns).roles.label_map == pairs


@pytest.mark.parametrize("name", ["a_pred", "z_pred"])
def test_a_given_mapping_finds_the_model_and_leaves_the_truth(name):
    pairs = (("ham", "spam"), ("junk", "ham"))
    said = np.array(["junk", "ham"])[SAID]
    assert described({"label": WORDS[Y], name: said}, label_map=pairs) == name


@pytest.mark.parametrize(
    ("given", "task"), [({}, "binary"), ({"task": "multiclass"}, "multiclass")]
)
def test_an_indeterminate_result_is_no_third_class(given, task):
    said = with_rows(WORDS[SAID], "indeterminate", 30)
    assert guess({"y": WORDS[Y], "size": V, "pred": said}, **given).roles.task == task


def test_a_mapping_pairs_each_label_with_one_class():
    predicted = profile(["x", "x", "x", "y", "y", "y", "x", None])
    assert likely_mapping(predicted, profile(list("aaaaabcb"))) == {"x": "a", "y": "b"}


@pytest.mark.parametrize(
    ("said", "score", "positive"),
    [
        (WORDS[0 * Y], 0.49 * CHANCE, "spam"),
        (WORDS[0 * Y], (0.5 * CHANCE).round(1), None),
        (WORDS[0 * Y], 0.6 * CHANCE, None),
        (WORDS[0 * Y], -CHANCE, None),
        (WORDS[1 - SAID], GOOD / 3, "ham"),
    ],
)
def test_low_scores_beside_one_label(said, score, positive):
    assert guess({"y": WORDS[Y], "pred": said, "score": score}).roles.positive == positive


@pytest.mark.parametrize(
    ("text", "truths"),
    [
        ("a,Label,Score / x,x,.9 / y,x,.6 / y,y,.7", "a"),
        ("a,Label,Score,more / x,x,.9,1 / x,x,.6,1 / y,y,.7,2", "a"),
        ("a,Label,more / x,x,1 / y,y,2", ""),
        ("a,Label / x,x / y,y", "a Label"),
        ("a,target,Label / x,x,x / y,y,y", "target Label"),
        ("pred,SVM,Label / x,x,x / y,y,y", ""),
        ("a,Label / x,p / y,q", ""),
        ("a,Label / x,x / y,y / p,x / q,y", ""),
        ("a,b,Label / 1.4,50,1.5 / 9.6,70,9.5", "a Label"),
        ("a,Label / 1,4.5 / 9,6.5", "a Label"),
        ("a,Label,Score / x,x,.9 / y,y,.1", "a Label"),
        ("a,Label,Score / x,x,9 / y,y,5 / x,x,1", ""),
        ("a,Label,Score / x,x,9 / y,y,5 / z,z,1", "a"),
        ("a,Label,Score_x,Score_y / x,x,9,1 / y,y,5,2", "a"),
        ("a,b,$R-a / x,y,x", "a"),
        ("row_id,prediction,correct / 1,x,x", "correct"),
        ("row_id,correct / 1,x", ""),
    ],
)
def test_the_truths_that_a_layout_declares(text, truths):
    assert declared_truths(columns_of(typed(text))) == truths.split()


def test_a_marked_truth_goes_before_a_closing_label():
    table = Table(pl.DataFrame(typed("a,b,Label / x,x,x / y,y,y")), marked_truth="b")
    assert (declared_truths(Columns(table)), layout_of(Columns(table)).tool) == (["b"], "PyCaret 2")


def test_a_marked_truth_is_its_own_reason():
    table = Table(pl.DataFrame({"odd": Y, "prob": GOOD}), marked_truth="odd")
    roles = Roles(truth="odd", task="binary", models=(ModelColumns("prob", score="prob"),))
    assert reasons_for(roles, table)["odd"] == "the file marks it so"


@pytest.mark.parametrize(
    ("columns", "reasons"),
    [
        ({"age": COIN, "size": V}, {"age": ""}),
        ({"label": COIN}, {"label": "its name", "size": None}),
    ],
)
def test_a_role_with_nothing_for_it_has_no_reason(columns, reasons):
    roles = Roles(
        truth=next(iter(columns)), task="binary", models=(ModelColumns("m", score="size"),)
    )
    found = reasons_for(roles, table_of({"size": V, "other": NEAR} | columns))
    assert {name: found.get(name) for name in reasons} == reasons


def test_class_columns_give_their_class_as_their_reason():
    columns = {"y": ANIMALS[K], **BY_ANIMAL}
    assert reasons_for(guess(columns).roles, table_of(columns))["p_owl"] == "it names 'owl'"


@pytest.mark.parametrize(
    ("shift", "expected"), [(-0.19, True), (0.19, True), (0.21, False), (-0.21, False)]
)
def test_a_mean_is_the_same_within_a_fifth_of_the_deviation(shift, expected):
    assert agreement.has_same_mean(profile(V + shift * V.std()), profile(V)) is expected


@pytest.mark.parametrize(("shift", "expected"), [(0.89, True), (0.91, False)])
def test_a_shifted_output_looks_fitted_if_it_has_some_skill(shift, expected):
    assert agreement.looks_fitted(profile(V + shift * V.std()), profile(V)) is expected


@pytest.mark.parametrize(("slack", "expected"), [(0.04, True), (0.06, False)])
def test_an_error_may_be_rounded(slack, expected):
    gap = np.abs(V - NEAR)
    error = profile(gap + slack * gap.std())
    assert agreement.is_difference(error, profile(NEAR), profile(V)) is expected


@pytest.mark.parametrize(("gap", "expected"), [(0.08, True), (0.12, False)])
def test_a_perfect_models_scores_leave_a_gap(gap, expected):
    score = ROW + gap * ROW.std() * (ROW >= 200) + 0.5
    assert agreement.is_cut_from(profile(1 * (ROW >= 200)), profile(score)) is expected


@pytest.mark.parametrize(("grade", "is_asked"), [(COIN == Y, False), (SAID, True)])
def test_outputs_at_chance_are_a_rival_to_grades_of_something_else(grade, is_asked):
    found = guess({"label": Y, "pred": COIN, "correct": grade})
    assert [each.roles.task for each in found.choices] == ["binary", "graded"] * is_asked
