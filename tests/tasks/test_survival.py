"""The recorded values are those of scikit-survival 0.28, on the same seeded cohorts.

With tied times it was given each censoring a moment later, since the event comes first.
"""

import numpy as np
import polars as pl
import pytest
from cohorts import HORIZON, cohort, evaluated, reviewed
from pytest import approx
from statsmodels.duration.survfunc import SurvfuncRight
from support import review_of

from modelacc_gui import evaluate_file
from modelacc_gui.analyses.overview.summary import rows_line
from modelacc_gui.errors import InputError
from modelacc_gui.report.document import compose
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import storage
from modelacc_gui.tasks.scoring import TASKS, rule_of

ROWS = cohort()
SEX = np.random.default_rng(3).choice(["f", "m"], 300, p=[0.65, 0.35])
HAS_EVENT = (ROWS.endings == 1) & (ROWS.durations <= HORIZON)
IS_CENSORED = (ROWS.endings == 0) & (ROWS.durations <= HORIZON)
FIGURES = ("roc_auc", "harrell_c", "uno_c", "brier", "observed_expected", "recall", "npv")


def figures(model):
    return [each for key in FIGURES for each in (model[key], *model["intervals"][key])]


def own(columns, **options):
    return evaluated(columns, **options)["models"][0]


def only(columns, rows):
    return {name: values[rows] for name, values in columns.items()}


@pytest.mark.parametrize(
    ("is_tied", "expected"),
    [
        (False, [0.7285020282, 0.7173655276, 0.7115205427, 0.1995373363, 0.3516150791]),
        (True, [0.7127278001, 0.7209902148, 0.7095352821, 0.1973177762, 0.3356675103]),
    ],
)
def test_the_figures_are_those_of_scikit_survival(is_tied, expected):
    result = evaluated(cohort(is_tied=is_tied).columns())
    found = [result["models"][0][key] for key in FIGURES[:4]]
    assert [*found, result["observed_risk"]] == approx(expected, abs=1e-10)


def test_the_endings_count_up_to_the_horizon():
    result = evaluated(ROWS.columns())
    assert (result["events"], result["censored"]) == (HAS_EVENT.sum(), IS_CENSORED.sum())


def test_the_observed_risk_has_greenwoods_width():
    curve = SurvfuncRight(ROWS.durations, ROWS.endings)
    error = curve.surv_prob_se[curve.surv_times <= HORIZON][-1]
    low, high = evaluated(ROWS.columns())["observed_risk_interval"]
    assert high - low == approx(2 * 1.96 * error, rel=0.015)


def test_the_expected_risk_is_the_plain_mean_of_all_rows():
    assert own(ROWS.columns())["observed_expected"] == approx(0.3516150791 / ROWS.risk.mean())


def test_with_no_censoring_it_is_the_binary_task():
    rows = cohort(censoring=0)
    truth = (rows.durations <= HORIZON).astype(int)
    plain = own({"event": truth, "risk": rows.risk}, duration=None, horizon=None)
    followed = own(rows.columns())
    keys = ("tp", "fp", "roc_auc", "average_precision", "log_loss", "calibration_slope")
    assert [followed[key] for key in keys] == approx([plain[key] for key in keys])


def test_without_a_horizon_no_score_is_a_probability():
    result = evaluated(ROWS.columns(), horizon=None)
    model = result["models"][0]
    assert result["horizon"] == np.median(ROWS.durations)
    assert (model["brier"], model["observed_expected"], model["net_benefit"]) == (None, None, [])
    assert "horizon" in model["undefined"]["brier"]
    assert any("No horizon is chosen" in each for each in result["warnings"])


@pytest.mark.parametrize("horizon", [12, 40])
def test_a_horizon_that_nobody_outlasts_is_refused(horizon):
    with pytest.raises(InputError, match="followed beyond 12"):
        evaluated(ROWS.columns(), horizon=horizon)


def test_before_the_first_event_only_harrells_c_is_known():
    model = own(ROWS.columns(), horizon=1e-9)
    assert (model["roc_auc"], model["uno_c"]) == (None, None)
    assert model["harrell_c"] == approx(0.7173655276)


def test_a_segment_has_a_censoring_curve_of_its_own():
    columns = ROWS.columns(sex=SEX)
    _, men = evaluated(columns, segment="sex")["segments"]
    assert figures(men["models"][0]) == approx(figures(own(only(columns, SEX == "m"))))


def test_only_the_judged_part_of_a_split_counts():
    columns = ROWS.columns(split=np.where(SEX == "m", "train", "test"))
    assert figures(own(columns)) == approx(figures(own(only(ROWS.columns(), SEX == "f"))))


def test_copies_within_a_group_do_not_narrow_the_intervals():
    columns = ROWS.columns(patient=np.arange(300))
    copies = only(columns, np.tile(np.arange(300), 4))
    assert figures(own(copies, group="patient")) == approx(figures(own(ROWS.columns())), abs=0.004)


@pytest.mark.parametrize("key", ["roc_auc", "harrell_c", "uno_c"])
def test_a_difference_has_its_interval_without_the_bootstrap(key):
    result = evaluated(ROWS.columns(noisy=ROWS.noisy), score=["risk", "noisy"])
    first, second = result["models"]
    low, high = result["comparisons"][0]["differences"][key]["interval"]
    assert (low + high) / 2 == approx(second[key] - first[key])
    assert 0.05 < high - low < 0.2


def test_the_bootstrap_gives_average_precision_its_interval():
    model = own(ROWS.columns(), bootstrap=60)
    low, high = model["intervals"]["average_precision"]
    assert model["average_precision"] - 0.15 < low < model["average_precision"] < high


def test_a_censored_row_is_never_a_mistake():
    ask = Asker()
    rule = rule_of(ask, reviewed(ROWS.columns(), threshold=0.3), "risk")
    expected = ((ROWS.risk >= 0.3) != HAS_EVENT) & ~IS_CENSORED
    assert TASKS["survival"].errors(ask, rule).tolist() == expected.tolist()


def test_the_duration_is_refused_as_a_segment():
    with pytest.raises(InputError, match="'time' is part of the outcome"):
        evaluated(ROWS.columns(), segment="time")


def test_the_search_for_weak_segments_leaves_the_duration_out():
    found = own(cohort(3000).columns(), find_weak=True, threshold=0.3)
    assert found["weak_segments"] == []


@pytest.mark.parametrize(
    ("rule", "is_biased"), [("time>=1", True), ("event=1", True), ("sex=f", False)]
)
def test_a_filter_on_the_outcome_is_warned_of(rule, is_biased):
    warnings = evaluated(ROWS.columns(sex=SEX), where=rule, horizon=3)["warnings"]
    assert any("biases every figure" in each for each in warnings) == is_biased


@pytest.mark.parametrize(
    ("horizon", "scale", "is_warned"), [(1800, 1, False), (365, 1, True), (365, 9, False)]
)
def test_a_risk_that_is_named_for_another_horizon_is_warned_of(horizon, scale, is_warned):
    columns = {"days": ROWS.durations * 365, "event": ROWS.endings, "risk_5y": scale * ROWS.risk}
    warnings = evaluated(columns, duration="days", score="risk_5y", horizon=horizon)["warnings"]
    assert any("named as a risk by day 1,826" in each for each in warnings) == is_warned


def test_the_headline_gives_the_share_flagged_with_the_share_foreseen():
    review = reviewed(ROWS.columns(), threshold=0.3)
    model = own(ROWS.columns(), threshold=0.3)
    assert TASKS["survival"].headline(Asker(), review, "risk") == (
        f"risk flags {model['flag_rate']:.0%} of all rows, and so foresees {model['recall']:.0%} "
        "of the events by time 5."
    )


@pytest.mark.parametrize(
    ("options", "expected"),
    [({"threshold": 2}, "flags no row"), ({"horizon": 1e-9}, "no row has its event")],
)
def test_the_headline_says_when_there_is_nothing_to_count(options, expected):
    review = reviewed(ROWS.columns(), **options)
    assert expected in TASKS["survival"].headline(Asker(), review, "risk")


def test_the_line_of_rows_counts_the_endings():
    expected = f"300 rows, {HAS_EVENT.sum()} events and {IS_CENSORED.sum()} censored by time 5"
    assert rows_line(Asker(), reviewed(ROWS.columns())) == expected


@pytest.mark.parametrize(
    ("options", "direction"),
    [
        ({}, "A higher value is a higher risk."),
        ({"score": (), "prediction": "left"}, "A higher value is a lower risk."),
        ({"prediction": "left"}, "A higher value is a higher risk, except in 'left'."),
    ],
)
def test_a_report_begins_with_how_the_file_was_read(options, direction):
    review = reviewed(ROWS.columns(left=5 / ROWS.risk), **options)
    line = compose(Asker(), review, is_text=True).summary[1]
    assert line.startswith(f"In 'event', '1' is the event and '0' is censored. {direction} ")
    assert "censored row is assumed" in line


def test_a_calibration_finding_does_not_pass_its_estimate_off_as_a_count():
    rows = cohort(1500)
    result = evaluated(rows.columns(risk=rows.risk / 2), threshold=0.2)
    (text,) = [each["text"] for each in result["findings"] if each["kind"] == "miscalibrated"]
    assert f"full follow-up would show {round(1500 * result['observed_risk'])}:" in text


def test_recalibrating_is_refused():
    with pytest.raises(InputError, match="Censored outcomes"):
        evaluated(ROWS.columns(), recalibrate="logistic")


@pytest.fixture
def saved(write, tmp_path):
    source = write(pl.DataFrame(ROWS.columns()))
    path = tmp_path / "cohort.modelacc"
    storage.save(Asker(), review_of(source, horizon=HORIZON), path)
    return path


def test_a_saved_review_takes_another_horizon(saved):
    assert evaluate_file(saved, horizon=2)["models"][0]["roc_auc"] == approx(0.7485210269)


def test_an_applied_review_brings_its_horizon(saved, write):
    later = write(pl.DataFrame(cohort(is_tied=True).columns()), "later.csv")
    assert evaluate_file(later, apply=saved)["models"][0]["roc_auc"] == approx(0.7127278001)


def test_a_review_applies_to_rows_with_no_follow_up_yet(saved, write):
    later = write(pl.DataFrame({"risk": cohort(200, seed=1).risk / 3}), "later.csv")
    result = evaluate_file(later, apply=saved)
    assert result["rows"]["unlabelled"] == 200
    assert result["models"][0]["psi"] > 0.5
