"""What a flag, or none, would mean where the positives are more or less common."""

from modelacc_gui.metrics.arrays import ratio
from modelacc_gui.metrics.binary.confusion import LIKELIHOOD_RATIOS
from modelacc_gui.metrics.uncertainty.estimate import (
    Estimate,
    Interval,
    Scores,
    estimate,
    undefined,
)


def _after(prior: float, if_so: float, if_not: float) -> float:
    """Bayes' rule, from the chances of a result if the thing is so and if it is not."""
    return float(ratio(prior * if_so, prior * if_so + (1 - prior) * if_not))


def _interval(
    prior: float, if_so: Estimate, if_not: Estimate, odds: Interval | None
) -> Interval | None:
    """The likelihood ratio's ends carried over (Mercaldo, Lau and Zhou 2007).

    Where that has none, each share is taken at its least and its most favourable end.
    """
    if odds is not None:
        return _after(prior, odds[0], 1), _after(prior, odds[1], 1)
    if if_so.interval is None or if_not.interval is None:
        return None
    return (
        _after(prior, if_so.interval[0], if_not.interval[1]),
        _after(prior, if_so.interval[1], if_not.interval[0]),
    )


def _chance_of_positive(prior: float, scores: Scores, key: str, reason: str) -> Estimate:
    if_so, if_not = (scores[share] for share in LIKELIHOOD_RATIOS[key])
    if if_so.value is None or if_not.value is None:
        return undefined(if_so.reason or if_not.reason)
    figure = estimate(_after(prior, if_so.value, if_not.value), reason)
    if figure.value is None:
        return figure
    interval = _interval(prior, if_so, if_not, scores[key].interval)
    return Estimate(figure.value, interval, method="from the likelihood ratio")


def at_prevalence(scores: Scores, prevalence: float) -> Scores:
    """Precision and NPV, if sensitivity and specificity stayed as they are."""
    missed = _chance_of_positive(prevalence, scores, "lr_negative", "every row is flagged")
    npv = missed
    if missed.value is not None:
        interval = missed.interval and (1 - missed.interval[1], 1 - missed.interval[0])
        npv = Estimate(1 - missed.value, interval, method=missed.method)
    precision = _chance_of_positive(prevalence, scores, "lr_positive", "no row is flagged")
    return {"precision": precision, "npv": npv}
