import numpy as np
import polars as pl
import pytest
from cohorts import cohort, reviewed
from panel_support import loans, shown, wilson
from pytest import approx
from reviews import reviewing
from sklearn.metrics import roc_auc_score

from modelacc_gui import evaluate_table
from modelacc_gui.analyses.clinical.paper_table import PAPER_TABLE
from modelacc_gui.errors import InputError

FRAME = loans(900)
ROLES = {"truth": "y", "score": ["fair", "good"], "threshold": ["fair=0.3", "good=0.6"]}


def panel_of(frame=FRAME, **options):
    return shown(PAPER_TABLE, reviewing(frame.to_dict(), **ROLES | options))


def lines(panel, heading="All rows"):
    """The last model's cells under a heading, by their titles."""
    blocks = {}
    for title, *_, cell in panel.grids[0].rows:
        if title.color == "accent":
            block = blocks[title.text] = {}
        block[title.text] = cell
    return blocks[heading]


def counts(frame):
    truth = frame["y"].to_numpy() == 1
    said = frame["good"].to_numpy() >= 0.6
    return [
        int(each.sum()) for each in (truth & said, ~truth & said, truth & ~said, ~truth & ~said)
    ]


@pytest.mark.parametrize("region", [None, "east"])
def test_the_figures_are_those_of_the_rows_under_each_heading(region):
    rows = FRAME if region is None else FRAME.filter(region=region)
    heading = "All rows" if region is None else f"region = {region}"
    found = lines(panel_of(segment="region"), heading)
    tp, fp, fn, tn = counts(rows)
    shares = {"Sensitivity": (tp, fn), "Specificity": (tn, fp), "PPV": (tp, fp), "NPV": (tn, fn)}
    for title, (hits, misses) in shares.items():
        expected = (hits / (hits + misses), *wilson(hits, hits + misses))
        assert (found[title].value, *found[title].interval) == approx(expected)
    assert found["LR+"].value == approx(tp / (tp + fn) / (fp / (fp + tn)))
    assert found["LR−"].value == approx(fn / (tp + fn) / (tn / (fp + tn)))
    assert found["AUC"].value == approx(roc_auc_score(rows["y"], rows["good"]))
    assert found["Observed / expected"].value == approx((tp + fn) / rows["good"].sum())
    assert found[heading].text == f"{len(rows)} rows, {tp + fn} events"


@pytest.mark.parametrize("heading", ["All rows", "region = east"])
@pytest.mark.parametrize(
    "role", [{}, {"group": "site"}, {"weight": "amount", "bootstrap": 40}], ids=str
)
def test_every_figure_has_an_interval(heading, role):
    frame = FRAME.with_columns(site=pl.int_range(900) % 60)
    found = lines(panel_of(frame, segment="region", prevalence=0.02, **role), heading)
    assert sum(cell.interval is not None for cell in found.values()) == 12


def test_each_model_has_its_own_cut_off():
    panel = panel_of(reverse="fair")
    assert [cell.text for cell in panel.grids[0].rows[1]] == ["Cut-off", "≤ 0.3", "≥ 0.6"]


def test_predictive_values_at_another_prevalence_follow_mercaldos_formula():
    found = lines(panel_of(prevalence=0.02))
    tp, fp, fn, tn = counts(FRAME)
    for title, of_ill, of_well in (("PPV", tp, fp), ("NPV", fn, tn)):
        odds = 0.02 * of_ill / (tp + fn) / (0.98 * of_well / (fp + tn))
        error = np.sqrt(1 / of_ill - 1 / (tp + fn) + 1 / of_well - 1 / (fp + tn))
        odds = (odds if title == "PPV" else 1 / odds) * np.exp([0, -1.96 * error, 1.96 * error])
        cell = found[f"{title} at 2% prevalence"]
        assert cell.value == approx(odds[0] / (1 + odds[0]))
        assert cell.interval == approx(odds[1:] / (1 + odds[1:]), rel=0.02)


def test_with_no_false_alarm_a_predictive_value_still_has_an_interval():
    threshold = FRAME.filter(y=0)["good"].max() + 1e-6
    found = lines(panel_of(prevalence=0.1, threshold=threshold))
    least = 0.1 * found["Sensitivity"].interval[0]
    most_alarms = 0.9 * (1 - found["Specificity"].interval[0])
    assert found["PPV at 10% prevalence"].interval == approx((least / (least + most_alarms), 1))


def test_a_prevalence_needs_two_classes():
    with pytest.raises(InputError, match="needs a binary task"):
        evaluate_table(FRAME, truth="amount", prediction="good", prevalence=0.1)


@pytest.mark.parametrize(
    ("events", "others", "expected"),
    [(99, 300, "only 99 events"), (150, 40, "only 40 non-events"), (100, 100, "")],
)
def test_it_says_when_there_are_under_100_events(events, others, expected):
    frame = pl.concat([FRAME.filter(y=1).head(events), FRAME.filter(y=0).head(others)])
    detail = panel_of(frame).detail
    assert expected in detail
    assert bool(detail) == bool(expected)


def test_it_counts_the_segments_with_few_events():
    assert panel_of(segment="region").detail.startswith("2 of the segments have under 100 events")


def test_only_the_largest_segments_are_listed():
    sites = np.repeat([f"s{n}" for n in range(15)], [20] * 3 + [70] * 12)
    panel = panel_of(FRAME.with_columns(site=sites), segment="site")
    headings = {row[0].text for row in panel.grids[0].rows if row[0].color == "accent"}
    assert headings == {"All rows", *(f"site = s{n}" for n in range(3, 15))}
    assert "the 12 largest of 15 segments" in panel.detail


def test_a_test_that_gives_labels_has_no_line_for_scores():
    frame = FRAME.with_columns(said=(pl.col("good") >= 0.6).cast(int))
    found = lines(panel_of(frame, score=(), prediction="said", threshold=None))
    assert list(found)[2:] == ["Sensitivity", "Specificity", "PPV", "NPV", "LR+", "LR−"]


def test_the_answer_is_in_plain_words():
    tp, fp, fn, tn = counts(FRAME)
    answer = panel_of(score="good", threshold=0.6).answer
    assert answer.startswith(f"'good' finds {tp / (tp + fn):.0%} of the ")
    assert answer.endswith(f"clears {tn / (tn + fp):.0%} of the others.")


def test_with_follow_up_it_counts_the_events_that_were_seen():
    rows = cohort()
    found = lines(shown(PAPER_TABLE, reviewed(rows.columns())))
    events = ((rows.endings == 1) & (rows.durations <= 5)).sum()
    assert found["All rows"].text == f"300 rows, {events} events"
    assert found["Harrell's C"].value == approx(0.7173655276)


def test_the_clinical_names_stand_for_metrics():
    result = evaluate_table(
        FRAME,
        truth="y",
        score=["fair", "good"],
        goal="sensitivity>=0.9",
        metric="ppv",
        require="ppv.low>=0.2",
    )
    model = result["models"][0]
    assert (model["recall"], result["best"]["metric"]) == (approx(0.9, abs=0.005), "precision")
    assert result["requirements"][0]["value"] == model["intervals"]["precision"][0]


def test_the_decision_curve_reaches_the_json():
    curve = evaluate_table(FRAME, **ROLES)["models"][1]["net_benefit"]
    tp, fp, _, _ = counts(FRAME)
    assert [curve[0]["threshold"], curve[-1]["threshold"]] == [0.01, 0.99]
    assert curve[59] == approx({"threshold": 0.6, "value": (tp - 1.5 * fp) / 900})
