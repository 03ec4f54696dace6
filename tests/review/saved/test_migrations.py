"""The files in tests/saved stand for what users have saved. Never edit or regenerate one."""

import json
from pathlib import Path

import polars as pl
import pytest
from pytest import approx
from support import ROOT, modelacc

from modelacc_gui import InputError, evaluate_file
from modelacc_gui.data.kinds import DATASET_SCORES, ROUNDS, SEARCH
from modelacc_gui.data.read.reader import read_table
from modelacc_gui.data.roles import Join, ModelColumns
from modelacc_gui.data.table import Source
from modelacc_gui.records import replace
from modelacc_gui.report.results import result_for
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import codec, storage
from modelacc_gui.review.state.records import ScoreReading
from modelacc_gui.tasks.scoring import cautions

SAVED = ROOT / "tests" / "saved"


def reopened(path):
    return storage.restore(Asker(), storage.read_document(path))


def saved_again(path):
    document = storage.document_of(Asker(), reopened(path))
    return json.loads(codec.encode(document.with_paths(lambda name: Path(name).name)))


def matrix_of(result):
    return [result["models"][0][key] for key in ("tp", "fp", "fn", "tn")]


def holds(now, then):
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_version_1_keeps_its_rows_at_its_thresholds():
    result = evaluate_file(SAVED / "version1.modelacc")
    assert (result["filter"], result["rows"]["used"]) == ("region = north, south", 8)
    assert [(m["threshold"], m["tp"], m["fp"]) for m in result["models"]] == [
        (0.35, 3, 2),
        (0.6, 2, 1),
    ]


def test_version_1_keeps_its_other_tables():
    review = reopened(SAVED / "version1.modelacc")
    search, ranks, rounds = (
        result_for(Asker(), review, kind).as_json() for kind in (SEARCH, DATASET_SCORES, ROUNDS)
    )
    assert search["chosen"]["complexity"] == 2
    assert [model["mean_rank"] for model in ranks["models"]] == approx([4 / 3, 5 / 3])
    assert rounds["results"][0]["variance"] == approx(0.625)


def test_version_2_keeps_its_rows_at_its_threshold():
    result = evaluate_file(SAVED / "version2.modelacc")
    assert result["split"] == {"column": "split", "judged_on": ["test"], "tuned_on": ["validation"]}
    assert result["group"] == {"column": "patient", "groups": 12}
    assert [result["models"][0][key] for key in ("threshold", "tp", "fp", "fn", "cost")] == [
        0.26,
        7,
        8,
        0,
        8,
    ]
    assert [row["id"] for row in result["corrections"]["rows"]] == ["V31"]


def test_version_3_keeps_its_rows_at_its_threshold():
    result = evaluate_file(SAVED / "version3.modelacc")
    model = result["models"][0]
    assert [model[key] for key in ("steps", "threshold", "tp", "fp")] == [
        ["negate", "sigmoid"],
        0.25,
        3,
        1,
    ]
    assert [row["id"] for row in result["corrections"]["rows"]] == ["N4"]


@pytest.mark.parametrize("version", range(1, codec.VERSION + 1))
def test_every_version_is_saved_again_with_all_that_it_held(version):
    path = SAVED / f"version{version}.modelacc"
    then = json.loads(path.read_text())
    for replaced in (then, then["settings"], then["settings"].get("baseline", {})):
        for key in ("version", "release", "transforms", "transform"):
            replaced.pop(key, None)
    for note in then["row_notes"]:
        for name in ("region", "patient", "split", "date", "sex", "amount"):
            note["cells"].pop(name, None)
    assert holds(saved_again(path), then)
    assert reopened(path).notices == ()


def test_an_old_note_no_longer_holds_its_row():
    assert "P15" not in json.dumps(saved_again(SAVED / "version2.modelacc"))


def test_an_old_note_finds_its_row_without_its_id(write):
    frame = (
        pl.read_csv(SAVED / "version2.csv", infer_schema=False)
        .reverse()
        .with_columns(id=pl.int_range(pl.len()))
    )
    document = storage.applied_to(
        storage.read_document(SAVED / "version2.modelacc"), Source(write(frame))
    )
    notes = storage.restore(Asker(), document).row_notes
    assert [(note.row, note.change) for note in notes] == [(17, ""), (16, "")]


def decoded(version, **keys):
    return codec.decode(
        json.dumps({"format": codec.FORMAT, "version": version, **keys}).encode(), "old"
    )


@pytest.mark.parametrize(
    ("version", "family", "level"), [(1, {}, 5), (1, {"lab_family": "polynomial"}, 4), (2, {}, 4)]
)
def test_a_spline_keeps_its_flexibility(version, family, level):
    assert decoded(version, settings={"lab_level": 4, **family}).settings.lab.level == level


@pytest.mark.parametrize(
    ("transform", "reading"),
    [
        ("none", ScoreReading()),
        ("reverse", ScoreReading(is_reversed=True)),
        ("sigmoid", ScoreReading("logit")),
        ("softmax", ScoreReading("logit")),
    ],
)
def test_a_transform_becomes_a_reading_in_every_view(transform, reading):
    settings = {
        "transforms": {"m": transform},
        "baseline": {"cut": {"model": "m", "positive": "1"}, "transform": transform},
    }
    threshold = (
        decoded(2, bookmarks=[{"title": "", "note": "", "settings": settings}])
        .bookmarks[0]
        .settings.threshold
    )
    assert (threshold.readings, threshold.pinned.reading) == ({"m": reading}, reading)


@pytest.mark.parametrize(("then", "now"), [("business", "decision"), ("compare", "compare")])
def test_a_review_lands_on_its_view(then, now):
    assert decoded(1, settings={"workspace": then}).settings.view.workspace == now


def test_the_earlier_file_of_an_applied_review_is_kept():
    document = decoded(2, inputs=[{"source": {"path": "new.csv"}, "earlier": {"path": "old.csv"}}])
    assert [source.path for source in document.inputs[0].sources] == ["new.csv", "old.csv"]


@pytest.mark.parametrize("label", [None, "1"])
def test_the_words_on_how_a_row_changed_give_no_cell_away(label):
    note = decoded(
        2, row_notes=[{"row": 1, "note": "", "change": "ssn was '123'", "label": label}]
    ).row_notes[0]
    assert ("123" in note.change, bool(note.change), note.is_outdated) == (
        False,
        True,
        label is not None,
    )


@pytest.mark.parametrize("settings", [5, {"transforms": {"m": "square"}}, {"baseline": 1}])
def test_an_old_file_of_another_shape_is_called_damaged(settings):
    with pytest.raises(InputError, match="damaged"):
        decoded(2, settings=settings)


@pytest.fixture
def of_version_2(tmp_path):
    def review(columns, model, **settings):
        pl.DataFrame({"y": [1, 0, 1, 0], **columns}).write_parquet(tmp_path / "t.parquet")
        roles = {
            "type": "predictions",
            "truth": "y",
            "task": "binary",
            "models": [{"name": "m", **model}],
        }
        inputs = [{"source": {"path": str(tmp_path / "t.parquet")}, "roles": roles}]
        return storage.restore(Asker(), decoded(2, inputs=inputs, settings=settings))

    return review


def test_two_logits_that_were_read_alone_are_only_offered_a_softmax(of_version_2):
    columns = {"logit_0": [3.0, -2, 1, 4], "logit_1": [2.0, -1, 5, 0]}
    review = of_version_2(columns, {"class_scores": [["0", "logit_0"], ["1", "logit_1"]]})
    offer = next(each for each in cautions(Asker(), replace(review, notices=())) if each.remedy)
    assert review.model_named("m").steps == ()
    assert review.changed(offer.remedy.action).reading_of("m").scale == "logit"


def test_a_list_of_logits_still_goes_through_its_softmax(of_version_2):
    review = of_version_2({"z": [[3.0, 2], [-2.0, -1], [1.0, 5], [4.0, 0]]}, {"by_position": ["z"]})
    assert [step.name for step in review.model_named("m").steps] == ["softmax"]


@pytest.mark.parametrize(
    ("scores", "transform", "start"),
    [
        ([-1, -0.2, -0.6, 0], "reverse", -0.25),
        ([-2, -0.2, -0.6, 0], "reverse", 0.75),
        ([0.9, 0.2, 0.6, 0], "reverse", 0.75),
        ([-0.9, 0.2, -0.6, 0], "reverse", 0.75),
        ([-1, -0.2, -0.6, 0], "none", 0.75),
    ],
)
def test_a_review_queue_keeps_its_rows(of_version_2, scores, transform, start):
    review = of_version_2(
        {"s": list(map(float, scores))},
        {"score": "s"},
        transforms={"m": transform},
        review_from={"m": 0.75},
    )
    assert review.settings.decision.review_from == {"m": start}


@pytest.mark.parametrize(
    ("settings", "page"),
    [
        ({"workspace": "decision", "tab": "score_bands"}, "bands"),
        ({"workspace": "decision", "tab": "cost"}, "decision"),
        ({"workspace": "compare", "tab": "fairness"}, "compare"),
        ({"workspace": "calibration", "abstain_below": 0.7}, "abstain"),
        ({"workspace": "calibration"}, "calibration"),
        ({"workspace": "datasets"}, "lunch"),
        ({"workspace": "datasets", "dataset_column": "site"}, "datasets"),
    ],
)
def test_a_bookmark_lands_on_the_page_of_the_dock_that_was_in_front(settings, page):
    (mark,) = decoded(2, bookmarks=[{"title": "", "note": "", "settings": settings}]).bookmarks
    assert mark.settings.view.workspace == page


UNDER_A_ROW = SAVED / "version2-header.modelacc"


def test_a_review_headed_by_a_row_of_data_keeps_its_rows():
    result = evaluate_file(UNDER_A_ROW)
    assert (result["filter"], result["rows"]["read"]) == ("depot = north", 12)
    assert matrix_of(result) == [4, 1, 1, 2]


def test_a_review_headed_by_a_row_of_data_says_what_it_leaves_out():
    assert "leaves out 1 row at the top" in " ".join(evaluate_file(UNDER_A_ROW)["warnings"])


def test_a_note_under_a_row_of_data_stays_on_its_line():
    review = reopened(UNDER_A_ROW)
    row = review.row_notes[0].row
    table = review.data.table
    assert (table.text_at(row, "item x"), table.locate(row, "real")) == ("item 3", "line 5")


def test_a_review_headed_by_a_row_of_data_can_be_saved_again(tmp_path):
    storage.save(Asker(), reopened(UNDER_A_ROW), tmp_path / "again.modelacc")
    assert evaluate_file(tmp_path / "again.modelacc")["models"][0]["tp"] == 4


def test_a_row_of_other_data_never_becomes_the_header(tmp_path):
    changed = tmp_path / "next.csv"
    changed.write_text((SAVED / "version2-header.csv").read_text() + "item 13,real,real,north\n")
    document = storage.applied_to(storage.read_document(UNDER_A_ROW), Source(str(changed)))
    with pytest.raises(InputError, match="no column 'real'"):
        storage.restore(Asker(), document)


def test_a_review_headed_by_a_row_of_data_keeps_its_join(write):
    other = pl.DataFrame({"item x": [f"item {n}" for n in range(12, 0, -1)], "new": ["real"] * 12})
    document = storage.read_document(UNDER_A_ROW)
    first = document.inputs[0]
    roles = replace(first.roles, models=(ModelColumns("new", prediction="new"),))
    joined = replace(first, roles=roles, joins=(Join(Source(write(other)), "item x"),))
    assert len(storage.load_inputs([joined], Asker().progress)[0].table) == 12


OF_A_LOG = SAVED / "version2-log.modelacc"


def test_a_review_that_read_a_log_as_a_table_keeps_its_columns():
    assert matrix_of(evaluate_file(OF_A_LOG)) == [3, 1, 1, 3]
    assert evaluate_file(SAVED / "version2-log.jsonl")["task"] == "graded"


def test_a_review_that_read_a_log_as_a_table_can_be_saved_again(tmp_path):
    storage.save(Asker(), reopened(OF_A_LOG), tmp_path / "again.modelacc")
    assert matrix_of(evaluate_file(tmp_path / "again.modelacc")) == [3, 1, 1, 3]


def test_a_review_that_read_a_log_as_a_table_reads_the_next_log_so(tmp_path):
    lines = (SAVED / "version2-log.jsonl").read_text().splitlines()
    (tmp_path / "next.jsonl").write_text("\n".join(lines[:4]))
    assert matrix_of(evaluate_file(tmp_path / "next.jsonl", apply=OF_A_LOG)) == [2, 0, 1, 1]


def test_a_review_that_read_a_log_as_a_table_decides_the_rows_of_a_log(tmp_path):
    modelacc("decide", OF_A_LOG, SAVED / "version2-log.jsonl", "-o", tmp_path / "decided.csv")
    decided = pl.read_csv(tmp_path / "decided.csv")
    assert decided["decision"].to_list() == decided["doc.guess"].to_list()


@pytest.mark.parametrize("version", [1, 2])
def test_every_file_of_an_older_review_is_read_plainly(version):
    given = {
        "source": {"path": "a"},
        "joins": [{"source": {"path": "b"}}],
        "earlier": {"path": "c"},
    }
    document = decoded(version, inputs=[given], dataset_files=[{"source": {"path": "d"}}])
    sources = [source for each in document.all_inputs for source in each.sources]
    assert [source.path for source in sources if source.is_plain] == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("q1 Q0 d1 1 0.9 bm25\nq1 Q0 d2 2 0.4 bm25\nq2 Q0 d3 1 0.7 bm25\n", "4"),
        ("query-id\tcorpus-id\tscore\nq1\td1\t1\nq1\td2\t0\n", "corpus-id"),
    ],
)
def test_a_run_that_is_read_plainly_keeps_its_columns(text, column):
    assert column in read_table(Source(text=text, is_plain=True)).columns
    assert column not in read_table(Source(text=text)).columns
