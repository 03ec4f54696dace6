"""Where each model's ROC curve leads."""

import numpy as np

from modelacc_gui.analyses.compare.comparison import compare
from modelacc_gui.analyses.compare.verdicts import curves_sentence, leads_sentence
from modelacc_gui.analyses.merit import pair_of
from modelacc_gui.analyses.threshold.curve_panels import ROC_AXES, bands, roc_lines
from modelacc_gui.metrics.binary import curves
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.scores.one_class import roc, scored_models
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import AUTOMATIC_ROUNDS, ModelOnRows, Review
from modelacc_gui.review.state.settings import BootstrapSettings, CompareSettings
from modelacc_gui.views.formatting import model_cell, number_cell
from modelacc_gui.views.marks import Line, Plot, rectangle
from modelacc_gui.views.panel import Analysis, Cell, Control, Grid, Number, Panel, Toggle
from modelacc_gui.wording import digits


@question("Wrapping the convex hull")
def _hull(ask: Asker, judged_models: tuple[ModelOnRows, ...]) -> Line:
    hull = curves.convex_hull([ask(roc(judged)) for judged in judged_models])
    return Line(hull.x, hull.y, "ink", "Convex hull", 1, dash=2)


@question("Measuring the partial area")
def _partial_auc(ask: Asker, judged: ModelOnRows, low: float, high: float) -> float:
    return curves.partial_auc(ask(roc(judged)), low, high)


def _dominance(ask: Asker, review: Review) -> Panel:
    judged_models = tuple(scored_models(ask, review))
    settings = review.settings
    low, high = sorted((settings.compare.partial_low, settings.compare.partial_high))
    sentences = []
    stretches = None
    if len(review.data.names) > 1 and (
        found := compare(ask, review, *pair_of(ask, review)).dominance
    ):
        a, b = pair_of(ask, review)
        sentences = [curves_sentence(a, b, found)]
        leads = [(*r, a) for r in found.a_leads] + [(*r, b) for r in found.b_leads]
        listed = [
            [Cell(name), *map(number_cell, (start, end))]
            for start, end, name in sorted(sorted(leads, key=lambda r: r[0] - r[1])[:12])
        ]
        stretches = Grid(("Leader", "From FP rate", "To"), listed, "Widest leads")
        if found.verdict == "cross":
            sentences += map(leads_sentence, (a, b), (found.a_leads, found.b_leads))
    shade = rectangle((low, high, 0, 1), "muted", 0.12)
    lines = (
        *bands(ask, review, "roc_band"),
        *ask(roc_lines(judged_models)),
        ask(_hull(judged_models)),
    )
    areas = ask.each(_partial_auc(judged, low, high) for judged in judged_models)
    rows = [
        [
            model_cell(review, s.name),
            *map(number_cell, (area, area / (high - low or np.nan))),
        ]
        for s, area in zip(judged_models, areas, strict=True)
    ]
    grid = Grid(
        ("Model", f"Partial AUC, {digits(low)} to {digits(high)}", "Mean recall there"), rows
    )
    return Panel(
        answer=next(iter(sentences), ""),
        detail=" ".join(sentences[1:]),
        plots=(Plot(*ROC_AXES, lines, (shade,)),),
        grids=(grid,),
        behind=stretches,
    )


def _dominance_controls(ask: Asker, review: Review) -> list[Control]:
    settings = review.settings
    rounds = review.resampling.rounds or AUTOMATIC_ROUNDS
    return [
        Number("Partial AUC from", CompareSettings.partial_low, settings.compare.partial_low),
        Number("to", CompareSettings.partial_high, settings.compare.partial_high),
        Toggle(
            "Bands",
            lambda on: (
                CompareSettings.bands.to(on)
                | (BootstrapSettings.rounds.to(rounds) if on else Change())
            ),
            settings.compare.bands,
        ),
    ]


DOMINANCE = Analysis("dominance", "Which curve leads?", _dominance, _dominance_controls)
