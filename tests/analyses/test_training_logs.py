"""Training logs as Keras, Lightning and Hugging Face's Trainer write them."""

import json

import pytest
from pytest import approx
from support import review_of

from modelacc_gui.analyses.learning.topic import LEARNING_CURVE, learning_result
from modelacc_gui.data.loading import load
from modelacc_gui.data.roles import CurveRoles, Input
from modelacc_gui.data.table import Source
from modelacc_gui.review.questions.asking import Asker

FIRST_RUN = "epoch,loss,val_loss\n0,.9,.8\n1,.7,.6\n2,.5,.65\n3,.4,.7\n"
SEEDS = "seed,epoch,val_loss\n1,0,.8\n2,0,.6\n2,1,.3\n1,1,.5\n"
SUMMARY = {"train_loss": 0.55, "train_runtime": 52.4, "train_samples_per_second": 91.6}


def result_of(path):
    return learning_result(Asker(), review_of(path)).as_json()


def curve_of(path):
    return [(each["size"], each["train"], each["test"]) for each in result_of(path)["sizes"]]


def trainer_state(write, *entries):
    history = [{"epoch": step / 100, "step": step} | logged for step, logged in entries]
    return write(json.dumps({"global_step": 200, "log_history": history}), "trainer_state.json")


def test_a_second_run_replaces_the_whole_first(write):
    path = write(FIRST_RUN + "0,.95,1.2\n1,.75,.3\n")
    assert curve_of(path) == [(0, 0.95, 1.2), (1, 0.75, 0.3)]


def test_a_resumed_run_keeps_the_epochs_before_it(write):
    path = write(FIRST_RUN + "1,.72,.5\n2,.45,.4\n")
    assert curve_of(path) == [(0, 0.9, 0.8), (1, 0.72, 0.5), (2, 0.45, 0.4)]


def test_a_run_resumed_at_its_last_epoch_replaces_that_one(write):
    path = write(FIRST_RUN + "3,.3,.2\n")
    assert curve_of(path)[-2:] == [(2, 0.5, 0.65), (3, 0.3, 0.2)]


def test_a_restart_is_told_beside_the_curve(write):
    review = review_of(write(FIRST_RUN + "1,.72,.5\n"))
    assert "goes back to epoch 1" in LEARNING_CURVE.show(Asker(), review).footnote


def test_a_log_sorted_by_its_score_is_one_run(write):
    path = write("epoch,loss,val_loss\n1,.7,.6\n2,.5,.65\n0,.9,.8\n")
    assert curve_of(path) == [(0, 0.9, 0.8), (1, 0.7, 0.6), (2, 0.5, 0.65)]


@pytest.mark.parametrize("name", ["run", "model #", "version"])
def test_the_first_of_several_named_runs_is_shown_and_named(write, name):
    curves = review_of(write(SEEDS.replace("seed", name))).curves
    assert curves.test.tolist() == [0.8, 0.5]
    assert f"2 curves, this is that of {name} = 1" in curves.warnings[0].cause


def test_a_run_that_stopped_early_is_not_mixed_with_a_long_one(write):
    long = "".join(f"long,{epoch},{1 / (1 + epoch)}\n" for epoch in range(40))
    path = write(f"run,epoch,val_loss\na,0,.8\na,1,.7\nb,0,.9\nb,1,.6\n{long}")
    assert review_of(path).curves.test.tolist() == [0.8, 0.7]


def test_a_run_of_one_epoch_is_passed_over(write):
    path = write("run,epoch,val_loss\ncrashed,0,.9\nwhole,0,.8\nwhole,1,.7\n")
    assert review_of(path).curves.test.tolist() == [0.8, 0.7]


def test_a_run_that_was_resumed_under_another_name_is_one_curve(write):
    path = write("version,epoch,val_loss\n0,0,.9\n0,1,.8\n1,1,.7\n1,2,.6\n")
    assert review_of(path).curves.test.tolist() == [0.9, 0.7, 0.6]


def test_a_rival_that_is_validated_less_often_continues_nothing(write):
    path = write("run,step,val_loss\na,1,.9\na,2,.8\na,3,.7\nb,2,.5\nb,4,.4\n")
    assert review_of(path).curves.test.tolist() == [0.9, 0.8, 0.7]


def test_of_a_federations_rounds_the_last_is_shown(write):
    path = write("round,epoch,val_loss\n1,0,.9\n1,1,.8\n2,0,.7\n2,1,.6\n")
    assert review_of(path).curves.test.tolist() == [0.7, 0.6]


def test_seeds_that_ran_equally_long_are_averaged(write):
    curves = review_of(write(SEEDS)).curves
    assert (curves.roles.fold, curves.test) == ("seed", approx([0.7, 0.4]))


def test_seeds_that_stopped_apart_are_shown_one_at_a_time(write):
    assert review_of(write(SEEDS + "2,2,.1\n")).curves.test.tolist() == [0.8, 0.5]


def test_a_seed_that_was_run_again_is_not_averaged_with_itself(write):
    assert review_of(write(SEEDS + "1,0,.4\n1,1,.2\n")).curves.test.tolist() == [0.4, 0.2]


def test_the_seeds_of_the_first_model_are_averaged(write):
    rows = [f"{name},{row}\n" for name in "ab" for row in SEEDS.splitlines()[1:]]
    roles = review_of(write("model,seed,epoch,val_loss\n" + "".join(rows))).curves.roles
    assert (roles.run, roles.fold) == ((("model", "a"),), "seed")


def test_averaged_training_losses_get_no_verdict_on_overfitting(write):
    assert result_of(write(SEEDS.replace("val_loss", "loss")))["overfits"] is None


@pytest.mark.parametrize(("name", "expected"), [("seed", [0.7, 0.4]), ("model", [0.8, 0.5])])
def test_the_roles_of_an_earlier_review_open_a_log_of_several_runs(write, name, expected):
    roles = CurveRoles(size="epoch", values=("val_loss",), train_value="", higher_is_better=False)
    assert load(Input(Source(write(SEEDS.replace("seed", name))), roles)).test == approx(expected)


def test_the_curves_of_two_models_are_not_mixed(write):
    path = write("model,train_size,val_loss\na,10,.8\nb,10,.6\na,20,.5\nb,20,.3\n")
    assert review_of(path).curves.test.tolist() == [0.8, 0.5]


def test_runs_named_as_folds_are_averaged(write):
    curves = load(Input(Source(write(SEEDS)), CurveRoles(fold="seed")))
    assert curves.test == approx([0.7, 0.4])


def test_lightnings_closing_test_is_no_part_of_the_curve(write):
    path = write(
        "epoch,step,test_loss,train_loss,val_acc\n"
        "0,9,,,.7\n0,9,,.9,\n1,19,,,.8\n1,19,,.5,\n2,20,.61,,\n2,20,.63,,\n"
    )
    assert curve_of(path) == [(0, None, 0.7), (1, None, 0.8)]


def test_an_epoch_validated_twice_shows_its_last_score(write):
    path = write("epoch,step,val_loss\n0,4,.9\n0,9,.7\n1,14,.6\n1,19,.5\n")
    assert curve_of(path) == [(0, None, 0.7), (1, None, 0.5)]


def test_trainers_summary_is_no_training_point(write):
    path = trainer_state(
        write,
        (100, {"loss": 0.9}),
        (100, {"eval_loss": 0.7}),
        (200, {"loss": 0.3}),
        (200, {"eval_loss": 0.8}),
        (200, SUMMARY),
        (200, {"eval_loss": 0.7}),  # evaluate(), once the best checkpoint is loaded.
    )
    assert curve_of(path) == [(1, 0.9, 0.7), (2, 0.3, 0.8)]


def test_a_loss_logged_between_evaluations_goes_to_the_next_one(write):
    path = trainer_state(
        write,
        (100, {"eval_loss": 0.7}),
        (130, {"loss": 0.6}),
        (190, {"loss": 0.4}),
        (200, {"eval_loss": 0.5}),
        (300, {"eval_loss": 0.6}),
        (300, SUMMARY),
    )
    assert curve_of(path) == [(1, None, 0.7), (2, 0.4, 0.5), (3, None, 0.6)]


@pytest.mark.parametrize("broken", ["nan", "inf"])
def test_a_run_that_diverged_is_not_told_to_train_longer(write, broken):
    review = review_of(write(f"epoch,loss,val_loss\n0,.9,.8\n1,.7,.6\n2,{broken},{broken}\n"))
    assert "diverged" in LEARNING_CURVE.show(Asker(), review).detail
