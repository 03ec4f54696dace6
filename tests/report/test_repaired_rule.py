"""Python, SQL and `decide` agree on every row with the review applied to the same new file."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from repair_support import (
    EXPORTS,
    by_python,
    decided,
    opened,
    saved,
    skewed_errors,
    too_bold,
    too_bold_of_three,
)
from reviews import reviewing
from scipy.special import expit

from modelacc_gui import InputError
from modelacc_gui.report.rule import decision_rule
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.abstaining import abstention, is_abstaining
from modelacc_gui.review.scores.conformal import promise_of, whole_cutoff
from modelacc_gui.review.scores.one_class import binary_columns, outputs_of, scores_of
from modelacc_gui.review.state.repairing import recalibrated_of
from modelacc_gui.review.state.settings import ViewSettings
from modelacc_gui.tasks.binary import BINARY
from modelacc_gui.tasks.scoring import rule_of, task_of

ROWS = 150
LAYOUTS = {
    "probability": (lambda logit: {"score": expit(logit)}, {}),
    "other class": (lambda logit: {"p_0": expit(-logit)}, {"positive": 1}),
    "reversed": (lambda logit: {"score": expit(-logit)}, {"score": "score", "reverse": "score"}),
    "backwards": (lambda logit: {"score": expit(-logit)}, {"score": "score"}),
    "points": (lambda logit: {"score": 600 + 20 * logit}, {"score": "score"}),
    "percent": (lambda logit: {"risk_pct": 100 * expit(logit)}, {"score": "risk_pct"}),
    "logit": (lambda logit: {"score": 4 * logit}, {"score": "score", "logits": True}),
    "two logits": (lambda logit: {"logit_0": np.sin(logit), "logit_1": logit}, {}),
}


def in_layout(layout, seed, digits):
    """Few digits give ties with the threshold, and scores of just 0 and 1."""
    random = np.random.default_rng(seed)
    logit = random.normal(-0.5, 3, ROWS)
    columns = {name: own.round(digits) for name, own in LAYOUTS[layout][0](logit).items()}
    truth = (random.random(ROWS) < expit(logit / 2 - 0.5)).astype(int)
    return pl.DataFrame({"y_true": truth, **columns})


def with_blanks(frame, seed):
    rows = np.random.default_rng(seed).choice(len(frame), 3)
    return frame.with_columns(frame[frame.columns[-1]].clone().scatter(rows, None))


def repaired(review):
    return review.changed(ViewSettings.model.to(recalibrated_of(review, review.model)))


def in_the_window(review):
    """What the figures of a review are made of, row by row."""
    ask = Asker()
    data = review.data
    judged = review.one_class(review.model)
    columns = {}
    if data.traits.has_threshold:
        scores = scores_of(ask, judged)
        by_class = [1 - scores, scores]
        said = np.where(BINARY.answers(ask, BINARY.rule(ask, review, review.model)), "1", "0")
        if review.recalibrated:
            columns["repaired_score"] = scores
    else:
        by_class = outputs_of(ask, judged).class_scores
        said = np.array(data.classes)[task_of(data).answers(ask, rule_of(ask, review, judged.name))]
        for label, scores in zip(
            data.classes, by_class if review.recalibrated else (), strict=False
        ):
            columns[f"repaired_score_{label}"] = scores
    columns["decision"] = said.astype(object)
    if is_abstaining(review):
        _, confidence = ask(binary_columns(judged.on_top_label()))
        is_unsure = confidence < abstention(ask, review, review.model).threshold
        columns["decision"][is_unsure] = "abstain"
    if promise := promise_of(review, review.model):
        misfits = np.array(list(promise.misfits_by_class(outputs_of(ask, judged))))
        are_in = whole_cutoff(ask, promise).cutoff >= misfits.T
        columns["prediction_set"] = [", ".join(np.array(data.classes)[own]) for own in are_in]
    rows = [dict.fromkeys(columns) for _ in range(len(data.table))]
    for place, row in enumerate(data.table_rows):
        rows[row] = {name: column[place] for name, column in columns.items()}
    return rows


def assert_all_agree(first, later, **options):
    with TemporaryDirectory() as name:
        folder = Path(name)
        first.write_csv(folder / "first.csv")
        later.write_csv(folder / "later.csv")
        later.drop("y_true").write_parquet(folder / "unlabelled.parquet")
        review = repaired(opened(folder / "first.csv", **options))
        path = saved(review, folder / "review.modelacc")
        (folder / "first.csv").unlink()
        expected = in_the_window(opened(folder / "later.csv", apply=path))
        found = [decided(path, folder / "unlabelled.parquet").added.to_dicts()]
    found += [export(review, later.drop("y_true")) for export in EXPORTS]
    for rows in found:
        assert rows == [approx(row, abs=1e-9) for row in expected]


def asked_for(abstains, has_sets):
    options = {"conformal": 0.8} if has_sets else {}
    return (
        options
        | {"none": {}, "goal": {"abstain_goal": 0.8}, "below": {"abstain_below": 0.7}}[abstains]
    )


SEEDS = st.integers(0, 10_000)
ABSTAINING = st.sampled_from(["none", "goal", "below"])


@pytest.mark.parametrize(
    ("layout", "method"),
    [
        (layout, method)
        for layout in LAYOUTS
        for method in ("logistic", "isotonic", "temperature")
        if method != "temperature" or layout not in ("points", "backwards")
    ],
)
@settings(max_examples=3)
@given(
    seed=SEEDS,
    digits=st.sampled_from([1, 2, 17]),
    goal=st.sampled_from([None, "recall>=0.8", "max-fbeta"]),
    abstains=ABSTAINING,
    has_sets=st.booleans(),
)
def test_two_classes(layout, method, seed, digits, goal, abstains, has_sets):
    assert_all_agree(
        in_layout(layout, seed, digits),
        with_blanks(in_layout(layout, seed + 1, digits), seed),
        recalibrate=method,
        goal=goal,
        **LAYOUTS[layout][1] | asked_for(abstains, has_sets),
    )


@pytest.mark.parametrize("as_logits", [False, True])
@pytest.mark.parametrize("method", [None, "temperature"])
@settings(max_examples=5)
@given(seed=SEEDS, is_rounded=st.booleans(), abstains=ABSTAINING, has_sets=st.booleans())
def test_many_classes(as_logits, method, seed, is_rounded, abstains, has_sets):
    digits = (0 if as_logits else 2) if is_rounded else 17
    first, later = (too_bold_of_three(ROWS, own, digits, as_logits) for own in (seed, seed + 1))
    # The first rows come again, so that some lie just on each limit.
    later = with_blanks(pl.concat([later, first]), seed)
    assert_all_agree(first, later, recalibrate=method, **asked_for(abstains, has_sets))


@pytest.mark.parametrize("export", EXPORTS)
def test_an_interval_is_the_prediction_give_or_take_the_cutoff(export):
    frame = skewed_errors(99)
    cutoff = np.sort(np.abs(frame["y_true"] - frame["y_pred"]))[79]
    rows = export(reviewing(frame, conformal=0.8), pl.DataFrame({"y_pred": [30.0, None, np.inf]}))
    assert rows[0] == approx({"interval_low": 30 - cutoff, "interval_high": 30 + cutoff})
    assert rows[1] == rows[2] == {"interval_low": None, "interval_high": None}


SAID = {
    "y_true": ["cat", "dog", "eel", "cat", "dog", "eel"],
    "y_pred": [" cat", "hound", "eel", "eel", "dog", "cat"],
    "confidence": [0.9, 0.8, 0.7, 0.4, 0.69, 0.5],
}


@pytest.mark.parametrize("export", EXPORTS)
def test_a_stated_label_gets_the_reviews_name_unless_it_is_unsure(export):
    review = reviewing(SAID, confidence="confidence", map="hound=dog", abstain_below=0.7)
    said = [row["decision"] for row in export(review, pl.DataFrame(SAID))]
    assert said == ["cat", "dog", "eel", "abstain", "abstain", "abstain"]


SHARES = {"p_a": [0.7, 0.2, 0.1], "p_b": [0.2, 0.5, 0.3], "p_c": [0.1, 0.3, 0.6]}


def with_a_threshold_for_b(**options):
    review = reviewing({"y_true": list("abc"), **SHARES}, positive="b", **options)
    return review.changed(review.with_threshold(0.3))


@pytest.mark.parametrize("export", EXPORTS)
def test_a_threshold_for_one_of_many_classes_is_its_rule(export):
    said = [row["decision"] for row in export(with_a_threshold_for_b(), pl.DataFrame(SHARES))]
    assert said == ["not b", "b", "b"]


@pytest.mark.parametrize("export", EXPORTS)
def test_one_of_many_classes_abstains_with_the_model(export):
    rows = export(with_a_threshold_for_b(abstain_below=0.6), pl.DataFrame(SHARES))
    assert [tuple(row.values()) for row in rows] == [
        ("a", "not b"),
        ("abstain", "abstain"),
        ("c", "b"),
    ]


@pytest.mark.parametrize("export", EXPORTS)
def test_percent_signs_are_repaired_as_shares(export):
    frame = too_bold(digits=2)
    written = frame.with_columns(score=pl.Series([f"{100 * s:.0f}%" for s in frame["score"]]))
    reviews = [
        repaired(reviewing(each, recalibrate="isotonic", goal="recall>=0.8"))
        for each in (frame, written)
    ]
    assert export(reviews[1], written) == [approx(row) for row in by_python(reviews[0], frame)]


@pytest.mark.parametrize("export", EXPORTS)
def test_scores_far_beyond_those_fitted_on_give_no_error(export):
    review = repaired(reviewing(in_layout("points", 0, 2), score="score", recalibrate="logistic"))
    rows = export(review, pl.DataFrame({"score": [-1e9, 1e9, -np.inf, np.inf]}))
    assert [tuple(row.values()) for row in rows] == [(0, "0"), (1, "1")] * 2


def test_python_compiles_an_isotonic_fit_of_many_levels():
    levels = np.arange(1, 2000) / 2000
    frame = pl.DataFrame(
        {
            "y_true": np.repeat([0, 1], len(levels)),
            "score": np.tile(levels**2, 2),
            "n": np.rint(2000 * np.concatenate([1 - levels, levels])),
        }
    )
    review = repaired(reviewing(frame, count="n", recalibrate="isotonic"))
    (row,) = by_python(review, pl.DataFrame({"score": [0.09]}))
    assert row["repaired_score"] == approx(0.3)


def test_a_regression_with_no_interval_has_no_rule():
    with pytest.raises(InputError, match="conformal intervals"):
        decision_rule(Asker(), reviewing(skewed_errors()), "sql")
