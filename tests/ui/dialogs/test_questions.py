import pytest
from support import review_of, transactions

from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import storage
from modelacc_gui.review.state.records import Condition, ThresholdChoice

FRAME = transactions(60)


@pytest.fixture
def path(write, tmp_path):
    cuts = (ThresholdChoice("score_a", "1", 0.1), ThresholdChoice("score_b", "1", 0.7))
    review = review_of(write(FRAME), cuts=cuts, filters=(Condition("region", ("south",)),))
    storage.save(Asker(), review, tmp_path / "r.modelacc")
    return tmp_path / "r.modelacc"


def thresholds(review):
    return {name: review.choice_of(name).threshold for name in review.data.names}


@pytest.fixture
def asking_which_model(app, path, write):
    write(FRAME.select("region", "y_true", score_new="score_b", score_old="score_a"))
    app.open(path)
    app.click("Choose Columns…", app.dialog())
    app.click("OK", app.dialog())
    return app


def test_each_threshold_goes_to_the_model_that_the_user_names(asking_which_model):
    app = asking_which_model
    app.choose("The threshold: 'score_a' is now", "score_old", app.dialog())
    app.choose("The threshold: 'score_b' is now", "score_new", app.dialog())
    app.click("OK", app.dialog())
    assert thresholds(app.review) == {"score_new": 0.7, "score_old": 0.1}


def test_an_incomplete_or_contradictory_answer_is_not_taken(asking_which_model):
    app = asking_which_model
    dialog = app.dialog()
    problems = []
    for model in ("score_a", "score_b"):
        app.choose(f"The threshold: '{model}' is now", "score_old", dialog)
        app.click("OK", dialog)
        problems.append(dialog.problem.text())
    assert problems == ["Choose an answer for each.", "Two models cannot have become the same one."]


def test_a_reload_asks_what_a_filters_column_has_become(app, path, write):
    app.open(path)
    write(FRAME.rename({"region": "territory"}))
    app.menu("Reload")
    app.choose("The filter: 'region' is now", "territory", app.dialog())
    app.click("OK", app.dialog())
    assert app.review.settings.scope.filters == (Condition("territory", ("south",)),)


def test_a_merge_asks_whose_threshold_stays(app, path):
    app.open(path)
    theirs = app.review.changed(app.review.with_threshold(0.3))
    storage.save(Asker(), theirs, path)
    app.type("Threshold", "0.2", app.dock("threshold"))
    app.click("Save")
    app.click("Merge", app.dialog())
    app.choose("The threshold of 'score_a' for '1'", "Theirs: 0.3", app.dialog())
    app.click("OK", app.dialog())
    assert storage.read_document(path).decided[0].threshold == 0.3
