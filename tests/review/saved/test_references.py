import polars as pl
import pytest
from reviews import CASES, reviewing

from modelacc_gui.review.saved.codec import SAVED_KEYS
from modelacc_gui.review.saved.references import Unmatched, followed, renames_to, vanished_columns
from modelacc_gui.review.state.records import Condition, PinnedPoint, ScoreReading, ThresholdChoice
from modelacc_gui.review.state.settings import Settings

CUTS = (ThresholdChoice("score_a", "1", 0.1), ThresholdChoice("score_b", "1", 0.7))
SOUTH = (Condition("region", ("south",)),)
FRAME = pl.DataFrame(CASES | {"split": ["Test", "train"] * 4})
DATA = reviewing(FRAME).data


def settings(**keys):
    return Settings({SAVED_KEYS[key]: value for key, value in keys.items()})


def with_models(*names):
    frame = pl.DataFrame({"y_true": CASES["y_true"], **dict.fromkeys(names, CASES["score_a"])})
    return reviewing(frame, truth="y_true", score=names).data


def renames(data, *views, former=("score_a", "score_b"), answers=None):
    return {name: new for (_, name), new in renames_to(data, views, former, answers or {}).items()}


def naming(name):
    cut = ThresholdChoice(name, "1", 0.1)
    return settings(
        model=name, cuts=(cut,), baseline=PinnedPoint(cut), review_from={name: 0.05}, fairness="a"
    )


def test_every_setting_that_names_a_model_follows_it():
    assert followed(naming("a"), {("model", "a"): "b"}) == naming("b")


def test_what_names_a_model_that_is_let_go_goes_with_it():
    assert followed(naming("a"), {("model", "a"): None}) == settings(fairness="a")


@pytest.mark.parametrize(
    ("new", "filters"), [("area", (Condition("area", ("south",)),)), (None, ())]
)
def test_a_filter_follows_its_column(new, filters):
    assert followed(settings(filters=SOUTH, bins=5), {("column", "region"): new}) == settings(
        filters=filters, bins=5
    )


def test_names_that_are_still_there_need_nothing():
    assert renames(DATA, settings(cuts=CUTS, filters=SOUTH, judge_on=("Test",))) == {}


def test_names_are_followed_through_case_and_spacing():
    view = settings(
        filters=(Condition("Region ", ("south",)),), judge_on=("test",), model="Score_A"
    )
    assert renames(DATA, view) == {"Region ": "region", "test": "Test", "Score_A": "score_a"}


def test_two_columns_that_both_fit_are_asked_about():
    data = reviewing(FRAME.rename({"region": "Region", "amount": "REGION"})).data
    with pytest.raises(Unmatched):
        renames(data, settings(filters=SOUTH))


def test_models_follow_their_names_not_their_order():
    assert renames(with_models("score_b_v2", "score_a_v2"), settings(cuts=CUTS)) == {
        "score_a": "score_a_v2",
        "score_b": "score_b_v2",
    }


def test_a_model_follows_a_shortened_name():
    found = renames(with_models("b", "a"), settings(), former=("old_a", "old_b"))
    assert found == {"old_a": "a", "old_b": "b"}


def test_the_one_column_chosen_in_a_models_place_is_that_model():
    assert renames(with_models("score_a", "xgb"), settings(cuts=CUTS)) == {"score_b": "xgb"}


@pytest.mark.parametrize(
    ("names", "former"),
    [
        (("xgb", "forest"), ("score_a", "score_b")),
        (("score_ab", "score_bb"), ("score_a", "score_b")),
        (("score_a", "xgb"), ()),
        (("score_a", "score_b_1", "score_b_2"), ("score_a", "score_b")),
    ],
)
def test_models_that_could_be_either_are_asked_about(names, former):
    with pytest.raises(Unmatched, match="threshold refers to the model 'score_b'") as asked:
        renames(with_models(*names), settings(cuts=CUTS), former=former)
    assert asked.value.lost[-1].candidates == tuple(name for name in names if name != "score_a")


def test_a_model_that_was_matched_is_no_candidate():
    with pytest.raises(Unmatched) as asked:
        renames(with_models("score_a_v2", "xgb"), settings(cuts=CUTS))
    assert [(each.reference, each.candidates) for each in asked.value.lost] == [
        (("model", "score_b"), ("xgb",))
    ]


def test_an_answer_settles_it():
    answers = {("model", "score_a"): "forest", ("model", "score_b"): None}
    assert renames(with_models("xgb", "forest"), settings(cuts=CUTS), answers=answers) == {
        "score_a": "forest",
        "score_b": None,
    }


def test_a_model_with_none_in_its_place_is_not_asked_about():
    assert renames(with_models("score_a"), settings(cuts=CUTS)) == {}


@pytest.mark.parametrize("reading", [ScoreReading("logit"), ScoreReading(is_reversed=True)])
def test_a_chosen_reading_is_a_decision(reading):
    with pytest.raises(Unmatched):
        renames(with_models("xgb", "forest"), settings(readings={"score_a": reading}))


def test_models_on_which_nothing_was_decided_are_not_asked_about():
    view = settings(readings={"score_a": ScoreReading("probability")}, model="score_b")
    assert renames(with_models("xgb", "forest"), view) == {}


@pytest.mark.parametrize(
    "keys", [{"filters": SOUTH}, {"cost_fn_column": "region"}, {"judge_on": ("region",)}]
)
def test_what_decides_the_rows_or_their_costs_is_never_dropped(keys):
    with pytest.raises(Unmatched, match="'region'"):
        renames(with_models("score_a", "score_b"), settings(**keys))


def test_a_bookmarks_lost_column_keeps_no_review_from_opening():
    assert renames(with_models("score_a", "score_b"), settings(), settings(filters=SOUTH)) == {}


def test_only_a_breakdown_can_do_without_its_column():
    view = settings(
        segment_by="gone",
        segment_also_by="region",
        sort_by="Outcome",
        cost_fn_column="gone",
        model_a="x",
    )
    assert vanished_columns(view, DATA) == [(SAVED_KEYS["segment_by"], "gone")]


def test_a_lost_column_is_no_rival_for_a_renamed_model():
    views = (settings(cuts=CUTS), settings(filters=(Condition("area", ("south",)),)))
    found = renames(with_models("score_a", "champion"), *views)
    assert found["score_b"] == "champion"
