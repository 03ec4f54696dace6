"""The leaderboard, one pair of models in detail, and their ROC curves and folds."""

from itertools import combinations

import numpy as np

from modelacc_gui.figures import verdicts, words
from modelacc_gui.figures.confusion import select
from modelacc_gui.figures.curves import ROC_AXES, bands, roc_lines
from modelacc_gui.figures.marks import (
    Axis,
    Color,
    Line,
    Mark,
    Plot,
    Points,
    Rule,
    Strokes,
    floats,
    rectangle,
)
from modelacc_gui.figures.panel import (
    Analysis,
    Cell,
    Choice,
    Control,
    Grid,
    Number,
    Panel,
    Toggle,
    button,
    named,
)
from modelacc_gui.figures.words import amount, figure_cell, label_of, model_cell, p_cell
from modelacc_gui.metrics import curves
from modelacc_gui.metrics.estimate import Estimate, undefined
from modelacc_gui.review.asking import Asker, question
from modelacc_gui.review.binary import roc, scored_subjects, threshold_of
from modelacc_gui.review.columns import value_text
from modelacc_gui.review.comparing import Comparison, compare, fold_values, holm_adjusted
from modelacc_gui.review.glossary import main_metric, metrics_for
from modelacc_gui.review.review import AUTOMATIC_ROUNDS, Review, Subject
from modelacc_gui.review.scoring import model_scores, rules_of
from modelacc_gui.review.settings import MOST_ROUNDS, Selection

_PAIRED = {
    "binary": (
        (
            "roc_auc",
            "average_precision",
            "precision",
            "recall",
            "fbeta",
            "specificity",
            "accuracy",
            "mcc",
        ),
    ),
    "multiclass": (
        (
            "accuracy",
            "balanced_accuracy",
            "macro_precision",
            "macro_f1",
            "weighted_f1",
            "kappa",
            "mcc",
        ),
    ),
    # Each unit has a plot of its own.
    "regression": (("mse",), ("rmse", "mae", "median_absolute_error")),
}


def _leaderboard(ask: Asker, review: Review) -> Panel:
    data, first = review.data, main_metric(review.data)
    scores = {name: model_scores(ask, review, name) for name in data.names}
    leading = [key for group in _PAIRED[data.task] for key in group if key in metrics_for(data)]
    keys = words.shown_metrics(review, list(dict.fromkeys([first, *leading, *metrics_for(data)])))
    lack, rows = undefined("the model gives labels only"), []
    for name in data.names:
        row = [
            model_cell(review, name),
            *(figure_cell(scores[name].get(key, lack)) for key in keys),
        ]
        if data.task == "binary":
            value = threshold_of(ask, review, name).value
            row.append(
                Cell(words.exact(value), value) if review.subject(name).has_scores else Cell("")
            )
        rows.append(row)
    columns = ("Model", *(label_of(key, review) for key in keys), "Threshold")[: len(rows[0])]
    actions = [{"model": name, "model_b": name} for name in data.names]
    return Panel(grids=(Grid(columns, rows, "", list(actions), data.names.index(review.model)),))


def _bootstrap_controls(ask: Asker, review: Review) -> list[Control]:
    rounds = review.resampling.rounds
    controls: list[Control] = [
        Number("Bootstrap rounds", "rounds", rounds, 0, MOST_ROUNDS, is_whole=True),
        Number("Seed", "seed", review.settings.seed, 0, 2**31, is_whole=True),
    ]
    return controls + (
        [] if rounds else [button("Run the bootstrap", {"rounds": AUTOMATIC_ROUNDS})]
    )


def _forest(review: Review, comparison: Comparison, keys: list[str], title: str) -> Plot:
    marks: list[Mark] = [Rule(0, True, "ink")]
    extents = [0.0]
    for place, key in enumerate(keys):
        gap, better = comparison.differences[key], verdicts.winner(comparison, key)
        color: Color = "muted" if better is None else review.data.names.index(better)
        low, high = gap.interval or (gap.value or 0, gap.value or 0)
        y, extents = floats(place), [*extents, low, high]
        marks.append(Strokes(floats(low), y, floats(high), y, color, width=2))
        marks.append(Points(floats(gap.value or 0), y, color, hollow=better is None))
    labels = [label_of(key, review) for key in keys]

    def readout(_: float, y: float) -> str:
        place = int(np.clip(round(y), 0, len(keys) - 1))
        return f"{labels[place]}: {words.with_interval(comparison.differences[keys[place]], True)}"

    return Plot(Axis.around(title, extents), Axis.of_names(labels), tuple(marks), readout=readout)


def _pair(ask: Asker, review: Review) -> Panel:
    c = compare(ask, review, *review.pair)
    holm = ask(holm_adjusted(rules_of(ask, review)))[frozenset(review.pair)]
    known = [
        key
        for key in metrics_for(review.data)
        if c.differences.get(key, Estimate(None)).value is not None
    ]
    groups = [[key for key in group if key in known] for group in _PAIRED[review.data.task]]
    plots = tuple(_forest(review, c, keys, f"{c.b} minus {c.a}") for keys in groups if keys)
    rows = [
        [Cell(label_of(key, review)), figure_cell(c.differences[key], signed=True)]
        for key in words.shown_metrics(review, known)
    ]
    footnote = f"'{c.b}' is nearer on {amount(c.fixed)} rows and further on {amount(c.broken)}."
    if review.data.classes:
        test = (
            "" if c.mcnemar_p.value is None else f" (McNemar p {words.p_text(c.mcnemar_p.value)})"
        )
        footnote = f"'{c.b}' fixes {amount(c.fixed)} rows and breaks {amount(c.broken)}{test}."
    footnote += " A filled mark's interval leaves out zero."
    grid = Grid(("Metric", "Difference (95% interval)"), rows)
    return Panel(verdicts.verdict(review, c, holm), plots, (grid,), footnote=footnote)


def _pair_controls(ask: Asker, review: Review) -> list[Control]:
    (a, b), options = review.pair, named(review.data.names)
    return [
        Choice("A", lambda name: {"model_a": name, "model_b": a if name == b else b}, a, options),
        Choice("B", lambda name: {"model_b": name, "model_a": b if name == a else a}, b, options),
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
        rows.append(
            [model_cell(review, a), model_cell(review, b), words.number_cell(gap, True), *cells]
        )
    columns = ("A", "B", f"{label_of(metric, review)}, B − A", *(f"{t} p (Holm)" for t in tests))
    actions = [{"model_a": a, "model_b": b} for a, b in pairs]
    place = list(map(frozenset, pairs)).index(current)
    return Panel(grids=(Grid(columns, rows, "", list(actions), place),))


@question("Wrapping the convex hull")
def _hull(ask: Asker, subjects: tuple[Subject, ...]) -> Line:
    hull = curves.convex_hull([ask(roc(subject)) for subject in subjects])
    return Line(hull.x, hull.y, "ink", "Convex hull", 1, dash=2)


@question("Measuring the partial area")
def _partial_auc(ask: Asker, subject: Subject, low: float, high: float) -> float:
    return curves.partial_auc(ask(roc(subject)), low, high)


def _dominance(ask: Asker, review: Review) -> Panel:
    subjects, settings = tuple(scored_subjects(ask, review)), review.settings
    low, high = sorted((settings.partial_low, settings.partial_high))
    sentences, stretches = [], None
    if len(review.data.names) > 1 and (found := compare(ask, review, *review.pair).dominance):
        a, b = review.pair
        sentences = [verdicts.curves_sentence(a, b, found)]
        leads = [(*r, a) for r in found.a_leads] + [(*r, b) for r in found.b_leads]
        listed = [
            [Cell(name), *map(words.number_cell, (start, end))]
            for start, end, name in sorted(sorted(leads, key=lambda r: r[0] - r[1])[:12])
        ]
        stretches = Grid(("Leader", "From FP rate", "To"), listed, "Widest leads")
        if found.verdict == "cross":
            sentences += map(verdicts.leads_sentence, (a, b), (found.a_leads, found.b_leads))
    shade = rectangle((low, high, 0, 1), "muted", 0.12)
    lines = (*bands(ask, review, "roc_band"), *ask(roc_lines(subjects)), ask(_hull(subjects)))
    areas = ask.each(_partial_auc(subject, low, high) for subject in subjects)
    rows = [
        [
            model_cell(review, s.model),
            *map(words.number_cell, (area, area / (high - low or np.nan))),
        ]
        for s, area in zip(subjects, areas, strict=True)
    ]
    grid = Grid(("Model", f"Partial AUC, {low:g} to {high:g}", "Mean recall there"), rows)
    return Panel(
        " ".join(sentences), (Plot(*ROC_AXES, lines, (shade,)),), (grid,), behind=stretches
    )


def _dominance_controls(ask: Asker, review: Review) -> list[Control]:
    settings, rounds = review.settings, review.resampling.rounds or AUTOMATIC_ROUNDS
    return [
        Number("Partial AUC from", "partial_low", settings.partial_low, 0, 1),
        Number("to", "partial_high", settings.partial_high, 0, 1),
        Toggle(
            "Bands", lambda on: {"bands": on} | ({"rounds": rounds} if on else {}), settings.bands
        ),
    ]


def _folds(ask: Asker, review: Review) -> Panel:
    metric, names = main_metric(review.data, review.settings.fold_metric), review.data.names
    found, label = fold_values(ask, review, metric), words.in_sentence(metric, review)
    places = np.arange(len(found.folds), dtype=float)
    marks: list[Mark] = []
    rows = []
    for color, name in enumerate(names):
        values = found.values[name]
        marks += [Line(places, values, color, name, 1), Points(places, values, color, size=6)]
        pooled = model_scores(ask, review, name).get(metric, undefined("the model gives labels"))
        known = values[~np.isnan(values)]
        numbers = [known.mean() if len(known) else np.nan, *values]
        rows.append(
            [
                model_cell(review, name),
                figure_cell(pooled, interval=False),
                *map(words.number_cell, numbers),
            ]
        )
    finding = ""
    if len(names) > 1:
        (a, b), test = review.pair, found.test(*review.pair)
        p = (
            f"undefined, because {test.p.reason}"
            if test.p.value is None
            else words.p_text(test.p.value)
        )
        finding = (
            f"Over {len(places)} folds, the {label} of '{b}' minus '{a}' is "
            f"{words.with_interval(test.difference, True)}; corrected t-test p {p}."
        )
    folds = [value_text(fold.conditions[0]) for fold in found.folds]
    y = Axis.around(label_of(metric, review), *found.values.values())
    plot = Plot(Axis.of_names(folds, flipped=False), y, tuple(marks))
    return Panel(finding, (plot,), (Grid(("Model", "Pooled", "Mean of folds", *folds), rows),))


def _fold_controls(ask: Asker, review: Review) -> list[Control]:
    metric = main_metric(review.data, review.settings.fold_metric)
    return [words.metric_choice(review, "fold_metric", metric, directed=False)]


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
DOMINANCE = Analysis("dominance", "Which curve leads?", _dominance, _dominance_controls)
FOLDS = Analysis(
    "folds",
    "By fold",
    _folds,
    _fold_controls,
    "Folds share training rows, so they are compared by Nadeau and Bengio's corrected t-test.",
)
