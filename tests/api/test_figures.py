import io

import numpy as np
import openpyxl
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score
from support import SAMPLES, transactions

from modelacc_gui import InputError, plot, write_report

FRAME = transactions(400)


def test_the_roc_curve_has_the_area_of_the_rows_that_are_kept():
    (axes,) = plot(FRAME, "roc", score="score_b", where="region=south").axes
    x, y = max((line.get_data() for line in axes.lines), key=lambda line: len(line[0]))
    south = FRAME.filter(region="south")
    assert np.trapezoid(y, x) == pytest.approx(roc_auc_score(south["y_true"], south["score_b"]))


@pytest.mark.parametrize("model", ["score_a", "score_b"])
def test_a_picture_of_one_model_is_of_the_one_named(model):
    figure = plot(FRAME, "Reliability", model=model)
    assert any(model in text.get_text() for text in figure.legends[0].get_texts())


def test_a_picture_that_the_report_leaves_unticked_is_there_too():
    assert plot(FRAME, "gains").axes[0].lines


def test_a_table_of_scores_has_its_own_pictures():
    figure = plot(pl.read_csv(SAMPLES / "tree_depth_folds.csv"), "validation")
    assert "depth" in figure.axes[0].get_xlabel()


def test_names_stay_text_when_the_caller_saves_the_figure():
    figure = plot(FRAME.rename({"score_a": r"$\nothing$"}), "roc", score=r"$\nothing$")
    figure.savefig(io.BytesIO(), format="png")
    assert figure._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("name", "keywords", "message"),
    [
        ("rock", {}, "It has .*roc, pr"),
        ("leaderboard", {}, "no picture 'leaderboard'"),
        ("roc", {"index": 1}, "has 1 plot"),
        ("roc", {"model": "c"}, "'score_a', 'score_b'"),
    ],
)
def test_what_is_not_there_is_refused_with_what_is(name, keywords, message):
    with pytest.raises(InputError, match=message):
        plot(FRAME, name, **keywords)


def test_the_report_on_a_frame_of_scores_is_a_workbook_by_its_name(tmp_path):
    write_report(pl.read_csv(SAMPLES / "benchmark_scores.csv"), tmp_path / "r.xlsx")
    assert "Standings" in openpyxl.load_workbook(tmp_path / "r.xlsx").sheetnames


def test_a_workbook_is_never_written_over_its_input(tmp_path):
    FRAME.write_excel(tmp_path / "rows.xlsx")
    with pytest.raises(InputError, match="is an input"):
        write_report(tmp_path / "rows.xlsx", tmp_path / "rows.xlsx")
