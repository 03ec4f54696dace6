import re
import shlex
import subprocess
import sys

import pytest
from pytest import approx
from support import ROOT, leaves, modelacc, transactions

from modelacc_gui import evaluate_file

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_example_runs_and_every_link_leads_somewhere(page, tmp_path):
    for folder in ("resources", "tests"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    for language, code in blocks(page):
        if language == "python":
            subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
        for line in re.findall(r"^modelacc ((?!install).*)", code, re.MULTILINE):
            run = modelacc(*shlex.split(line, comments=True), cwd=tmp_path)
            assert run.returncode == 0, run.stderr
    for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists()


@pytest.mark.spark
def test_the_documented_query_on_spark_gives_the_figures_of_the_raw_rows(write, tmp_path):
    from pyspark.sql import SparkSession

    query = next(
        code for language, code in blocks(ROOT / "docs/performance.md") if language == "sql"
    )
    frame = transactions(50_000).drop("txn_id", "amount")
    raw = write(frame.with_columns(frame["score_a"].round(3), frame["score_b"].round(3)))
    local = {
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
    }
    with SparkSession.builder.master("local[2]").config(map=local).getOrCreate() as spark:
        spark.read.csv(raw, header=True, inferSchema=True).createTempView("predictions")
        spark.sql(query).repartition(3).write.parquet(str(tmp_path / "parquet"))
        spark.sql(query).write.partitionBy("region").csv(str(tmp_path / "csv"), header=True)
    options = {"goal": "recall>=0.9", "segment": "region"}
    expected = evaluate_file(raw, **options)
    for folder in ("parquet", "csv"):
        found = evaluate_file(tmp_path / folder, **options)
        assert found["rows"]["read"] < len(frame) / 2
        for key in ("models", "comparisons", "segments"):
            assert leaves(found[key]) == approx(leaves(expected[key]))
