import pytest

from modelacc_gui import InputError
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.review.state.requirements import Requirement

FIGURE = Estimate(0.8, (0.7, 0.95))


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("recall>=0.9", ("recall", "", ">=", 0.9)),
        (" ROC_AUC.low ≥ 85% ", ("roc_auc", "low", ">=", 0.85)),
        ("mean_error.high≤-.5e1", ("mean_error", "high", "<=", -5)),
        ("scored>=0.1", ("scored", "", ">=", 0.1)),
        ("PSI < 0.1", ("psi", "", "<", 0.1)),
        ("Top 3 accuracy . low > = 90 %", ("top_3_accuracy", "low", ">=", 0.9)),
        ("nDCG@10>0.5", ("ndcg_at_10", "", ">", 0.5)),
        ("Sensitivity>.5", ("recall", "", ">", 0.5)),
    ],
)
def test_a_rule_is_read_into_its_parts(text, parts):
    assert Requirement.parse(text) == Requirement(*parts)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("recall", "not a requirement"),
        ("recall=>0.9", "not a requirement"),
        ("0.1<recall<0.9", "not a requirement"),
        ("recall>=nan", "not a requirement"),
        ("scored.low>=1", "no interval"),
    ],
)
def test_a_bad_rule_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        Requirement.parse(text)


@pytest.mark.parametrize(("end", "value"), [("", 0.8), (".low", 0.7), (".high", 0.95)])
def test_a_rule_reads_the_end_that_it_names(end, value):
    assert Requirement.parse(f"recall{end}>=0.5").value_in(FIGURE) == value


@pytest.mark.parametrize("figure", [Estimate(0.8), Estimate(0.8, (0.7, 0.9), caveat="heavy tails")])
def test_an_end_needs_an_interval_that_holds(figure):
    assert Requirement.parse("recall.low>=0.5").value_in(figure) is None


@pytest.mark.parametrize(
    ("value", "at_least", "at_most"),
    [
        (0.31, True, False),
        (0.29, False, True),
        (0.1 + 0.2, True, True),
        (0.3 + 1e-12, True, False),
        (None, False, False),
    ],
)
def test_a_level_is_met_from_its_own_side(value, at_least, at_most):
    rules = map(Requirement.parse, ("recall>=0.3", "recall<=0.3"))
    assert [rule.is_met_by(value) for rule in rules] == [at_least, at_most]
