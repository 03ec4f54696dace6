"""What holds for every metric of every task. A new one is tested as soon as it is listed."""

import numpy as np
import polars as pl
import pytest
from pytest import approx
from task_tables import MODELS, ROWS, TABLES

from modelacc_gui.metrics.catalogue import FAMILIES, METRICS, metric_named
from modelacc_gui.metrics.diagnosis.weak_segments import OF_WEAK_SEGMENTS
from modelacc_gui.metrics.ranking.figures import at_depth
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.tasks.scoring import TASKS, model_scores, rule_of

OFFERED = {task: TASKS[task].metrics_for(make().review().data) for task, make in TABLES.items()}
PAIRS = [(task, key) for task, keys in OFFERED.items() for key in keys]
every_metric = pytest.mark.parametrize(("task", "key"), PAIRS)
every_task = pytest.mark.parametrize("task", TABLES)

TOTALS = {"cost"}
"""These grow with the weights. All others are shares or means."""
NO_INTERVAL = {"roc_auc_hand_till"}
UNDIRECTED = {
    "flag_rate",
    "observed_expected",
    "calibration_slope",
    "calibration_intercept",
    "mean_error",
    "unjudged_at_k",
}
NEED_OTHER_COLUMNS = {"quadratic_kappa", "mean_loss", "human_mean", "pass_at_{}", "pass_all_{}"}
"""They need labels that are numbers, people's grades or repeats, and are tested with their task."""


def scores_of(table, **options):
    review = table.review(**options)
    ask = Asker()
    return {model: model_scores(ask, review, model) for model in MODELS}


def for_each_task(alter, **options):
    return {task: scores_of(alter(make()), **options) for task, make in TABLES.items()}


def values(scores, key):
    return [scores[model][key].value for model in MODELS]


def with_intervals(scores, key):
    figures = [scores[model][key] for model in MODELS]
    return [number for each in figures for number in (each.value, *(each.interval or ()))]


def test_every_task_has_a_table():
    assert set(TABLES) == set(TASKS)


def test_every_metric_of_the_catalogue_is_tested():
    listed = {metric.key for metric in METRICS if metric not in OF_WEAK_SEGMENTS}
    assert listed - {key for _, key in PAIRS} <= NEED_OTHER_COLUMNS


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.template.key)
def test_every_family_has_a_member_that_is_tested(family):
    is_tested = any(family.member(at_depth(key, 10)) for _, key in PAIRS)
    assert is_tested != (family.template.key in NEED_OTHER_COLUMNS)


@pytest.fixture(scope="module")
def plain():
    return for_each_task(lambda table: table)


@every_task
def test_a_task_gives_just_the_figures_that_it_offers(plain, task):
    at_the_usual_depth = {at_depth(key, 10) for key in OFFERED[task]}
    assert set(plain[task]["good"]) == {*OFFERED[task], *at_the_usual_depth}


@every_metric
def test_a_figure_lies_within_its_span(plain, task, key):
    low, high = metric_named(key).span
    assert all(low <= number <= high for number in with_intervals(plain[task], key))


def test_only_these_metrics_have_no_better_direction():
    assert {key for _, key in PAIRS if not metric_named(key).direction} == UNDIRECTED


@pytest.mark.parametrize(("task", "key"), [pair for pair in PAIRS if pair[1] not in UNDIRECTED])
def test_better_predictions_move_it_in_its_stated_direction(plain, task, key):
    poor, good = values(plain[task], key)
    assert np.sign(good - poor) == metric_named(key).direction


@pytest.fixture(scope="module")
def shuffled():
    return for_each_task(lambda table: table.take(np.random.default_rng(0).permutation(ROWS)))


@every_metric
def test_the_order_of_rows_does_not_matter(plain, shuffled, task, key):
    assert with_intervals(shuffled[task], key) == approx(with_intervals(plain[task], key))


@pytest.fixture(scope="module")
def renamed():
    in_another_order = ("b", "z", "a", "y", "m", "x")
    return {task: scores_of(make(in_another_order)) for task, make in TABLES.items()}


@every_metric
def test_the_names_of_labels_do_not_matter(plain, renamed, task, key):
    assert with_intervals(renamed[task], key) == approx(with_intervals(plain[task], key))


@pytest.fixture(scope="module")
def counted():
    return for_each_task(lambda table: table.with_roles(count="times"))


@pytest.fixture(scope="module")
def repeated():
    return for_each_task(lambda table: table.repeated(table["times"]))


@every_metric
def test_counts_equal_repeated_rows(counted, repeated, task, key):
    assert with_intervals(counted[task], key) == approx(with_intervals(repeated[task], key))


@pytest.fixture(scope="module")
def weighted():
    return for_each_task(lambda table: table.with_roles(weight="times"))


@pytest.fixture(scope="module")
def scaled():
    return for_each_task(
        lambda table: table.with_columns(times=table["times"] / 64).with_roles(weight="times")
    )


@every_metric
def test_whole_weights_give_the_value_of_repeated_rows(weighted, repeated, task, key):
    assert values(weighted[task], key) == approx(values(repeated[task], key))


@every_metric
def test_the_scale_of_the_weights_does_not_matter(weighted, scaled, task, key):
    factor = 64 if key in TOTALS else 1
    found = [factor * number for number in with_intervals(scaled[task], key)]
    assert found == approx(with_intervals(weighted[task], key))


@pytest.fixture(scope="module")
def filtered():
    return for_each_task(lambda table: table.with_roles(count="times"), where="region!=north")


@pytest.fixture(scope="module")
def smaller():
    def without_the_north(table):
        return table.take(np.flatnonzero(table["region"] != "north")).with_roles(count="times")

    return for_each_task(without_the_north)


@every_metric
def test_a_filter_equals_a_smaller_file(filtered, smaller, task, key):
    assert with_intervals(filtered[task], key) == approx(with_intervals(smaller[task], key))


def in_long_form(table):
    """Each model's cases are in an order of their own."""
    first = table.roles.models[0]
    shared = [name.replace(first.name, "output") for name in first.columns]
    others = table.frame.drop(table.roles.output_columns)
    parts = [
        others.with_columns(
            *(table.frame[old].alias(new) for old, new in zip(model.columns, shared, strict=True)),
            model=pl.lit(model.name),
        )
        for model in table.roles.models
    ]
    model = first.with_columns(lambda name: name.replace(first.name, "output"))
    roles = replace(table.roles, models=(model,), model_column="model", id="case")
    long = replace(table, frame=pl.concat(parts), roles=roles)
    return long.take(np.random.default_rng(0).permutation(len(long.frame)))


@pytest.fixture(scope="module")
def long():
    return for_each_task(in_long_form)


@every_metric
def test_long_form_equals_wide(plain, long, task, key):
    assert with_intervals(long[task], key) == approx(with_intervals(plain[task], key))


def with_one_truth(table):
    """Every row has the truth of the first."""
    return table.with_columns(**{name: pl.col(name).first() for name in table.roles.truth_columns})


@pytest.fixture(scope="module", params=["one row", "one class"])
def degenerate(request):
    if request.param == "one row":
        return for_each_task(lambda table: table, where="case=1007", bootstrap=5)
    return for_each_task(with_one_truth, bootstrap=5)


@every_metric
def test_too_little_data_gives_a_possible_value_or_a_reason(degenerate, task, key):
    low, high = metric_named(key).span
    for scores in degenerate[task].values():
        figure = scores[key]
        if figure.value is None:
            assert figure.reason
        else:
            numbers = np.array([figure.value, *(figure.interval or ())])
            assert (np.isfinite(numbers) & (low <= numbers) & (numbers <= high)).all()


@pytest.fixture(scope="module", params=[{}, {"weight": "heft"}, {"group": "site"}], ids=str)
def resampled(request):
    return for_each_task(lambda table: table.with_roles(**request.param), bootstrap=30)


@pytest.mark.parametrize(("task", "key"), [pair for pair in PAIRS if pair[1] not in NO_INTERVAL])
def test_with_a_bootstrap_a_figure_has_an_interval_around_it(resampled, task, key):
    figure = resampled[task]["good"][key]
    low, high = figure.interval
    assert low <= figure.value <= high
    assert low < high


def task_with_rule(table):
    review = table.review(beta=2)
    return TASKS[review.data.task], rule_of(Asker(), review, "good")


@every_task
def test_a_round_of_the_bootstrap_gives_the_figures_of_its_weights(task):
    table = TABLES[task]()
    own, rule = task_with_rule(table.with_roles(weight="times"))
    drawn = own.scorer(Asker(), own.resampled(rule))(table["heft"])
    expected = scores_of(table.with_roles(weight="heft"), beta=2)["good"]
    shared = sorted(drawn.keys() & expected.keys())
    assert shared
    assert {key: drawn[key] for key in shared} == approx({k: expected[k].value for k in shared})


@every_task
def test_influences_foretell_how_figures_move_with_the_weights(task):
    table = TABLES[task]()
    nudge = np.random.default_rng(0).normal(size=ROWS)
    nudge -= nudge.mean()
    step = 1e-4
    up, down = (
        scores_of(table.with_columns(heft=1 + size * nudge).with_roles(weight="heft"), beta=2)
        for size in (step, -step)
    )
    own, rule = task_with_rule(table)
    ask = Asker()
    influences = {key: own.influence(ask, rule, key) for key in OFFERED[task]}
    foretold = {key: each @ nudge for key, each in influences.items() if each is not None}
    moved = {key: (up["good"][key].value - down["good"][key].value) / 2 / step for key in foretold}
    assert own.deciding_metrics(table.review().data)[0] in foretold
    assert foretold == approx(moved, rel=1e-3)
