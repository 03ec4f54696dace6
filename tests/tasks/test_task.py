import numpy as np
import pytest
from pytest import approx
from scored_rows import t_interval
from task_tables import TABLES, labelled

from modelacc_gui.metrics.binary.confusion import AT_A_THRESHOLD
from modelacc_gui.metrics.metric import keys_of
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import Estimate, undefined
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.tasks.binary import BINARY
from modelacc_gui.tasks.scoring import TASKS, metrics_for, rule_of
from modelacc_gui.tasks.task import DecisionRule, with_standard_error, worded

SCORED = TABLES["multiclass"]()
LABELLED = labelled("multiclass", "abcab", "abbca")


def test_scores_make_every_metric_of_the_task_available():
    assert BINARY.metrics_for(TABLES["binary"]().review().data) == list(BINARY.metrics)


def test_labels_alone_offer_no_metric_of_scores():
    data = labelled("binary", "abbab", "abaab", positive="a").review().data
    assert BINARY.metrics_for(data) == [*keys_of(AT_A_THRESHOLD), "cost"]


def test_a_confidence_adds_only_ece():
    sure = LABELLED.with_columns(sure=np.array([0.9, 0.5, 0.7, 0.6, 0.8])).with_roles(
        confidence="sure"
    )
    offered = [set(metrics_for(each.review().data)) for each in (sure, LABELLED)]
    assert offered[0] - offered[1] == {"ece"}


def test_a_rule_carries_the_reviews_beta():
    assert SCORED.rule(beta=3).beta == 3


def test_a_bare_rule_has_threshold_zero_with_beta_one():
    rule = DecisionRule(SCORED.rule().judged)
    assert (rule.threshold, rule.beta, rule.stakes.is_money) == (0, 1, False)


def test_equal_rules_are_one_key_of_the_cache():
    review = SCORED.review()
    assert len({rule_of(Asker(), review, name) for name in ("good", "poor", "good")}) == 2


def test_the_answers_of_a_classifier_are_its_codes():
    assert TASKS["multiclass"].answers(Asker(), LABELLED.rule()).tolist() == [0, 1, 1, 2, 0]


def test_the_answers_of_a_regression_are_its_values():
    table = TABLES["regression"]()
    assert TASKS["regression"].answers(Asker(), table.rule()) == approx(table["good"])


@pytest.mark.parametrize(
    ("task", "classes"), [("binary", ("dog",)), ("multiclass", ()), ("regression", ())]
)
def test_only_a_task_with_a_threshold_has_a_class_for_it(task, classes):
    assert TASKS[task].threshold_classes(TABLES[task]().review()) == classes


def test_a_worded_column_spells_the_codes_of_the_rows_asked_for():
    column = worded("Size", ("S", "M", "S"), np.array([1, 0, 2, 1]).__getitem__)
    assert (column.values(np.array([3, 2, 0])).to_list(), column.is_number) == (
        ["M", "S", "M"],
        False,
    )


def test_a_standard_error_gives_an_interval_within_the_metrics_span():
    scores = {"mae": Estimate(2.0, caveat="thin"), "mse": Estimate(9.0)}
    found = with_standard_error(scores, "mae", np.array([-1.0, 0, 1]) / 3, Sample(3))
    interval = approx((0, t_interval([1, 2, 3])[1]))
    assert found == scores | {"mae": Estimate(2, interval, method="t", caveat="thin")}


@pytest.mark.parametrize(
    ("figure", "influence"), [(Estimate(2.0), None), (undefined("why"), np.ones(3))]
)
def test_a_standard_error_needs_a_value_with_an_influence(figure, influence):
    assert with_standard_error({"mae": figure}, "mae", influence, Sample(3)) == {"mae": figure}


@pytest.mark.parametrize("name", TASKS)
def test_a_task_names_only_metrics_that_it_offers(name):
    task = TASKS[name]
    data = TABLES[name]().review().data
    named = {task.segment_metric, *task.deciding_metrics(data), *task.never_resampled}
    named = named.union(task.headline_metrics, task.listed_metrics, *task.paired_metrics)
    # A task's own list also has those that need a column which this table lacks.
    assert named <= {*task.metrics_for(data), *task.metrics}
