"""The leaderboard, one pair of models in detail, and all pairs."""

from itertools import combinations

import numpy as np

from modelacc_gui.analyses.compare.comparison import Comparison, compare, holm_adjusted
from modelacc_gui.analyses.compare.verdicts import verdict, winner
from modelacc_gui.analyses.metric_names import label_of, shown_metrics
from modelacc_gui.analyses.rows.selections import select
from modelacc_gui.metrics.estimate import Estimate, undefined
from modelacc_gui.review.one_class import threshold_of
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.records import Selection
from modelacc_gui.review.review import AUTOMATIC_ROUNDS, Review
from modelacc_gui.review.settings import (
    BootstrapSettings,
    CompareSettings,
    ViewSettings,
)
from modelacc_gui.tasks.scoring import (
    judged_model,
    main_metric,
    metrics_for,
    model_scores,
    rules_of,
    task_of,
)
from modelacc_gui.views.formatting import (
    amount,
    exact,
    figure_cell,
    model_cell,
    number_cell,
    p_cell,
    p_text,
    with_interval,
)
from modelacc_gui.views.marks import (
    Axis,
    Color,
    Mark,
    Plot,
    Points,
    Rule,
    Strokes,
    floats,
)
from modelacc_gui.views.panel import (
    Analysis,
    Cell,
    Choice,
    Control,
    Grid,
    Number,
    Panel,
    button,
    named,
)


def _leaderboard(ask: Asker, review: Review) -> Panel:
    data, first = review.data, main_metric(review.data)
    scores = {name: model_scores(ask, review, name) for name in data.names}
    leading = [
        key for group in task_of(data).paired_metrics for key in group if key in metrics_for(data)
    ]
    keys = shown_metrics(review, list(dict.fromkeys([first, *leading, *metrics_for(data)])))
    lack, rows = undefined("the model gives labels only"), []
    for name in data.names:
        row = [
            model_cell(review, name),
            *(figure_cell(scores[name].get(key, lack)) for key in keys),
        ]
        if data.task == "binary":
            value = threshold_of(ask, review, name).value
            row.append(
                Cell(exact(value), value) if judged_model(review, name).has_scores else Cell("")
            )
        rows.append(row)
    columns = ("Model", *(label_of(key, review) for key in keys), "Threshold")[: len(rows[0])]
    actions = [
        (ViewSettings.model.to(name) | CompareSettings.model_b.to(name)) for name in data.names
    ]
    return Panel(grids=(Grid(columns, rows, "", list(actions), data.names.index(review.model)),))


def _bootstrap_controls(ask: Asker, review: Review) -> list[Control]:
    rounds = review.resampling.rounds
    controls: list[Control] = [
        Number("Bootstrap rounds", BootstrapSettings.rounds, rounds),
        Number("Seed", BootstrapSettings.seed, review.settings.bootstrap.seed),
    ]
    return controls + (
        []
        if rounds
        else [button("Run the bootstrap", BootstrapSettings.rounds.to(AUTOMATIC_ROUNDS))]
    )


def _forest(review: Review, comparison: Comparison, keys: list[str], title: str) -> Plot:
    marks: list[Mark] = [Rule(0, True, "ink")]
    extents = [0.0]
    for place, key in enumerate(keys):
        gap, better = comparison.differences[key], winner(comparison, key)
        color: Color = "muted" if better is None else review.data.names.index(better)
        low, high = gap.interval or (gap.value or 0, gap.value or 0)
        y, extents = floats(place), [*extents, low, high]
        marks.append(Strokes(floats(low), y, floats(high), y, color, width=2))
        marks.append(Points(floats(gap.value or 0), y, color, hollow=better is None))
    labels = [label_of(key, review) for key in keys]

    def readout(_: float, y: float) -> str:
        place = int(np.clip(round(y), 0, len(keys) - 1))
        return f"{labels[place]}: {with_interval(comparison.differences[keys[place]], True)}"

    return Plot(Axis.around(title, extents), Axis.of_names(labels), tuple(marks), readout=readout)


def _pair(ask: Asker, review: Review) -> Panel:
    c = compare(ask, review, *review.pair)
    holm = ask(holm_adjusted(rules_of(ask, review)))[frozenset(review.pair)]
    known = [
        key
        for key in metrics_for(review.data)
        if c.differences.get(key, Estimate(None)).value is not None
    ]
    groups = [
        [key for key in group if key in known] for group in task_of(review.data).paired_metrics
    ]
    plots = tuple(_forest(review, c, keys, f"{c.b} minus {c.a}") for keys in groups if keys)
    rows = [
        [Cell(label_of(key, review)), figure_cell(c.differences[key], signed=True)]
        for key in shown_metrics(review, known)
    ]
    footnote = f"'{c.b}' is nearer on {amount(c.fixed)} rows and further on {amount(c.broken)}."
    if review.data.classes:
        test = "" if c.mcnemar_p.value is None else f" (McNemar p {p_text(c.mcnemar_p.value)})"
        footnote = f"'{c.b}' fixes {amount(c.fixed)} rows and breaks {amount(c.broken)}{test}."
    footnote += " A filled mark's interval leaves out zero."
    grid = Grid(("Metric", "Difference (95% interval)"), rows)
    return Panel(verdict(review, c, holm), plots, (grid,), footnote=footnote)


def _pair_controls(ask: Asker, review: Review) -> list[Control]:
    (a, b), options = review.pair, named(review.data.names)
    return [
        Choice(
            "A",
            lambda name: (
                CompareSettings.model_a.to(name) | CompareSettings.model_b.to(a if name == b else b)
            ),
            a,
            options,
        ),
        Choice(
            "B",
            lambda name: (
                CompareSettings.model_b.to(name) | CompareSettings.model_a.to(b if name == a else a)
            ),
            b,
            options,
        ),
        button("Rows B fixes", select(review, Selection("fixed"))),
        button("Rows B breaks", select(review, Selection("broken"))),
    ]


def _all_pairs(ask: Asker, review: Review) -> Panel:
    current, metric = frozenset(review.pair), main_metric(review.data)
    adjusted, pairs = (
        ask(holm_adjusted(rules_of(ask, review))),
        list(combinations(review.data.names, 2)),
    )
    tests = {"binary": ("DeLong", "McNemar"), "multiclass": ("McNemar",), "regression": ()}[
        review.data.task
    ]
    rows = []
    for a, b in pairs:
        holm = adjusted[frozenset((a, b))]
        before, after = (model_scores(ask, review, name)[metric].value for name in (a, b))
        gap = np.nan if before is None or after is None else after - before
        cells = [p_cell(p) for p in holm[2 - len(tests) :]]
        rows.append([model_cell(review, a), model_cell(review, b), number_cell(gap, True), *cells])
    columns = ("A", "B", f"{label_of(metric, review)}, B − A", *(f"{t} p (Holm)" for t in tests))
    actions = [(CompareSettings.model_a.to(a) | CompareSettings.model_b.to(b)) for a, b in pairs]
    place = list(map(frozenset, pairs)).index(current)
    return Panel(grids=(Grid(columns, rows, "", list(actions), place),))


LEADERBOARD = Analysis("leaderboard", "Leaderboard", _leaderboard, _bootstrap_controls)
PAIR = Analysis(
    "pair",
    "Is B better than A?",
    _pair,
    _pair_controls,
    "Models are compared on the same rows: DeLong's test for AUC, McNemar's exact test for right "
    "and wrong rows, and a paired bootstrap for the rest. With more than two models, p values are "
    "adjusted by Holm's method; intervals are not.",
)
ALL_PAIRS = Analysis("pairs", "All pairs", _all_pairs)
