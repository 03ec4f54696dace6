"""A saved review decides the rows of a file that has no truth."""

from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import pytest
from panel_support import tagged
from pytest import approx
from repair_support import decided, opened, saved, skewed_errors, too_bold, too_bold_of_three
from support import ROOT, SAMPLES, modelacc

from modelacc_gui import InputError
from modelacc_gui.cli.deciding import write_decided
from modelacc_gui.data.table import Source
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.settings import ViewSettings

NEW = "id,score,note\n007,0.9,=1+1\n008,,b\n009,0.2,c\n"


@pytest.fixture
def review_on(write, tmp_path):
    """Saves a review that shows its last model, and takes its data away."""

    def review_on(frame, **options):
        path = write(frame, "first.csv")
        review = opened(path, **options)
        review = review.changed(ViewSettings.model.to(review.data.names[-1]))
        saved(review, tmp_path / "r.modelacc")
        Path(path).unlink()
        return tmp_path / "r.modelacc"

    return review_on


def decisions(review, path, model=None):
    return decided(review, path, model).added["decision"].to_list()


def test_the_command_keeps_every_row_and_column(review_on, write, tmp_path):
    review = review_on(too_bold(5000), recalibrate="logistic")
    run = modelacc("decide", review, write(NEW), "-o", tmp_path / "out.csv")
    out = pl.read_csv(tmp_path / "out.csv", infer_schema=False)
    assert run.stderr.endswith("Decided 2 rows with 'score (recalibrated)': 1 as '0', 1 as '1'.\n")
    assert out.drop("repaired_score").rows() == [
        ("007", "0.9", "'=1+1", "1"),
        ("008", None, "b", None),
        ("009", "0.2", "c", "0"),
    ]
    assert out["repaired_score"].cast(float).to_list() == approx([0.645, None, 0.233], abs=0.02)


def written(review, path, output):
    write_decided(Asker(), str(review), Source(str(path)), None, output)
    return output


def test_parquet_holds_the_text_as_it_was(review_on, write, tmp_path):
    out = pl.read_parquet(written(review_on(too_bold()), write(NEW), tmp_path / "out.parquet"))
    assert out.row(0) == ("007", "0.9", "=1+1", "1")


def test_a_workbook_holds_no_formula(review_on, write, tmp_path):
    book = openpyxl.load_workbook(written(review_on(too_bold()), write(NEW), tmp_path / "out.xlsx"))
    assert [(cell.value, cell.data_type) for cell in book.active[2]][2] == ("=1+1", "s")


def test_many_blocks_stay_in_step_with_their_decisions(review_on, write, tmp_path, monkeypatch):
    monkeypatch.setattr("modelacc_gui.report.decided_rows._BLOCK_CELLS", 30)
    new = too_bold(50, seed=1).drop("y_true")
    out = pl.read_csv(written(review_on(too_bold()), write(new), tmp_path / "out.csv"))
    assert out.equals(new.with_columns(decision=(pl.col("score") >= 0.5).cast(int)))


@pytest.mark.parametrize("name", ["table.csv", "first.csv"])
def test_no_input_is_written_over(review_on, write, tmp_path, name):
    review = review_on(too_bold())
    write("kept", "first.csv")
    with pytest.raises(InputError, match="is an input"):
        written(review, write(NEW), tmp_path / name)


def test_an_unknown_extension_is_refused(review_on, write, tmp_path):
    with pytest.raises(InputError, match=r"\.parquet"):
        written(review_on(too_bold()), write(NEW), tmp_path / "out.json")


def test_only_the_models_own_column_is_needed(review_on, write):
    frame = too_bold().with_columns(other=pl.col("score") / 2, w=2.0)
    review = review_on(frame, score=["other", "score"], weight="w", group="region", threshold=0.1)
    assert decisions(review, write("score\n0.2\n0.05\n")) == ["1", "0"]


def test_a_truth_in_the_file_changes_nothing(review_on, write):
    review = review_on(too_bold(), recalibrate="isotonic", goal="recall>=0.8")
    new = too_bold(seed=1).with_columns(y_true=pl.lit("what?"))
    assert decisions(review, write(new)) == decisions(review, write(new.drop("y_true")))


def test_one_row_is_decided_by_the_threshold_that_nobody_chose(review_on, write):
    review = review_on(too_bold().with_columns(pl.col("score") * 10 - 5), score="score")
    assert decisions(review, write("score\n0.3\n")) == ["1"]


def test_a_review_queue_gives_three_zones(review_on, write):
    review = review_on(too_bold(), threshold=0.8, review_from=0.3)
    assert decisions(review, write("score\n0.3\n0.8\n0.29\n")) == ["review", "flag", "pass"]


def test_another_model_can_be_named(review_on, write):
    review = review_on(too_bold(), recalibrate="logistic")
    new = write("score\n0.55\n")
    assert [decisions(review, new), decisions(review, new, "score")] == [["0"], ["1"]]


def test_a_repair_that_was_not_on_show_is_pointed_out(write, tmp_path):
    review = saved(opened(write(too_bold()), recalibrate="logistic"), tmp_path / "r.modelacc")
    (warning,) = decided(review, write("score\n0.55\n", "new.csv")).warnings
    assert "'score (recalibrated)' was not used" in warning


def test_an_unknown_model_is_refused_with_the_names(review_on, write):
    with pytest.raises(InputError, match="It has 'score'"):
        decided(review_on(too_bold()), write(NEW), "scor")


def test_in_long_form_the_other_models_rows_stay_blank(review_on, write):
    frame = pl.concat([too_bold(60).with_columns(model=pl.lit(name)) for name in "ab"])
    new = write("model,score\nb,0.9\na,0.9\nb,\nb,0.1\n")
    assert decisions(review_on(frame), new) == ["1", None, None, "0"]


def test_scores_that_are_no_longer_probabilities_are_refused(review_on, write):
    with pytest.raises(InputError, match="beyond 0 to 1"):
        decided(review_on(too_bold(), recalibrate="logistic"), write("score\n90\n20\n"))


def test_shares_in_the_place_of_points_are_warned_of(review_on, write):
    review = review_on(too_bold().with_columns(pl.col("score") * 100), score="score")
    (warning,) = decided(review, write(too_bold(30))).warnings
    assert "one scale" in warning


def test_a_name_that_is_taken_is_not_written_over(review_on, write):
    rows = decided(review_on(too_bold()), write("score,decision\n0.9,old\n"))
    assert rows.added.columns == ["decision (2)"]
    assert "'decision (2)'" in rows.warnings[0]


def test_a_repair_that_could_not_be_fitted_is_refused(review_on, write):
    with pytest.raises(InputError, match="could not be fitted"):
        decided(review_on(too_bold(30), conformal=0.99), write(NEW))


def test_a_class_that_the_repair_never_saw_is_refused(review_on, write):
    frame = too_bold_of_three().with_columns(y_pred="y_true")
    review = review_on(frame, recalibrate="temperature")
    with pytest.raises(InputError, match="'fox'"):
        decided(review, write(frame.head(2).with_columns(y_pred=pl.Series(["cat", "fox"]))))


def test_a_regression_gets_its_interval(review_on, write):
    frame = skewed_errors(99)
    cutoff = np.sort(np.abs(frame["y_true"] - frame["y_pred"]))[89]
    rows = decided(review_on(frame, conformal=0.9), write("y_pred\n30\n"))
    assert rows.added.to_dicts() == [
        approx({"interval_low": 30 - cutoff, "interval_high": 30 + cutoff})
    ]


def test_each_of_several_labels_has_its_own_threshold(write, tmp_path):
    frame = tagged().rename(lambda name: name.replace("net_", "p_") if "_" in name else f"y_{name}")
    review = opened(write(frame))
    on_law = review.changed(ViewSettings.positive.to("law"))
    path = saved(review.changed(on_law.with_threshold(0.2)), tmp_path / "r.modelacc")
    new = write("p_art,p_law,p_war\n0.3,0.3,0.6\n0.1,0.1,0.1\n", "new.csv")
    assert decisions(path, new) == ["law, war", ""]


def test_a_risk_of_an_event_needs_no_follow_up(tmp_path, write):
    review = opened(SAMPLES / "stroke_cohort.csv", horizon=1000, threshold=0.3)
    column = review.data.roles.models[0].score
    new = write(f"{column}\n0.31\n0.29\n")
    assert decisions(saved(review, tmp_path / "r.modelacc"), new) == ["event", "event-free"]


def test_graded_items_have_nothing_to_decide(tmp_path, write):
    review = saved(opened(SAMPLES / "assistant_answers.csv"), tmp_path / "r.modelacc")
    with pytest.raises(InputError, match="no threshold"):
        decided(review, write(NEW))


@pytest.mark.parametrize(
    ("version", "new", "said"),
    [(2, "score\n0.26\n0.01\n", ["flag", "pass"]), (3, "logit\n-1.09\n-1.1\n", ["0", "1"])],
)
def test_a_review_with_no_outline_decides_by_its_own_data(write, version, new, said):
    assert decisions(ROOT / "tests" / "saved" / f"version{version}.modelacc", write(new)) == said
