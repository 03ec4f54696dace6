"""The leaderboard, one pair of models in detail, and all pairs."""

from modelacc_gui.analyses.compare.comparison import Comparison, compare, has_right_and_wrong
from modelacc_gui.analyses.compare.standings import deciding_standings
from modelacc_gui.analyses.compare.verdicts import best_sentence, luck_sentence, verdict, winner
from modelacc_gui.analyses.merit import pair_of
from modelacc_gui.analyses.metric_names import metric_choice, shown_metrics
from modelacc_gui.analyses.rows.selections import changes_by_b, select
from modelacc_gui.metrics.catalogue import find_metric
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.records import Selection
from modelacc_gui.review.state.review import AUTOMATIC_ROUNDS, Review
from modelacc_gui.review.state.settings import BootstrapSettings, CompareSettings, ViewSettings
from modelacc_gui.tasks.scoring import (
    NOT_GIVEN,
    baseline_of,
    deciding_metric,
    metrics_for,
    model_scores,
    task_of,
)
from modelacc_gui.views.formatting import (
    amount,
    figure_cell,
    model_cell,
    p_cell,
    p_text,
    weight_unit,
    with_interval,
)
from modelacc_gui.views.marks import Axis, Color, Mark, Plot, Rule, nearest_place, whisker
from modelacc_gui.views.panel import (
    Analysis,
    Cell,
    Choice,
    Control,
    Grid,
    Number,
    Panel,
    as_options,
    button,
)
from modelacc_gui.wording import plural

NO_MODEL = "no model"


_MOST_PLOTS = 3
_MOST_MEASURES = 6


def _leaderboard(ask: Asker, review: Review) -> Panel:
    data = review.data
    found = deciding_standings(ask, review)
    offered = metrics_for(data)
    leading = [key for group in _plotted_metrics(review) for key in group if key in offered]
    if review.stakes.is_money and "cost" in offered:
        leading.insert(0, "cost")
    keys = shown_metrics(review, list(dict.fromkeys([found.metric, *leading, *offered])))
    rows = []
    for name in found.order:
        scores = model_scores(ask, review, name)
        figures = [
            figure_cell(scores.get(key, NOT_GIVEN), interval=key == found.metric) for key in keys
        ]
        rows.append([model_cell(review, name), *figures])
    trivial = baseline_of(ask, review)
    if trivial:
        plain = [figure_cell(trivial.get(key, NOT_GIVEN), interval=False) for key in keys]
        rows.append([Cell(NO_MODEL, color="muted"), *plain])
    actions = [
        ViewSettings.model.to(name) | CompareSettings.model_b.to(name) for name in found.order
    ]
    grid = Grid(
        ("Model", *(review.metric(key).label for key in keys)),
        rows,
        actions=[*actions, Change()][: len(rows)],
        current=found.order.index(review.model),
    )
    answer = best_sentence(ask, found, review) if len(data.names) > 1 else ""
    return Panel(answer, detail=luck_sentence(ask, found, review), grids=(grid,))


def deciding_choice(review: Review) -> Choice:
    return replace(
        metric_choice(review, CompareSettings.metric, deciding_metric(review)), label="Decide by"
    )


def _leaderboard_controls(ask: Asker, review: Review) -> list[Control]:
    if review.data.traits.has_grades:
        return [deciding_choice(review)]
    rounds = review.resampling.rounds
    controls: list[Control] = [
        deciding_choice(review),
        Number("Bootstrap rounds", BootstrapSettings.rounds, rounds, is_rare=True),
        Number("Seed", BootstrapSettings.seed, review.settings.bootstrap.seed, is_rare=True),
    ]
    if not rounds:
        controls.append(button("Run the bootstrap", BootstrapSettings.rounds.to(AUTOMATIC_ROUNDS)))
    return controls


def _forest(review: Review, comparison: Comparison, keys: list[str]) -> Plot:
    marks: list[Mark] = [Rule(0, vertical=True, color="ink")]
    extents = [0.0]
    for place, key in enumerate(keys):
        gap = comparison.differences[key]
        better = winner(comparison, key)
        color: Color = "muted" if better is None else review.data.names.index(better)
        marks += whisker(gap, place, color, hollow=better is None)
        extents += [gap.value or 0, *(gap.interval or ())]
    labels = [review.metric(key).label for key in keys]

    def readout(_: float, y: float) -> str:
        place = nearest_place(y, len(keys))
        return f"{labels[place]}: {with_interval(comparison.differences[keys[place]], True)}"

    x = Axis.around(f"{comparison.b} minus {comparison.a} (hollow: no verdict)", extents)
    return Plot(x, Axis.of_names(labels), tuple(marks), readout=readout)


def _turned_sentence(review: Review, c: Comparison) -> str:
    unit = weight_unit(review.data)
    if not has_right_and_wrong(review.data):
        better, worse = (
            ("better", "worse") if review.data.traits.has_grades else ("nearer", "further")
        )
        return f"'{c.b}' is {better} on {amount(c.fixed)} {unit} and {worse} on {amount(c.broken)}."
    test = "" if c.mcnemar_p.value is None else f" (McNemar p {p_text(c.mcnemar_p.value)})"
    return f"'{c.b}' fixes {amount(c.fixed)} {unit} and breaks {amount(c.broken)}{test}."


def _plotted_metrics(review: Review) -> list[list[str]]:
    """The task's usual ones, and those that the user lists or decides by. Each unit has a plot."""
    groups = [list(group) for group in task_of(review.data).paired_metrics]
    wanted = [deciding_metric(review), *review.settings.figures.listed]
    if review.data.traits.has_measures:
        groups[0] += task_of(review.data).own_metrics(review.data)[:_MOST_MEASURES]
    if review.stakes.is_money:
        wanted.insert(0, "cost")
    extra = [
        key
        for key in dict.fromkeys(wanted)
        if find_metric(key) and not any(key in group for group in groups)
    ]
    bounded = [
        key
        for key in extra
        if review.metric(key).span[1] == 1 == review.metric(groups[0][0]).span[1]
    ]
    groups[0] += bounded
    return [*groups, *([key] for key in extra if key not in bounded)][:_MOST_PLOTS]


def _pair(ask: Asker, review: Review) -> Panel:
    a, b = pair_of(ask, review)
    c = compare(ask, review, a, b)
    found = deciding_standings(ask, review)
    c = replace(c, differences=c.differences | {found.metric: found.difference(a, b)})
    known = [
        key
        for key in metrics_for(review.data)
        if c.differences.get(key, NOT_GIVEN).value is not None
    ]
    groups = [[key for key in group if key in known] for group in _plotted_metrics(review)]
    rows = [
        [Cell(review.metric(key).label), figure_cell(c.differences[key], signed=True)]
        for key in shown_metrics(review, known)
    ]
    said = verdict(ask, review, a, b)
    return Panel(
        answer=said.answer,
        detail=" ".join(said.advice),
        plots=tuple(_forest(review, c, keys) for keys in groups if keys),
        behind=Grid(("Metric", "Difference (95% interval)"), rows),
        footnote=" ".join([*said.evidence, _turned_sentence(review, c)]),
    )


def with_pair(a: str, b: str) -> Change:
    return CompareSettings.model_a.to(a) | CompareSettings.model_b.to(b)


def _listing(review: Review, selection: Selection) -> Change:
    """What changed on an item or a query shows only in the inspector, so that opens too."""
    if not review.data.traits.has_grades:
        return select(review, selection)
    return select(review, selection) | ViewSettings.inspector.to(True)


def pair_choices(review: Review, a: str, b: str) -> list[Choice]:
    options = as_options(review.data.names)
    return [
        Choice("A", lambda name: with_pair(name, a if name == b else b), a, options),
        Choice("B", lambda name: with_pair(b if name == a else a, name), b, options),
    ]


def _pair_controls(ask: Asker, review: Review) -> list[Control]:
    units = plural(review.data.traits.unit).capitalize()
    return [
        *pair_choices(review, *pair_of(ask, review)),
        Number("Same within", CompareSettings.margin, review.settings.compare.margin, blank="none"),
        *(button(f"{units} {what}", _listing(review, rows)) for rows, what in changes_by_b(review)),
    ]


def _all_pairs(ask: Asker, review: Review) -> Panel:
    found = deciding_standings(ask, review)
    pairs = list(found.tests)
    rows = [
        [
            model_cell(review, a),
            model_cell(review, b),
            figure_cell(found.difference(a, b), signed=True, interval=False),
            p_cell(found.p_of(a, b)),
            Cell(found.winner(a, b) or "no verdict"),
        ]
        for a, b in pairs
    ]
    grid = Grid(
        ("A", "B", f"{review.metric(found.metric).label}, B − A", "p (Holm)", "Better"),
        rows,
        actions=[with_pair(a, b) for a, b in pairs],
        current=list(map(frozenset, pairs)).index(frozenset(pair_of(ask, review))),
        essential=4,
    )
    return Panel(grids=(grid,))


LEADERBOARD = Analysis("leaderboard", "Leaderboard", _leaderboard, _leaderboard_controls)
PAIR = Analysis(
    "pair",
    "Is B better than A?",
    _pair,
    _pair_controls,
    method="Models are compared on the same rows: DeLong's test for AUC, McNemar's for right and "
    "wrong rows, a t test for means of losses, and a paired bootstrap for the rest. With more than "
    "two models, p values are adjusted by Holm's method; intervals are not.",
)
ALL_PAIRS = Analysis("pairs", "All pairs", _all_pairs)
