"""A validator's own bands, against the rows counted by polars and SciPy's beta distribution."""

import numpy as np
import polars as pl
import pytest
from loan_books import BOOK, JUDGED, validating
from panel_support import changes, column_of, controls_of, rows_of, shown, with_settings
from pytest import approx
from scipy import stats
from table_support import mentions, same

from modelacc_gui.analyses.decision.score_bands import SCORE_BANDS, bands_json
from modelacc_gui.errors import InputError
from modelacc_gui.review.questions.asking import Asker


def backtest(rows, model="pd"):
    positives = rows["bad"].sum()
    p = stats.beta.cdf(rows[model].mean(), positives + 0.5, len(rows) - positives + 0.5)
    return [len(rows), positives, rows[model].sum(), p]


def figures(review, model="pd"):
    bands = bands_json(Asker(), review, model)["bands"]
    return [[band[key] for key in ("rows", "positives", "expected", "p")] for band in bands]


def between(column, *edges, frame=JUDGED):
    return [
        frame.filter(pl.col(column).is_between(low, high, "left"))
        for low, high in zip([-np.inf, *edges], [*edges, np.inf], strict=True)
    ]


def test_a_band_includes_its_lower_edge():
    edge = JUDGED["pd"].median()
    assert edge in JUDGED["pd"]
    expected = [backtest(rows) for rows in between("pd", 0.05, edge)[::-1]]
    assert same(figures(validating(band_edge=[repr(edge), "0.05"])), expected)


def test_a_reversed_score_keeps_its_lower_edge_too():
    frame = BOOK.drop("pd", "rival", "n")
    review = validating(frame, score=["points"], reverse=["points"], band_edge=["520", "560"])
    found = bands_json(Asker(), review, "points")
    assert [band["rows"] for band in found["bands"]] == list(map(len, between("points", 520, 560)))
    assert found["total_p"] is None


def test_edges_may_be_in_points():
    expected = [backtest(rows) for rows in between("points", 520, 560)]
    assert same(figures(validating(band_edge=["520", "560"])), expected)


def test_a_model_without_points_is_not_cut_by_them():
    assert len(figures(validating(band_edge=["520", "560"]), "rival")) == 10


def test_edges_of_a_percentage_are_in_percent():
    frame = BOOK.drop("points").with_columns(risk_percent=100 * pl.col("pd"))
    review = validating(frame, score=["risk_percent"], band_edge=["5", "30"])
    expected = [backtest(rows) for rows in between("pd", 0.05, 0.3)[::-1]]
    assert same(figures(review, "risk_percent"), expected)


def test_grades_are_ordered_by_risk_not_by_name():
    expected = [backtest(JUDGED.filter(grade=grade), "rival") for grade in "KBXA"]
    assert same(figures(validating(band_column="grade"), "rival"), expected)


@pytest.mark.parametrize(("model", "title"), [("pd", "grade"), ("rival", "Band")])
def test_the_files_grades_are_the_bands_of_their_own_model(model, title):
    frame = BOOK.with_columns(rival=pl.col("pd") * 0.8 + 0.2 * pl.col("rival"))
    review = with_settings(validating(frame), model=model)
    assert shown(SCORE_BANDS, review).grids[0].columns[0] == title


def test_the_total_is_tested_on_the_rows_in_view():
    found = bands_json(Asker(), validating(where=["channel=shop"]), "pd")
    assert [found["expected"], found["total_p"]] == approx(
        backtest(JUDGED.filter(channel="shop"))[2:]
    )


def test_counts_give_the_expanded_file():
    expanded = BOOK[np.repeat(np.arange(len(BOOK)), BOOK["n"])]
    options = {"band_column": "grade", "time": ""}
    assert same(figures(validating(count="n", **options)), figures(validating(expanded, **options)))


def of_grades(positives):
    """Each of three grades has 1,000 rows, and expects 300, 200 and 100 positives."""
    frame = pl.DataFrame(
        {
            "bad": np.concatenate([np.arange(1000) < each for each in positives]).astype(int),
            "pd": np.repeat([0.3, 0.2, 0.1], 1000),
            "grade": np.repeat(list("CBA"), 1000),
        }
    )
    return shown(SCORE_BANDS, validating(frame, score=["pd"], split="", time=""))


def test_only_a_band_that_survives_the_correction_is_too_low():
    panel = of_grades([260, 226, 130])
    assert column_of(panel.grids[0], "Probability") == ["", "perhaps too low", "too low", ""]
    assert mentions(panel.answer, 600, 616, "could be chance", "band A.")


def test_the_total_can_fail_where_no_band_does():
    panel = of_grades([322, 219, 114])
    assert rows_of(panel.grids[0])[-1][:4] == ["Total", 3000, approx(600), 655]
    assert mentions(panel.answer, "9.2% more", "No single band")


@pytest.mark.parametrize("typed", ["0.03; 0.1", "0.1, 0.03", "0,03; 0,1", "3% 10%"])
def test_edges_are_typed_with_either_decimal_mark(typed):
    edges = controls_of(SCORE_BANDS, validating(bands=4))["Edges"]
    assert changes(edges.change(typed))["band_edges"] == approx((0.03, 0.1))


@pytest.mark.parametrize("typed", ["0.03,0.1", "low", "inf"])
def test_edges_that_cannot_be_read_are_refused(typed):
    with pytest.raises(InputError):
        controls_of(SCORE_BANDS, validating(bands=4))["Edges"].change(typed)


def test_edges_that_miss_every_score_are_pointed_out():
    review = validating(BOOK.drop("points"), band_edge=["3", "8"])
    assert "One band holds every row" in shown(SCORE_BANDS, review).footnote


@pytest.mark.parametrize(("unit", "column"), [(None, "points"), ("probability", "pd")])
def test_a_bands_ends_are_shown_in_either_unit(unit, column):
    ranking = shown(SCORE_BANDS, validating(unit=unit)).grids[1]
    riskiest = JUDGED.filter(grade="K")[column]
    assert rows_of(ranking)[0][1:3] == approx([riskiest.min(), riskiest.max()])
