"""A comparison in plain sentences that claim no more than the data shows."""

from msgspec import Struct

from modelacc_gui.analyses.compare.comparison import Comparison
from modelacc_gui.analyses.compare.doubts import (
    are_equivalent,
    best_interval,
    rows_needed,
    units_in_view,
)
from modelacc_gui.analyses.compare.fold_tests import fold_values
from modelacc_gui.analyses.compare.price import price_of
from modelacc_gui.analyses.compare.standings import (
    Pair,
    Standings,
    deciding_standings,
    second_opinion,
)
from modelacc_gui.analyses.metric_names import in_sentence
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.binary.curves import Dominance
from modelacc_gui.metrics.catalogue import metric_named
from modelacc_gui.metrics.uncertainty.estimate import ALPHA, Interval
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.thresholds import chosen_threshold
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.scoring import NOT_GIVEN, baseline_of, plain_scores, rule_of
from modelacc_gui.views.formatting import NARROW, number, p_text, span
from modelacc_gui.wording import and_list, digits

_SMALL_GAP = 0.005
"""In a figure that runs up to 1. Near 1, a tenth of the room that is left is never small."""
_SMALL_SHARE = 0.02
"""Of a loss."""
_CLEAR = 0.2
"""A lead is clear if its interval's near end is this share as far from zero as its far end."""
_MANY_MODELS = 4
_OTHER_OPERATING_POINT = 0.15

_NEARLY_EVERYWHERE = 0.95
"""Of the false-positive rates. Most curves cross somewhere near an end."""


def winner(comparison: Comparison, metric: str) -> str | None:
    """The model that the interval alone shows to be better."""
    interval = comparison.differences[metric].sound_interval
    direction = metric_named(metric).direction
    if interval is None or interval[0] <= 0 <= interval[1] or not direction:
        return None
    return comparison.b if interval[0] * direction > 0 else comparison.a


def curves_sentence(a: str, b: str, dominance: Dominance) -> str:
    if dominance.verdict in ("a", "b"):
        leader = a if dominance.verdict == "a" else b
        return f"On these rows '{leader}' finds at least as many, for any number of false alarms."
    if dominance.verdict == "cross":
        for name, leads in ((a, dominance.a_leads), (b, dominance.b_leads)):
            if sum(high - low for low, high in leads) >= _NEARLY_EVERYWHERE:
                return f"On these rows '{name}' finds more, for almost any number of false alarms."
        return "The ROC curves cross: the better model depends on how many false alarms you accept."
    return "The ROC curves coincide."


def leads_sentence(name: str, ranges: tuple[Interval, ...]) -> str:
    widest = sorted(ranges, key=lambda r: r[0] - r[1])[:3]
    widest = sorted(r for r in widest if r[1] - r[0] > (widest[0][1] - widest[0][0]) / 10)
    parts = [f"{number(low)} to {number(high)}" for low, high in widest]
    if len(ranges) > len(widest):
        parts.append("briefly elsewhere")
    return f"'{name}' leads at false-positive rates {and_list(parts)}." if ranges else ""


class Verdict(Struct, frozen=True):
    answer: str
    advice: tuple[str, ...] = ()
    """What to make of the answer, for someone who reads no further."""
    evidence: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join([self.answer, *self.advice, *self.evidence])


def is_small(metric: str, gap: float, level: float) -> bool:
    if metric_named(metric).direction > 0 and metric_named(metric).span[1] == 1:
        return abs(gap) < min(_SMALL_GAP, (1 - level) / 10)
    return abs(gap) < _SMALL_SHARE * abs(level)


def _facts(found: Standings, a: str, b: str) -> str:
    gap = found.difference(a, b)
    facts = [f"'{b}' minus '{a}' is {number(gap.value or 0, signed=True)}"]
    if gap.interval:
        facts.append(f"95% interval {span(gap.interval)}{NARROW if gap.caveat else ''}")
    if (p := found.p_of(a, b)) is not None:
        facts.append(f"{'p' if len(found.order) == 2 else 'Holm-adjusted p'} {p_text(p)}")
    return ", ".join(facts)


def _lead_by_chance(found: Standings, a: str, b: str, label: str) -> str:
    gap = found.difference(a, b).value or 0.0
    if not gap:
        return f"These rows give both the same {label}"
    leader = b if gap * metric_named(found.metric).direction > 0 else a
    return f"'{leader}' leads on {label} by {number(abs(gap))}, which could be chance"


def _outcome(ask: Asker, review: Review, found: Standings, a: str, b: str) -> str:
    """Which model is better, as a sentence without its full stop."""
    gap = found.difference(a, b)
    label = in_sentence(found.metric, review)
    if gap.value is None:
        return f"The {label} cannot be compared, because {gap.reason}"
    if gap.caveat:
        return f"There is no verdict on {label}, because {gap.caveat}"
    if found.p_of(a, b) is None:
        return f"The difference in {label} is not tested"
    better = found.winner(a, b)
    if better is None:
        return _lead_by_chance(found, a, b, label)
    level = ask(plain_scores(rule_of(ask, review, better)))[found.metric].value or 0.0
    if is_small(found.metric, gap.value, level):
        return f"'{better}' is better on {label}, but only slightly"
    near, far = sorted(map(abs, gap.interval or (0, 1)))
    return f"'{better}' is {'clearly better' if near > _CLEAR * far else 'better'} on {label}"


def _answer(ask: Asker, review: Review, found: Standings, a: str, b: str) -> str:
    better = found.winner(a, b)
    label = in_sentence(found.metric, review)
    margin = review.settings.compare.margin
    if are_equivalent(ask, review, found, a, b):
        same = f"The two are the same on {label}, to within {digits(margin or 0)}"
        return f"{same}, though '{better}' is a little ahead." if better else f"{same}."
    if better and (price := price_of(ask, review, better, a if better == b else b)):
        return f"'{better}' is better on {label}, but {price}."
    return f"{_outcome(ask, review, found, a, b)}."


def _what_would_settle_it(
    ask: Asker, review: Review, found: Standings, a: str, b: str
) -> list[str]:
    margin = review.settings.compare.margin
    sentences = ["That does not make the models equal."]
    if margin is not None:
        sentences = [f"Nor are they surely the same to within {digits(margin)}."]
    needed = rows_needed(ask, review, found, a, b)
    size, unit = units_in_view(ask, review)
    if needed is not None and needed > size:
        sentences.append(
            f"A true gap of that size would take about {float(f'{needed:.2g}'):,.0f} {unit} to "
            f"show; these are {size:,.0f}."
        )
    elif needed is not None and len(found.order) > 2:
        sentences.append("Alone, this pair would show it. Among so many pairs it could be luck.")
    return sentences


def _operating_points(ask: Asker, review: Review, a: str, b: str, is_level: bool) -> list[str]:
    if not review.data.traits.has_threshold:
        return []
    sentences = []
    recalls = [
        ask(plain_scores(rule_of(ask, review, name)))["recall"].value or 0.0 for name in (a, b)
    ]
    if is_level and abs(recalls[0] - recalls[1]) > _OTHER_OPERATING_POINT:
        sentences.append(
            f"At their thresholds they act very differently: recall is {number(recalls[0])} for "
            f"'{a}' and {number(recalls[1])} for '{b}'."
        )
    if review.one_class(a).has_scores and review.one_class(b).has_scores:
        shown = [chosen_threshold(ask, review, name).shown for name in (a, b)]
        if shown[0] != shown[1]:
            sentences.append(
                f"Their thresholds differ: {digits(shown[0])} for '{a}' and {digits(shown[1])} "
                f"for '{b}'."
            )
    return sentences


def _by_fold(ask: Asker, review: Review, found: Standings, a: str, b: str) -> list[str]:
    try:
        test = fold_values(ask, review, found.metric).test(a, b)
    except Unavailable:
        return []
    if test.p.value is None or (test.p.value < ALPHA) == (found.winner(a, b) is not None):
        return []
    said = "does show a difference" if test.p.value < ALPHA else "shows no difference"
    return [
        f"The test across folds {said} (p {p_text(test.p.value)}). It asks whether a method wins "
        "when trained again; this one asks about these predictions alone."
    ]


def _against_baseline(ask: Asker, review: Review, metric: str, names: Pair) -> list[str]:
    trivial = baseline_of(ask, review).get(metric, NOT_GIVEN).value
    sentences = []
    for name in names:
        value = ask(plain_scores(rule_of(ask, review, name))).get(metric, NOT_GIVEN).value
        if (
            value is not None
            and trivial is not None
            and (value - trivial) * review.metric(metric).direction <= 0
        ):
            sentences.append(
                f"'{name}' does no better than having no model, which scores {number(trivial)}."
            )
    return sentences


def verdict(ask: Asker, review: Review, a: str, b: str) -> Verdict:
    found = deciding_standings(ask, review)
    return verdict_from(ask, review, found, second_opinion(ask, review), (a, b))


def verdict_from(
    ask: Asker, review: Review, found: Standings, second: Standings | None, pair: Pair
) -> Verdict:
    a, b = pair
    gap = found.difference(a, b)
    answer = _answer(ask, review, found, a, b)
    if gap.value is None:
        return Verdict(answer)
    advice = []
    evidence = [_facts(found, a, b) + "."]
    is_level = found.winner(a, b) is None
    if is_level and not gap.caveat and not are_equivalent(ask, review, found, a, b):
        advice += _what_would_settle_it(ask, review, found, a, b)
    advice += _against_baseline(ask, review, found.metric, (a, b))
    if second and second.p_of(a, b) is not None:
        other = number(second.difference(a, b).value or 0, signed=True)
        opinion = _outcome(ask, review, second, a, b)
        if second.winner(a, b) is None:
            evidence.append(f"{opinion}.")
        elif is_level:
            advice.append(f"{opinion} ({other}).")
        else:
            evidence.append(f"{opinion} ({other}).")
    evidence += _operating_points(ask, review, a, b, is_level)
    evidence += _by_fold(ask, review, found, a, b)
    return Verdict(answer, tuple(advice), tuple(evidence))


def best_sentence(ask: Asker, found: Standings, review: Review) -> str:
    best = found.order[0]
    label = in_sentence(found.metric, review)
    if tied := found.tied_with_best:
        others = and_list([f"'{name}'" for name in tied], 3)
        if all(are_equivalent(ask, review, found, name, best) for name in tied):
            margin = digits(review.settings.compare.margin or 0)
            return f"'{best}' ranks first on {label}, the same to within {margin} as {others}."
        if caveat := found.difference(tied[0], best).caveat:
            return f"'{best}' ranks first on {label}. That cannot be tested, because {caveat}."
        return f"'{best}' ranks first on {label}, but its lead over {others} could be chance."
    if price := price_of(ask, review, best, found.order[1]):
        return f"'{best}' is the best on {label}, but {price}."
    return f"'{best}' is the best on {label}."


def luck_sentence(ask: Asker, found: Standings, review: Review) -> str:
    if len(found.order) < _MANY_MODELS or not (interval := best_interval(ask, review, found)):
        return ""
    return (
        f"The best of {len(found.order)} is partly lucky. Allowing for that, its "
        f"{in_sentence(found.metric, review)} is {span(interval)}."
    )
