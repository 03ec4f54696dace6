import polars as pl
import pytest
from reviews import CASES
from support import json_of

from modelacc_gui import evaluate_table
from modelacc_gui.errors import InputError

FRAME = pl.DataFrame(CASES)


def thresholds(given, frame=FRAME, **options):
    return [
        each["threshold"] for each in evaluate_table(frame, threshold=given, **options)["models"]
    ]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (0.3, [0.3, 0.3]),
        ("score_b=0.2", [0.5, 0.2]),
        (["SCORE_B = 0.2", "0.7"], [0.7, 0.2]),
        ({"score_b": 0.1, "score_a": 0.8}, [0.8, 0.1]),
    ],
)
def test_each_model_takes_its_own(given, expected):
    assert thresholds(given) == expected


def test_a_name_may_hold_an_equals_sign():
    assert thresholds("k=3=0.2", FRAME.rename({"score_a": "k=3"}), score="k=3") == [0.2]


def test_a_reversed_score_takes_its_threshold_in_its_own_units():
    result = evaluate_table(FRAME, threshold={"score_a": 0.2}, reverse="score_a")
    assert result["models"][0]["flag_rate"] == 2 / 8


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("other=0.2", "the models are 'score_a', 'score_b'"),
        (["score_a=0.2", "score_a=0.3"], "of 'score_a' is given twice"),
        (["0.2", "0.3"], "of all models is given twice"),
        ("score_a=high", "must be a number"),
        ("score_a=nan", "must be a number"),
    ],
)
def test_a_threshold_that_cannot_be_used_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        thresholds(given)


def test_a_model_of_labels_takes_none():
    frame = FRAME.with_columns(said=(pl.col("score_b") > 0.5).cast(int))
    with pytest.raises(InputError, match="said"):
        thresholds("said=0.2", frame, score="score_a", prediction="said")


def test_the_flag_can_be_repeated(write):
    result = json_of("report", write(FRAME), "--threshold", "score_b=0.2", "--threshold", "0.7")
    assert [each["threshold"] for each in result["models"]] == [0.7, 0.2]
