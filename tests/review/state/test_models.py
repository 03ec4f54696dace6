import numpy as np
import polars as pl
import pytest
from pytest import approx
from reviews import CASES, reviewing
from scipy.special import expit, softmax
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

from modelacc_gui import evaluate_table
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.one_class import ranked_scores, scores_of
from modelacc_gui.review.state.models import Columns, Derived, Model
from modelacc_gui.review.state.steps import Negate, Sigmoid

RANDOM = np.random.default_rng(3)
TRUTH = (RANDOM.random(90) < 0.3).astype(int)
LOGIT = 2 * TRUTH - 1.5 + RANDOM.normal(size=90)
NOISE = RANDOM.normal(0, 2, 90)


def model_of(columns, **options):
    return evaluate_table(pl.DataFrame({"y_true": TRUTH, **columns}), **options)["models"][0]


def test_logits_compose_with_reversal():
    model = model_of({"logit": -LOGIT}, score="logit", logits=True, reverse="logit")
    assert model["steps"] == ["negate", "sigmoid"]
    assert model["brier"] == approx(brier_score_loss(TRUTH, expit(LOGIT)))


def test_the_threshold_of_reversed_logits_is_their_own_probability():
    model = model_of({"logit": -LOGIT}, score="logit", logits=True, reverse="logit", threshold=0.2)
    assert model["tp"] + model["fp"] == (expit(-LOGIT) <= 0.2).sum()


@pytest.mark.parametrize("logits", [False, True])
def test_two_logit_columns_are_one_model(logits):
    model = model_of({"logit_0": NOISE, "logit_1": NOISE + LOGIT}, logits=logits)
    assert model["log_loss"] == approx(log_loss(TRUTH, expit(LOGIT)))


def test_a_list_of_logits_goes_through_one_softmax_even_if_asked():
    model = model_of({"logits": np.c_[NOISE, NOISE + LOGIT].tolist()}, logits=True)
    assert model["log_loss"] == approx(log_loss(TRUTH, expit(LOGIT)))


def test_two_margins_are_judged_by_their_difference_unsquashed():
    model = model_of({"score_0": NOISE, "score_1": NOISE + LOGIT})
    assert (model["steps"], model["brier"]) == (["difference"], None)
    assert model["roc_auc"] == approx(roc_auc_score(TRUTH, LOGIT))


def test_two_columns_of_votes_are_left_as_they_are():
    votes = (500 * expit(LOGIT)).round()
    assert model_of({"score_0": 500 - votes, "score_1": votes})["steps"] == []


def test_logits_of_many_classes_are_judged_as_their_probabilities():
    logits = RANDOM.normal(size=(60, 3)) + RANDOM.normal(0, 3, (60, 1))
    truth = RANDOM.integers(0, 3, 60)
    frame = pl.DataFrame({"label": truth, **{f"logit_{n}": logits[:, n] for n in range(3)}})
    expected = roc_auc_score(truth, softmax(logits, axis=1), multi_class="ovr")
    assert evaluate_table(frame)["models"][0]["roc_auc"] == approx(expected)


def test_each_label_has_its_own_sigmoid():
    columns = {"true_a": TRUTH, "true_b": 1 - TRUTH, "score_a": LOGIT, "score_b": NOISE}
    review = reviewing(columns, task="multilabel", logits=True)
    assert scores_of(Asker(), review.one_class(review.model)) == approx(expit(LOGIT))


def test_the_probability_of_the_other_class_is_complemented():
    model = model_of({"p_0": expit(-LOGIT)}, positive=1)
    assert (model["steps"], model["reversed"]) == (["complement"], False)
    assert model["brier"] == approx(brier_score_loss(TRUTH, expit(LOGIT)))


def test_a_class_that_has_its_own_column_needs_no_step():
    assert model_of({"p_0": expit(-LOGIT)}, positive=0)["steps"] == []


@pytest.mark.parametrize("threshold", [-0.5, -0.8])
def test_a_reversed_score_below_zero_keeps_its_own_units(threshold):
    scores = -expit(LOGIT)
    model = model_of({"score": scores}, reverse="score", threshold=threshold)
    assert (model["threshold"], model["tp"]) == (threshold, TRUTH[scores <= threshold].sum())


def test_a_goal_on_a_reversed_score_gives_one_of_its_values():
    scores = -expit(LOGIT)
    model = model_of({"score": scores}, reverse="score", goal="recall>=1")
    assert model["threshold"] == scores[TRUTH == 1].max()


def test_a_reversed_probability_is_flagged_at_or_below_its_threshold():
    units = reviewing(reverse="score_a").model_named("score_a").units
    assert (units.relation, units.mirrored(0.3)) == ("at or below", 0.7)


def test_a_plain_score_is_flagged_at_or_above_its_threshold():
    units = reviewing().model_named("score_a").units
    assert (units.relation, units.mirrored(0.3)) == ("at or above", 0.3)


def test_labels_have_no_steps_however_they_are_read():
    review = reviewing({"y_true": TRUTH, "y_pred": TRUTH[::-1]})
    assert review.changed(review.with_reversal("y_pred")).model_named("y_pred").steps == ()


def test_a_model_derived_twice_has_every_step_in_order():
    once = Model("once", Derived(Model.as_read("score_b"), (Negate(),)))
    twice = Model("twice", Derived(once, (Sigmoid(),)))
    assert twice.columns == Columns("score_b")
    assert twice.outputs_in(reviewing().data).values == approx(expit(-np.array(CASES["score_b"])))


def test_deriving_a_model_keeps_the_answers_about_its_base():
    ask = Asker()
    base = reviewing().one_class("score_a")
    before = ask(ranked_scores(base))
    derived = replace(base, model=Model("new", Derived(base.model, (Negate(),))))
    assert ask(ranked_scores(derived)).highest == -0.08
    assert ask(ranked_scores(base)) is before
