"""Requirements in each period or segment, against figures worked out on each one's rows."""

import numpy as np
import polars as pl
import pytest
from loan_books import BOOK, DEVELOPED, JUDGED, validating
from panel_support import (
    arrays,
    by_month,
    decile_counts,
    forecasts,
    in_month,
    psi_of,
    wilson,
    with_new_rows,
)
from pytest import approx
from reviews import reviewing
from sklearn import metrics as sk
from table_support import mentions

from modelacc_gui.analyses.overview.gate import checked_requirements, requirements_json
from modelacc_gui.errors import InputError
from modelacc_gui.review.questions.asking import Asker

MONTHS = [in_month(JUDGED, month) for month in (1, 2, 3)]


def entries(review):
    found = requirements_json(Asker(), review)["requirements"]
    return [each for each in found if each["model"] == review.data.names[0]]


def values(review):
    return [each["value"] for each in entries(review)]


def by_period(*rules, frame=BOOK, **options):
    return validating(frame, require=rules, require_each="period", period="month", **options)


def psi(before, after):
    reference = before["rival"].to_numpy()
    return psi_of(*(decile_counts(reference, rows["rival"].to_numpy()) for rows in (before, after)))


def test_a_pooled_figure_cannot_hide_a_collapse():
    found = entries(by_period("roc_auc>0.7"))
    assert [each["value"] for each in found] == approx(
        [sk.roc_auc_score(*arrays(rows, "bad", "pd")) for rows in (JUDGED, *MONTHS)]
    )
    assert [(each["where"], each["met"]) for each in found] == [
        (None, True),
        ({"period": "2025-01"}, True),
        ({"period": "2025-02"}, True),
        ({"period": "2025-03"}, False),
    ]


def test_the_evidence_names_the_period_that_failed():
    checked = checked_requirements(Asker(), by_period("roc_auc>0.7"))[0]
    assert not checked.is_met
    assert mentions(checked.evidence, "overall", "1 of 3 periods", "2025-03")


def test_each_period_is_judged_at_the_one_threshold():
    positives = JUDGED.filter(bad=1)["pd"].sort(descending=True)
    threshold = positives[int(np.ceil(0.8 * len(positives))) - 1]
    hits = [rows.filter(bad=1)["pd"] >= threshold for rows in MONTHS]
    review = by_period("recall>0.5", goal="recall>=0.8")
    assert values(review)[1:] == approx([each.mean() for each in hits])


def test_psi_in_each_period_is_against_development():
    review = by_period("PSI < 0.1", score=["rival"])
    assert values(review) == approx([psi(DEVELOPED, rows) for rows in (JUDGED, *MONTHS)])


def test_psi_with_no_development_sample_is_of_the_last_period():
    review = validating(
        JUDGED.drop("sample"), split="", score=["rival"], require=["psi<1"], period="month"
    )
    assert values(review) == approx([psi(MONTHS[0], MONTHS[2])])


def test_a_segments_psi_is_against_its_own_development_rows():
    review = validating(
        score=["rival"], require=["psi<0.1"], require_each="segment", segment=["channel"]
    )
    assert {each["where"]["channel"]: each["value"] for each in entries(review)[1:]} == {
        name: approx(psi(DEVELOPED.filter(channel=name), JUDGED.filter(channel=name)))
        for name in ("web", "shop")
    }


def test_a_period_with_no_truth_is_judged_only_on_what_needs_none():
    frame = BOOK.with_columns(pl.when(pl.col("day").dt.month() != 3).then("bad"))
    assert len(values(by_period("gini>0.4", frame=frame))) == 3
    assert values(by_period("flag_rate<0.2", frame=frame))[-1] == (MONTHS[2]["pd"] >= 0.5).mean()


def test_a_period_whose_figure_is_undefined_fails():
    frame = BOOK.with_columns(bad=pl.col("bad") * (pl.col("day").dt.month() != 2))
    february = entries(by_period("gini>0", frame=frame))[2]
    assert (february["value"], february["met"], bool(february["reason"])) == (None, False, True)


def test_new_rows_never_pass_on_the_earlier_rows_segments():
    review = with_new_rows(
        by_month(60), requirements=("flag_rate<=1",), require_each="segment", segment_by="region"
    )
    assert [each["met"] for each in entries(review)] == [False]


@pytest.mark.parametrize(
    ("rule", "is_met"), [(">=", True), (">", False), ("<=", True), ("<", False)]
)
def test_a_strict_limit_is_missed_by_its_own_level(rule, is_met):
    (entry,) = entries(forecasts(requirements=(f"coverage_80 {rule} 62.5%",)))
    assert (entry["value"], entry["met"]) == (5 / 8, is_met)


def test_coverage_can_be_required_of_each_series():
    review = forecasts(requirements=("coverage_80>0.5",), require_each="segment", segment_by="shop")
    found = {each["where"]["shop"]: each["value"] for each in entries(review)[1:]}
    assert found == {"a": 1, "b": 0.25}


def in_parts(frame, each, rule, **options):
    """The values for all the rows, and then for the first and the second half."""
    parts = {"period": {"period": "month", "time": "day"}, "segment": {"segment": ["kind"]}}[each]
    return values(reviewing(frame, require=[rule], require_each=each, **parts, **options))


def with_halves(frame, is_second):
    """The first half is the larger segment, and the earlier month."""
    return frame.with_columns(
        kind=pl.when(is_second).then(pl.lit("b")).otherwise(pl.lit("z")),
        day=pl.date(2025, is_second.cast(int) + 1, 5),
    ).sample(fraction=1, shuffle=True, seed=0)


def halves(frame):
    return [frame, frame.filter(kind="z"), frame.filter(kind="b")]


RANDOM = np.random.default_rng(0)
GRADES = with_halves(
    pl.DataFrame(
        {
            "id": np.arange(50),
            "correct": RANDOM.integers(0, 2, 50),
            "Faithfulness": RANDOM.random(50),
            "pass@1": RANDOM.random(50),
        }
    ),
    pl.col("id") >= 30,
)
MEASURES = {"grade": ["correct", "Faithfulness", "pass@1"], "id": "id"}
EACH = pytest.mark.parametrize("each", ["period", "segment"])


@EACH
@pytest.mark.parametrize("reverse", [[], ["correct", "Faithfulness"]])
@pytest.mark.parametrize(
    ("name", "column"),
    [("faithfulness", "Faithfulness"), ("mean", "correct"), ("pass@1", "pass@1")],
)
def test_a_files_own_measure_can_be_required(each, name, column, reverse):
    found = in_parts(GRADES, each, f"{name}>=0.8", reverse=reverse, **MEASURES)
    assert found == approx([rows[column].mean() for rows in halves(GRADES)])


@EACH
def test_the_low_end_of_a_mean_grade_can_be_required(each):
    expected = [wilson(rows["correct"].sum(), len(rows))[0] for rows in halves(GRADES)]
    assert in_parts(GRADES, each, "mean.low>=0.8", **MEASURES) == approx(expected, abs=0.02)


def test_a_misspelt_measure_is_refused_with_the_right_one():
    with pytest.raises(InputError, match="faithfulness"):
        reviewing(GRADES, require=["faithfullness>0.8"], **MEASURES)


@EACH
def test_passing_in_some_tries_can_be_required(each):
    tries = pl.DataFrame({"id": np.arange(200) // 4, "correct": np.arange(200) % 7 < 2})
    tries = with_halves(tries, pl.col("id") >= 30)
    # Three of four tries all fail only if at most one passed: one time in four, or always.
    chance = pl.col("correct").replace_strict({0: 0.0, 1: 0.75, 2: 1.0}, return_dtype=float)
    expected = [
        rows.group_by("id").agg(pl.sum("correct")).select(chance).mean().item()
        for rows in halves(tries)
    ]
    assert in_parts(tries, each, "pass_at_3>0.5", grade=["correct"], id="id") == approx(expected)


@EACH
@pytest.mark.parametrize(("name", "depth"), [("ndcg_at_10", 10), ("nDCG@4", 4)])
def test_a_ranking_can_be_required_at_any_depth(each, name, depth):
    random = np.random.default_rng(1)
    lists = pl.DataFrame(
        {
            "query": np.arange(300) // 15,
            "relevance": np.arange(300) % 4,
            "score": random.random(300),
        }
    )
    lists = with_halves(lists, pl.col("query") >= 12)
    expected = [
        sk.ndcg_score(
            *(a.reshape(-1, 15) for a in arrays(rows.sort("query"), "relevance", "score")), k=depth
        )
        for rows in halves(lists)
    ]
    options = {"query": "query", "truth": "relevance", "score": ["score"]}
    assert in_parts(lists, each, f"{name}>0.5", **options) == approx(expected)


def test_an_end_of_the_interval_is_that_of_each_segment():
    review = validating(
        time="", require=["recall.low>0.2"], require_each="segment", segment=["channel"]
    )
    hits = [JUDGED.filter(bad=1, channel=name)["pd"] >= 0.5 for name in ("web", "shop")]
    assert values(review)[1:] == approx([wilson(each.sum(), len(each))[0] for each in hits])
