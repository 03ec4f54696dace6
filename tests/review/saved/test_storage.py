import json
import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest
from pytest import approx
from support import ROOT, review_of, transactions

from modelacc_gui import InputError, evaluate_file
from modelacc_gui.analyses.choose.results import simplest_result
from modelacc_gui.analyses.datasets.results import rank_result
from modelacc_gui.analyses.variance.results import bias_variance_result
from modelacc_gui.data.table import Source
from modelacc_gui.report.results import report_result
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import codec, storage
from modelacc_gui.review.saved.codec import SAVED_KEYS
from modelacc_gui.review.saved.row_notes import note_on
from modelacc_gui.review.state.declaration import Setting, SettingGroup
from modelacc_gui.review.state.records import ThresholdChoice

GOAL = (ThresholdChoice("score_a", "1", goal="recall>=0.9"),)


def reopened(path):
    return storage.restore(Asker(), storage.read_document(Path(path)))


@pytest.fixture
def kept(write, tmp_path):
    def keep(frame):
        review = review_of(write(frame), cuts=GOAL)
        review = replace(review, row_notes=(note_on(review.data, 7, "check me"),))
        storage.save(Asker(), review, tmp_path / "r.modelacc")
        return tmp_path / "r.modelacc"

    return keep


def test_a_version_1_file_opens_whole():
    """Never edit or regenerate this file: it stands for what users have saved."""
    path, ask = ROOT / "tests" / "saved" / "version1.modelacc", Asker()
    review = reopened(path)
    assert review.notices == ()
    result = report_result(ask, review).as_json()
    assert (result["filter"], result["rows"]["used"]) == ("region = north, south", 8)
    assert [(m["threshold"], m["tp"], m["fp"]) for m in result["models"]] == [
        (0.35, 3, 2),
        (0.6, 2, 1),
    ]
    assert simplest_result(ask, review).as_json()["chosen"]["complexity"] == 2
    assert [model["mean_rank"] for model in rank_result(ask, review).as_json()["models"]] == approx(
        [4 / 3, 5 / 3]
    )
    assert bias_variance_result(ask, review).as_json()["results"][0]["variance"] == approx(0.625)
    assert [(b.title, b.note) for b in review.bookmarks] == [("Misses", "Ask R&D")]
    assert [(n.row, n.note) for n in review.row_notes] == [(5, "Label looks wrong")]

    def holds(now, then):
        if isinstance(then, dict):
            return all(key in now and holds(now[key], value) for key, value in then.items())
        return (
            len(now) == len(then) and all(map(holds, now, then))
            if isinstance(then, list)
            else now == then
        )

    again = storage.document_of(ask, review).with_paths(lambda name: Path(name).name)
    assert holds(
        json.loads(codec.encode(again)),
        json.loads(path.read_text()) | {"version": codec.VERSION},
    )


def test_a_review_moves_with_its_data(kept, tmp_path, tmp_path_factory):
    before = evaluate_file(kept(transactions()))
    moved = shutil.move(tmp_path, tmp_path_factory.mktemp("elsewhere") / "new place")
    assert evaluate_file(Path(moved) / "r.modelacc") == before


def test_moved_data_can_be_located(kept, tmp_path):
    document = storage.read_document(kept(transactions()))
    (tmp_path / "table.csv").rename(tmp_path / "renamed.csv")
    with pytest.raises(storage.MissingData) as missing:
        storage.restore(Asker(), document)
    review = storage.restore(Asker(), document, {missing.value.path: str(tmp_path / "renamed.csv")})
    assert (review.notices, review.row_notes[0].row) == ((), 7)


@pytest.mark.parametrize("ids", ["names", "counter", "none"])
def test_a_note_follows_its_row_or_lands_on_none(kept, write, ids):
    def shaped(frame):
        return {
            "names": frame,
            "counter": frame.drop("txn_id").with_row_index("id"),
            "none": frame.drop("txn_id"),
        }[ids]

    frame = transactions(100)
    path = kept(shaped(frame))
    write(shaped(frame.reverse()))
    review = reopened(path)
    assert review.row_notes[0].row == 92 and "not the data" in review.notices[0]
    write(shaped(frame.filter(pl.col("txn_id") != "T00007")))
    review = reopened(path)
    assert (review.row_notes[0].row, review.row_notes[0].note) == (None, "check me")


def test_next_weeks_file_keeps_the_threshold_and_checks_the_goal(kept, write):
    path = kept(transactions())
    threshold = evaluate_file(path)["models"][0]["threshold"]
    for factor, is_met in ((1.0, True), (0.3, False)):
        newer = write(transactions().with_columns(pl.col("score_a") * factor).reverse(), "next.csv")
        review = storage.restore(
            Asker(), storage.applied_to(storage.read_document(path), Source(newer))
        )
        model = report_result(Asker(), review).as_json()["models"][0]
        assert (model["threshold"], model["goal_met"]) == (threshold, is_met)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"version": codec.VERSION + 1, "settings": 5}, "newer ModelAcc"),
        ({"settings": {"beta": 1e200}}, "beta"),
        ({"inputs": [{"source": {}}]}, "no path"),
        ({"settings": {"beta": -1}}, "beta"),
        ({"format": "x"}, "not a saved"),
    ],
)
def test_an_unusable_file_is_refused_and_left_untouched(kept, edit, cause):
    path = kept(transactions(50))
    path.write_text(text := json.dumps(json.loads(path.read_text()) | edit))
    with pytest.raises(InputError, match=cause):
        reopened(path)
    assert path.read_text() == text


def test_a_full_disk_leaves_the_old_file_whole(kept, tmp_path, monkeypatch):
    path = kept(transactions(50))
    before, review = path.read_bytes(), reopened(path)

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        storage.save(Asker(), replace(review, row_notes=()), path)
    assert path.read_bytes() == before
    assert sorted(each.name for each in tmp_path.iterdir()) == ["r.modelacc", "table.csv"]


def test_every_setting_has_one_key_in_the_saved_format():
    groups = SettingGroup.__subclasses__()
    declared = [
        each for group in groups for each in vars(group).values() if isinstance(each, Setting)
    ]
    assert len(declared) == len(SAVED_KEYS) and set(declared) == set(SAVED_KEYS.values())


def test_a_version_2_file_opens_whole():
    """Never edit or regenerate this file: it stands for what users have saved."""
    path = ROOT / "tests" / "saved" / "version2.modelacc"
    result = evaluate_file(path)
    model = result["models"][0]
    assert result["split"] == {"column": "split", "judged_on": ["test"], "tuned_on": ["validation"]}
    assert result["group"] == {"column": "patient", "groups": 12}
    assert [model[key] for key in ("threshold", "tp", "fp", "fn", "cost")] == [0.26, 7, 8, 0, 8]
    assert [row["id"] for row in result["corrections"]["rows"]] == ["V31"]
    again = storage.document_of(Asker(), reopened(path)).with_paths(lambda name: Path(name).name)
    assert json.loads(codec.encode(again)) == json.loads(path.read_bytes())


def test_a_version_1_spline_keeps_its_flexibility():
    document = json.loads((ROOT / "tests" / "saved" / "version1.modelacc").read_bytes())
    document["settings"] |= {"lab_family": "spline", "lab_level": 4}
    assert codec.decode(json.dumps(document).encode(), "old").settings.lab.level == 5


@pytest.mark.skipif(sys.platform != "win32", reason="Only Windows locks an open file.")
def test_a_file_that_another_program_holds_stays_whole(kept, tmp_path):
    path = kept(transactions(100))
    before = path.read_bytes()
    with path.open("rb"), pytest.raises(InputError, match="another program"):
        storage.save(Asker(), reopened(path), path)
    assert path.read_bytes() == before
    assert not list(tmp_path.glob("*.part"))
