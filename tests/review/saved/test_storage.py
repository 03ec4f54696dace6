import json
import os
import shutil
import sys
from pathlib import Path

import polars as pl
import pytest
from reviews import CASES, reviewing
from support import review_of, transactions

from modelacc_gui import InputError, evaluate_file
from modelacc_gui.data.roles import Input, Roles
from modelacc_gui.data.table import Source
from modelacc_gui.records import replace
from modelacc_gui.report.results import report_result
from modelacc_gui.request.opening import opened_with
from modelacc_gui.request.options import Options
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import codec, storage
from modelacc_gui.review.saved.row_notes import note_on
from modelacc_gui.review.state.records import ThresholdChoice
from modelacc_gui.version import VERSION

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


@pytest.mark.skipif(sys.platform != "win32", reason="Only Windows locks an open file.")
def test_a_file_that_another_program_holds_stays_whole(kept, tmp_path):
    path = kept(transactions(100))
    before = path.read_bytes()
    with path.open("rb"), pytest.raises(InputError, match="another program"):
        storage.save(Asker(), reopened(path), path)
    assert path.read_bytes() == before
    assert not list(tmp_path.glob("*.part"))


def test_a_read_only_review_is_not_replaced(kept):
    path = kept(transactions(50))
    before = path.read_bytes()
    path.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        storage.save(Asker(), replace(reopened(path), row_notes=()), path)
    path.chmod(0o644)
    assert path.read_bytes() == before


def test_a_file_that_changed_elsewhere_is_not_replaced(kept):
    path = kept(transactions(50))
    expected = storage.read_document(path).home.fingerprint
    review = reopened(path)
    storage.save(Asker(), replace(review, row_notes=()), path, expected)
    with pytest.raises(storage.ChangedOnDisk):
        storage.save(Asker(), review, path, expected)
    assert reopened(path).row_notes == ()


def test_a_file_that_was_deleted_is_written_again(kept):
    path = kept(transactions(50))
    review = reopened(path)
    path.unlink()
    assert storage.save(Asker(), review, path, "stale").home == storage.read_document(path).home


def test_a_draft_keeps_the_file_that_it_started_from(kept, tmp_path):
    path = kept(transactions(50))
    base = storage.read_document(path)
    (tmp_path / "drafts").mkdir()
    storage.save(
        Asker(), reopened(path), tmp_path / "drafts" / "d.modelacc", base=base, is_draft=True
    )
    draft = storage.read_document(tmp_path / "drafts" / "d.modelacc", is_autosave=True)
    assert (draft.base, draft.home) == (base, base.home)


def test_a_review_that_is_not_there_is_refused(tmp_path):
    with pytest.raises(InputError, match="Cannot open"):
        storage.read_document(tmp_path / "none.modelacc")


def test_a_bad_amount_does_not_keep_work_from_its_file(write, tmp_path):
    frame = transactions(50)
    frame = frame.with_columns(frame["amount"].clone().scatter(3, -12.5))
    cheapest = (
        ThresholdChoice("score_a", "1", goal="min-cost"),
        ThresholdChoice.at("score_b", "1", 0.2),
    )
    review = review_of(write(frame), cuts=cheapest, cost_fn_column="amount")
    document = storage.save(Asker(), review, tmp_path / "r.modelacc")
    assert document.decided == cheapest[1:]
    assert reopened(tmp_path / "r.modelacc").choice_of("score_a").goal == "min-cost"


def test_only_thresholds_that_were_chosen_or_tuned_are_decided():
    columns = CASES | {"points": [9, 1, 6, 3, 0.5, 7, 4, 2], "said": CASES["y_true"][::-1]}
    review = reviewing(columns, score=["score_a", "points"], prediction="said")
    strays = (
        ThresholdChoice.at("gone", "1", 0.1),
        ThresholdChoice.at("score_a", "x", 0.1),
        ThresholdChoice.at("said", "1", 0.1),
    )
    decided = storage.decided_choices(Asker(), review.changed(review.with_choices(*strays)))
    assert decided == (ThresholdChoice.at("points", "1", 7),)


def test_a_regression_decides_no_threshold():
    review = reviewing(truth="amount", prediction="score_a", task="regression")
    document = storage.document_of(Asker(), review)
    assert (document.decided, document.settings) == ((), review.settings)


@pytest.mark.parametrize(("release", "threshold"), [("0.9", 0.123), (VERSION, None)])
def test_a_goal_that_another_release_solved_keeps_its_threshold(kept, release, threshold):
    path = kept(transactions(300))
    document = json.loads(path.read_text()) | {"release": release}
    document["decided"][0]["threshold"] = 0.123
    document["bookmarks"] = [
        {"title": "", "note": "", "settings": document["settings"], "decided": document["decided"]}
    ]
    path.write_text(json.dumps(document))
    review = reopened(path)
    assert review.choice_of("score_a").threshold == threshold
    assert review.bookmarks[0].settings.threshold.choices[0].threshold == threshold


def test_the_positive_class_stays_when_the_other_becomes_the_rarer(write, tmp_path):
    frame = pl.DataFrame({"y_true": list("abbb"), "score": [0.9, 0.2, 0.6, 0.1]})
    storage.save(Asker(), review_of(write(frame)), tmp_path / "r.modelacc")
    newer = write(frame.with_columns(y_true=pl.Series(list("aaab"))), "next.csv")
    assert evaluate_file(newer, apply=tmp_path / "r.modelacc")["positive"] == "a"


def test_a_reversed_threshold_stays_when_a_new_score_passes_one(write, tmp_path):
    frame = pl.DataFrame({"y_true": [1, 0, 1, 0], "score": [0.1, 0.8, 0.35, 0.25]})
    review = review_of(write(frame))
    review = review.changed(review.with_reversal("score"))
    storage.save(Asker(), review.changed(review.with_threshold(0.7)), tmp_path / "r.modelacc")
    newer = write(frame.with_columns(score=pl.Series([0.1, 1.02, 0.35, 0.25])), "next.csv")
    model = evaluate_file(newer, apply=tmp_path / "r.modelacc")["models"][0]
    assert (model["threshold"], model["tp"], model["fp"]) == (0.3, 1, 1)


@pytest.fixture
def joined(write, tmp_path):
    """Last week's scores with their outcomes, and next week's for the same ids."""
    ids = {"customer_id": list("abcd")}
    write(pl.DataFrame(ids | {"score": [0.9, 0.8, 0.2, 0.1]}), "scores.csv")
    outcomes = write(pl.DataFrame(ids | {"y_true": [1, 1, 0, 0]}), "outcomes.csv")
    options = Options(join=outcomes, on="customer_id")
    storage.save(
        Asker(),
        opened_with(Asker(), str(tmp_path / "scores.csv"), options, []),
        tmp_path / "r.modelacc",
    )
    write(pl.DataFrame(ids | {"y_true": [0, 0, 1, 0]}).reverse(), "new-outcomes.csv")
    return write(
        pl.DataFrame(ids | {"score": [0.3, 0.2, 0.7, 0.4]}), "new.csv"
    ), tmp_path / "r.modelacc"


def test_last_weeks_outcomes_are_never_joined_to_new_scores(joined):
    newer, review = joined
    result = evaluate_file(newer, apply=review)
    assert (result["truth"], result["models"][0]["roc_auc"], result["models"][0]["flag_rate"]) == (
        None,
        None,
        0.25,
    )


def test_new_outcomes_are_joined_by_the_reviews_own_id(joined, tmp_path):
    newer, review = joined
    assert (
        evaluate_file(newer, apply=review, join=tmp_path / "new-outcomes.csv")["models"][0][
            "roc_auc"
        ]
        == 1
    )


def test_without_any_outcomes_the_message_names_the_join(joined, tmp_path):
    newer, review = joined
    (tmp_path / "outcomes.csv").unlink()
    with pytest.raises(InputError, match=r"no column 'y_true'.*join="):
        evaluate_file(newer, apply=review)


def test_a_review_of_new_rows_reopens_with_its_earlier_files(joined, tmp_path):
    newer, review = joined
    applied = opened_with(Asker(), newer, Options(apply=review), [])
    storage.save(Asker(), applied, tmp_path / "new.modelacc")
    again = reopened(tmp_path / "new.modelacc").data
    assert (again.actual.tolist(), again.new_rows.truth) == ([1, 1, 0, 0], None)
    assert again.new_rows.values_of("score").tolist() == [0.3, 0.2, 0.7, 0.4]


def test_a_review_without_predictions_cannot_be_applied():
    with pytest.raises(InputError, match="no predictions"):
        storage.applied_to(codec.SavedReview(), Source("next.csv"))


def test_new_data_is_read_as_the_earlier_was_unless_it_says_otherwise():
    earlier = Input(Source("a.csv", decimal="comma", encoding="cp1252"), Roles())
    applied = storage.applied_to(
        codec.SavedReview(inputs=(earlier,)), Source("b.csv", encoding="utf-16"), dates="day-first"
    ).inputs[0]
    assert (applied.source.decimal, applied.source.encoding, applied.roles.dates) == (
        "comma",
        "utf-16",
        "day-first",
    )


def test_new_data_keeps_the_reviews_order_of_dates():
    document = codec.SavedReview(inputs=(Input(Source("old.csv"), Roles(dates="day-first")),))
    assert storage.applied_to(document, Source("new.csv")).inputs[0].roles.dates == "day-first"
