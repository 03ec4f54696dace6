"""Delta tables, as the deltalake package writes them."""

import base64
import datetime
import json
import struct
import sys

import numpy as np
import polars as pl
import pytest
from deltalake import DeltaTable, write_deltalake
from pytest import approx
from sklearn.metrics import roc_auc_score

from modelacc_gui import InputError, evaluate_file
from modelacc_gui.data.read.reader import read_table
from modelacc_gui.data.table import Source


def scores(seed, regions=("eu", "us", "us")):
    random = np.random.default_rng(seed)
    truth = (random.random(90) < 0.3).astype(int)
    score = (random.random(90) + 0.3 * truth) / 1.3
    return pl.DataFrame({"y_true": truth, "score": score, "region": list(regions) * 30})


def overwritten(root, current):
    write_deltalake(root, current.with_columns(score=0.5), partition_by="region")
    write_deltalake(root, current, partition_by="region", mode="overwrite")
    return root


def assert_holds(folder, rows):
    result = evaluate_file(folder)
    assert result["rows"]["read"] == len(rows)
    assert result["models"][0]["roc_auc"] == approx(roc_auc_score(rows["y_true"], rows["score"]))


@pytest.mark.parametrize("name", ["table", "my table #1 é"])
def test_replaced_rows_are_not_counted(tmp_path, name):
    assert_holds(overwritten(tmp_path / name, scores(0)), scores(0))


@pytest.mark.parametrize(
    "regions",
    [
        ("eu", "us", "us"),
        ("O'Hare / São 5%", "us", "us"),
        (None, "us", "us"),
        (7, 10, 10),
        (True, False, False),
        (datetime.date(2025, 1, 2), datetime.date(2025, 2, 1), datetime.date(2025, 2, 1)),
        (datetime.datetime(2025, 1, 2, 3), *[datetime.datetime(2025, 1, 2, 4)] * 2),
    ],
    ids=lambda regions: str(regions[0]),
)
def test_a_partitions_folder_gives_its_current_rows(tmp_path, regions):
    current = scores(0, regions)
    root = overwritten(tmp_path / "t", current)
    folders = sorted(root.glob("region=*"), key=lambda path: len(read_table(Source(str(path)))))
    assert_holds(folders[0], current.gather_every(3))


def test_a_folder_above_gives_the_current_rows(tmp_path):
    overwritten(tmp_path / "lake" / "gold" / "t", scores(0))
    assert_holds(tmp_path / "lake", scores(0))


def test_another_folder_within_is_refused(tmp_path):
    with pytest.raises(InputError, match="within the Delta table"):
        evaluate_file(overwritten(tmp_path / "t", scores(0)) / "_delta_log")


def test_a_column_gained_on_append_is_empty_in_older_rows(tmp_path):
    write_deltalake(tmp_path, scores(0))
    write_deltalake(tmp_path, scores(1).with_columns(age=30), mode="append", schema_mode="merge")
    assert_holds(tmp_path, pl.concat([scores(0), scores(1)]))
    assert read_table(Source(str(tmp_path))).column("age").null_count() == 90


def test_a_log_that_starts_at_a_checkpoint(tmp_path):
    DeltaTable(overwritten(tmp_path, scores(0))).create_checkpoint()
    (tmp_path / "_delta_log" / f"{0:020}.json").unlink()
    assert_holds(tmp_path, scores(0))


def test_deleted_rows_are_not_counted(tmp_path):
    write_deltalake(tmp_path, scores(0), configuration={"delta.enableDeletionVectors": "true"})
    before = read_table(Source(str(tmp_path))).source.fingerprint
    DeltaTable(tmp_path).delete("score < 0.2")
    assert_holds(tmp_path, scores(0).filter(pl.col("score") >= 0.2))
    assert read_table(Source(str(tmp_path))).source.fingerprint != before


def inline_vector(rows):
    """A 64-bit roaring bitmap of one container, in Z85, as Delta's protocol lays it out."""
    bitmap = struct.pack(f"<IIHHI{len(rows)}H", 12346, 1, 0, len(rows) - 1, 16, *rows)
    packed = struct.pack("<IQI", 1681511377, 1, 0) + bitmap
    to_z85 = bytes.maketrans(
        b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~",
        b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#",
    )
    return {
        "storageType": "i",
        "pathOrInlineDv": base64.b85encode(packed).translate(to_z85).decode(),
        "sizeInBytes": len(packed),
        "cardinality": len(rows),
    }


def test_rows_in_a_deletion_vector_are_not_counted(tmp_path):
    write_deltalake(tmp_path, scores(0), configuration={"delta.enableDeletionVectors": "true"})
    log = tmp_path / "_delta_log" / f"{0:020}.json"
    actions = [json.loads(line) for line in log.read_text().splitlines()]
    for action in actions:
        if "add" in action:
            action["add"]["deletionVector"] = inline_vector([0, 1, 2, 3])
    log.write_text("\n".join(map(json.dumps, actions)))
    assert_holds(tmp_path, scores(0)[4:])


def test_columns_that_the_log_renames(tmp_path):
    write_deltalake(tmp_path, scores(0), configuration={"delta.columnMapping.mode": "name"})
    assert_holds(tmp_path, scores(0))


def test_rows_come_in_the_same_order_every_time(tmp_path):
    for seed in range(8):
        write_deltalake(tmp_path, scores(seed), partition_by="region", mode="append")
    orders = {tuple(read_table(Source(str(tmp_path))).column("score")) for _ in range(4)}
    assert len(orders) == 1


@pytest.mark.parametrize("is_absolute", [True, False])
def test_rows_outside_the_folder_are_never_read(tmp_path, is_absolute):
    write_deltalake(tmp_path / "t", scores(0))
    (part,) = (tmp_path / "t").glob("*.parquet")
    moved = part.rename(tmp_path / part.name)
    log = tmp_path / "t" / "_delta_log" / f"{0:020}.json"
    place = moved.as_uri() if is_absolute else f"../{part.name}"
    log.write_text(log.read_text().replace(part.name, place))
    with pytest.raises(InputError, match="outside its folder"):
        evaluate_file(tmp_path / "t")


def test_a_part_of_the_log_outside_the_folder_is_never_read(tmp_path):
    write_deltalake(tmp_path / "t", scores(0))
    action = {"sidecar": {"path": (tmp_path / "side.parquet").as_uri()}}
    (tmp_path / "t" / "_delta_log" / f"{0:020}.checkpoint.a.json").write_text(json.dumps(action))
    with pytest.raises(InputError, match="outside its folder"):
        evaluate_file(tmp_path / "t")


@pytest.mark.parametrize("lost", ["*.parquet", "_delta_log/*.json"])
def test_a_damaged_table_is_named(tmp_path, lost):
    write_deltalake(tmp_path / "t", scores(0))
    next((tmp_path / "t").glob(lost)).write_text("cut")
    with pytest.raises(InputError, match="Delta table t cannot be read"):
        evaluate_file(tmp_path / "t")


def test_without_the_package_the_extra_is_named(tmp_path, monkeypatch):
    overwritten(tmp_path / "t", scores(0))
    monkeypatch.setitem(sys.modules, "deltalake", None)
    with pytest.raises(InputError, match=r"modelacc\[delta\]"):
        evaluate_file(tmp_path)


@pytest.mark.parametrize("opened", ["", "t", "t/data"])
def test_an_iceberg_table_is_refused_from_any_level(tmp_path, opened):
    (tmp_path / "t" / "metadata").mkdir(parents=True)
    (tmp_path / "t" / "metadata" / "v1.metadata.json").write_text("{}")
    (tmp_path / "t" / "data").mkdir()
    scores(0).write_parquet(tmp_path / "t" / "data" / "a.parquet")
    with pytest.raises(InputError, match="Iceberg"):
        evaluate_file(tmp_path / opened)
