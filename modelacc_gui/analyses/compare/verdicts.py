"""A comparison in plain sentences that claim no more than the data shows."""

from modelacc_gui.analyses.compare.comparison import Comparison
from modelacc_gui.analyses.metric_names import in_sentence
from modelacc_gui.metrics.curves import Dominance
from modelacc_gui.metrics.estimate import ALPHA, Interval
from modelacc_gui.review.glossary import METRICS
from modelacc_gui.review.review import Review
from modelacc_gui.views.formatting import number, p_text, span
from modelacc_gui.wording import and_list


def deciding_metrics(review: Review, comparison: Comparison) -> tuple[str, ...]:
    if review.data.task == "regression":
        return ("mse", "mae")
    if review.data.task == "multiclass":
        return ("accuracy", "macro_f1")
    return ("roc_auc", "average_precision") if comparison.dominance else ("accuracy", "f1")


def winner(comparison: Comparison, metric: str) -> str | None:
    """The model that the interval alone shows to be better."""
    interval, direction = comparison.differences[metric].interval, METRICS[metric].direction
    if interval is None or interval[0] <= 0 <= interval[1] or not direction:
        return None
    return comparison.b if interval[0] * direction > 0 else comparison.a


def _sentence(
    review: Review, c: Comparison, metric: str, adjusted: float | None
) -> tuple[str, bool]:
    """The finding on one metric, and whether it shows a difference."""
    gap, label = c.differences[metric], in_sentence(metric, review)
    if gap.value is None:
        return f"The {label} cannot be compared, because {gap.reason}.", True
    p = {"roc_auc": c.delong_p, "accuracy": c.mcnemar_p}.get(metric)
    facts = [
        number(gap.value, signed=True),
        *([f"95% interval {span(gap.interval)}"] if gap.interval else []),
    ]
    better = winner(c, metric)
    if p is not None and p.value is not None:
        decisive = p.value if adjusted is None else adjusted
        facts.append(f"{'p' if adjusted is None else 'Holm-adjusted p'} {p_text(decisive)}")
        better = None if decisive >= ALPHA else c.b if gap.value > 0 else c.a
    elif gap.interval is None and gap.value:
        wait = " yet" if review.resampling.rounds and not gap.method else ""
        wait += "" if review.resampling.rounds else "; run the bootstrap to judge it"
        return f"The {label} differs by {facts[0]}, with no interval{wait}.", True
    if better is None:
        return f"No difference in {label} is shown ({', '.join(facts)}).", False
    low, high = sorted(map(abs, gap.interval or (0, 1)))
    how = "clearly better" if low > 0.2 * high else "better"
    return f"'{better}' is {how} on {label} ({', '.join(facts)}).", True


def verdict(review: Review, c: Comparison, holm: tuple[float | None, float | None]) -> str:
    is_many = len(review.data.names) > 2
    adjusted = dict(zip(("roc_auc", "accuracy"), holm, strict=True)) if is_many else {}
    findings = [_sentence(review, c, key, adjusted.get(key)) for key in deciding_metrics(review, c)]
    sentences = [f"'{c.b}' minus '{c.a}':", *(sentence for sentence, _ in findings)]
    if c.dominance:
        sentences.append(curves_sentence(c.a, c.b, c.dominance))
    if not any(is_shown for _, is_shown in findings):
        sentences.append("That does not make the models equal: these rows cannot tell them apart.")
    return " ".join(sentences)


def curves_sentence(a: str, b: str, dominance: Dominance) -> str:
    if dominance.verdict in ("a", "b"):
        leader = a if dominance.verdict == "a" else b
        return f"On these rows the ROC curve of '{leader}' is nowhere below the other."
    return "The ROC curves cross." if dominance.verdict == "cross" else "The ROC curves coincide."


def leads_sentence(name: str, ranges: tuple[Interval, ...]) -> str:
    widest = sorted(ranges, key=lambda r: r[0] - r[1])[:3]
    widest = sorted(r for r in widest if r[1] - r[0] > (widest[0][1] - widest[0][0]) / 10)
    parts = [f"{number(low)} to {number(high)}" for low, high in widest]
    parts += ["briefly elsewhere"] * (len(ranges) > len(widest))
    return f"'{name}' leads at FP rates {and_list(parts)}." if ranges else ""
