"""What holds for every topic on every task and kind of table, with no window."""

from contextlib import suppress

import numpy as np
import pytest
from markupsafe import escape
from msgspec import Struct
from pytest import approx
from support import SAMPLES, leaves, review_of
from task_tables import MODELS, ROWS, TABLES

from modelacc_gui.analyses.compare.panels import LEADERBOARD
from modelacc_gui.analyses.overview.panels import HEADLINE
from modelacc_gui.analyses.threshold.metrics_table import METRICS_TABLE
from modelacc_gui.analyses.workspaces import TOPICS, topics_for
from modelacc_gui.data.kinds import KINDS, kind_of
from modelacc_gui.data.loading import load
from modelacc_gui.data.roles import Input, NumberRoles
from modelacc_gui.data.table import Source
from modelacc_gui.errors import Unavailable, ignore_progress
from modelacc_gui.metrics.ranking.figures import at_depth
from modelacc_gui.records import replace
from modelacc_gui.report.chapters import chapters_of, is_ticked
from modelacc_gui.report.document import compose
from modelacc_gui.report.html import as_html
from modelacc_gui.report.results import result_for
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import storage
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import (
    ChooseSettings,
    FigureSettings,
    LabSettings,
    ReportSettings,
    ViewSettings,
)
from modelacc_gui.tasks.scoring import metrics_for
from modelacc_gui.views.formatting import number, percent

OPTIONS = {
    "binary": {
        "goal": "recall>=0.7",
        "cost_fn": 3,
        "bands": 4,
        "review_from": 0.2,
        "fairness": "region",
    },
    "multiclass": {"abstain_below": 0.5},
}
"""What switches on the topics that only some tasks have."""
OPTIONS["survival"] = OPTIONS["binary"]
SAMPLE_FILES = (
    "demand_backtest.csv",
    "tree_depth_folds.csv",
    "learning_curve.csv",
    "benchmark_scores.csv",
    "repeated_predictions.csv",
)
CASES = (*TABLES, *SAMPLE_FILES, "lab")

PANELS_NOT_IN_JSON = {
    *("answered", "bins", "brier", "confusion", "dominance", "reliability", "grades"),
    *("lunch", "ranks", "razor", "lab_errors", "lab_sizes", "duel"),
}
COLUMNS_NOT_IN_JSON = {
    "classes": {"AUC"},
    "confused": {"Of class"},
    "score_bands": {"Band", "Happened", "Expected rate"},  # Their last row only adds up the others.
    "segments": {"vs rest"},
    "zones": {"Share", "Their rate", "Cost"},
}
ONLY_ON_REQUEST = {"timeline", "period_limits", "weak"}
"""The JSON has these only if an option asks, as it does for the tasks' tables."""


def task_review(task, folder):
    """With few settings left at their defaults, so that a lost one shows."""
    random = np.random.default_rng(0)
    table = TABLES[task]().with_columns(
        day=np.datetime64("2024-01-01") + random.integers(0, 90, ROWS),
        fold=random.integers(0, 4, ROWS),
        part=random.choice(["train", "test"], ROWS, p=[0.25, 0.75]),
    )
    review = table.with_roles(id="case", time="day", fold="fold", split="part").review(
        folder / "table.csv",
        where="heft>=0.7",
        segment="region",
        period="month",
        reference_part="train",
        find_weak=True,
        beta=2,
        bootstrap=20,
        seed=3,
        **OPTIONS.get(task, {}),
    )
    return review.changed(ChooseSettings.complexities.to({"poor": 1.0, "good": 5.0}))


def lab_review(folder):
    path = folder / "numbers.csv"
    TABLES["regression"]().frame.select("heft", "good").write_csv(path)
    numbers = load(Input(Source(str(path)), NumberRoles()))
    source = LabSettings.function.to("file") | LabSettings.x.to("heft") | LabSettings.y.to("good")
    fits = LabSettings.size.to(12) | LabSettings.family.to("neighbours") | LabSettings.seed.to(4)
    ticked = ReportSettings.chapters.to({"lab": True})
    return Review().holding(numbers).changed(source | fits | ticked)


@pytest.fixture(scope="module")
def reviews(tmp_path_factory):
    found = {task: task_review(task, tmp_path_factory.mktemp(task)) for task in TABLES}
    found |= {name: review_of(SAMPLES / name) for name in SAMPLE_FILES}
    for name, review in found.items():
        if review.predictions:
            last_model = ViewSettings.model.to(review.data.names[-1])
            every_metric = FigureSettings.listed.to(tuple(metrics_for(review.data)))
            found[name] = review.changed(last_model | every_metric)
    return found | {"lab": lab_review(tmp_path_factory.mktemp("lab"))}


def topics_with_something_to_say(review):
    """The lab, for one, is offered beside any data, and says the same each time."""
    return [
        topic
        for topic in topics_for(review)
        if topic.needs_predictions or any(is_ticked(c, review) for c in topic.chapters(review))
    ]


def window_panels(ask, review):
    """By workspace and analysis, as the window asks for them."""
    panels = {}
    topics = topics_with_something_to_say(review)
    for workspace in (each for topic in topics for each in topic.workspaces(review)):
        for analysis in workspace.analyses:
            with suppress(Unavailable):
                on_show = review.changed(ViewSettings.workspace.to(workspace.key))
                panels[workspace.key, analysis.key] = analysis.show(ask, on_show)
    return panels


def json_of(ask, review):
    return result_for(ask, review).as_json() if review.numbers is None else {}


def comparable(value):
    """Every text and number of a panel, its plots included, without what a click would do."""
    if isinstance(value, Struct):
        names = [name for name in value.__struct_fields__ if "action" not in name]
        return {name: comparable(getattr(value, name)) for name in names}
    if isinstance(value, dict):
        return {key: comparable(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [comparable(each) for each in value]
    if isinstance(value, np.ndarray):
        return value.tobytes()
    return None if callable(value) else repr(value)


def grids_of(panel):
    return [*panel.grids, *filter(None, [panel.behind])]


class Case(Struct):
    name: str
    review: Review
    ask: Asker
    panels: dict
    json: dict


@pytest.fixture(scope="module", params=CASES)
def case(request, reviews):
    review = reviews[request.param]
    ask = Asker()
    return Case(request.param, review, ask, window_panels(ask, review), json_of(ask, review))


of_each_task = pytest.mark.parametrize("case", TABLES, indirect=True)


@pytest.fixture(scope="module")
def document(case):
    topics = topics_with_something_to_say(case.review)
    wanted = {each.key for topic in topics for each in topic.chapters(case.review)}
    ticks = {each.key: each.key in wanted for each in chapters_of(case.review)}
    return compose(case.ask, case.review.changed(ReportSettings.chapters.to(ticks)))


@pytest.fixture(scope="module")
def reopened(case, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "review.modelacc"
    storage.save(case.ask, case.review, path)
    return Asker(), storage.restore(Asker(), storage.read_document(path))


@pytest.mark.parametrize("place", range(len(TOPICS)))
def test_every_topic_has_a_review_to_be_tested_on(reviews, place):
    topic = TOPICS[place]
    assert any(
        topic.workspaces(review) or topic.chapters(review) or json_keys_of(topic, review)
        for review in reviews.values()
        if any(each is topic for each in topics_with_something_to_say(review))
    )


def json_keys_of(topic, review):
    return topic.json(Asker(), review) | topic.model_json(Asker(), review, review.model)


def test_every_kind_of_table_has_a_review_to_be_tested_on(reviews):
    assert {kind_of(table) for each in reviews.values() for table in each.tables} == set(KINDS)


def is_about_one_class(case, workspace):
    """Among many classes, the JSON has no entry for the view of one against the rest."""
    return workspace == "threshold" and not case.review.data.traits.has_threshold


@pytest.mark.parametrize("case", [name for name in CASES if name != "lab"], indirect=True)
def test_every_number_in_the_windows_tables_is_in_the_json(case):
    numbers = np.abs([each for each in leaves(case.json) if isinstance(each, int | float)])
    skipped = PANELS_NOT_IN_JSON | (set() if case.name in TABLES else ONLY_ON_REQUEST)
    cells = [
        (key, column, cell.value)
        for (workspace, key), panel in case.panels.items()
        if key not in skipped and not is_about_one_class(case, workspace)
        for grid in grids_of(panel)
        for row in grid.rows
        for column, cell in zip(grid.columns, row, strict=False)
        if cell.value is not None and column not in COLUMNS_NOT_IN_JSON.get(key, ())
    ]
    assert cells
    # A difference is shown from the side of whichever model leads, so its sign may differ.
    assert [cell for cell in cells if np.abs(numbers - abs(cell[2])).min() > 1e-9] == []


def figures_in_json(case, model):
    (entry,) = [each for each in case.json["models"] if each["name"] == model]
    keys = [at_depth(key, case.review.depth) for key in metrics_for(case.review.data)]
    return {case.review.metric(key).label: entry[key] for key in keys}


@of_each_task
@pytest.mark.parametrize("model", MODELS)
def test_the_table_of_metrics_gives_each_figure_of_the_json(case, model):
    panel = METRICS_TABLE.show(case.ask, case.review.changed(ViewSettings.model.to(model)))
    shown = {row[0].text: row[1].value for row in panel.grids[0].rows}
    assert shown == approx(figures_in_json(case, model))


@of_each_task
@pytest.mark.parametrize("model", MODELS)
def test_the_leaderboard_gives_each_model_its_figures_of_the_json(case, model):
    grid = LEADERBOARD.show(case.ask, case.review).grids[0]
    (row,) = [row for row in grid.rows if row[0].text == model]
    expected = figures_in_json(case, model)
    shown = {name: c.value for name, c in zip(grid.columns, row, strict=True) if name in expected}
    assert len(shown) > 3
    assert shown == approx({name: expected[name] for name in shown})


@of_each_task
def test_the_headline_gives_the_figures_of_the_json(case):
    expected = figures_in_json(case, case.review.model)
    figures = HEADLINE.show(case.ask, case.review).figures
    assert len(figures) == 4
    for figure in figures:
        assert figure.value in (number(expected[figure.label]), percent(expected[figure.label]))


@of_each_task
def test_the_report_leads_with_the_windows_headline(case, document):
    headline = case.panels["overview", "headline"]
    assert (document.lead.answer, document.lead.figures) == (headline.answer, headline.figures)


def test_the_report_has_the_panels_of_the_window(case, document):
    own_title = f": {case.review.model}" if case.review.predictions else ""
    reported = [
        (section.analysis.key, comparable(section.panel))
        for part in document.parts
        for section in part.sections
        if section.title in (section.analysis.title, section.analysis.title + own_title)
    ]
    shown = [(key, comparable(panel)) for (_, key), panel in case.panels.items()]
    in_both = [section for section in reported if section[0] in dict(shown)]
    assert in_both
    assert [key for key, panel in in_both if (key, panel) not in shown] == []


def test_the_page_of_the_report_has_each_answer_with_its_first_figure(document):
    def undrawn(section):
        return replace(section, panel=replace(section.panel, plots=()))

    parts = [replace(part, sections=list(map(undrawn, part.sections))) for part in document.parts]
    page = as_html(replace(document, parts=parts, ranked=None), ignore_progress)
    for section in (section for part in parts for section in part.sections):
        assert escape(section.panel.answer) in page
        for cell in (grid.rows[0][1] for grid in section.grids if grid.rows):
            assert escape(cell.short or cell.text) in page


def test_a_reopened_review_shows_the_same_panels(case, reopened):
    assert comparable(window_panels(*reopened)) == comparable(case.panels)


@pytest.mark.parametrize("case", [name for name in CASES if name != "lab"], indirect=True)
def test_a_reopened_review_gives_the_same_json(case, reopened):
    assert json_of(*reopened) == case.json
