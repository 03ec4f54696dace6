"""Ranks across datasets, and the tests of them."""

import numpy as np

from modelacc_gui.analyses.datasets.ranked import Ranked, dataset_scores, ranked
from modelacc_gui.analyses.metric_names import metric_choice
from modelacc_gui.errors import causes
from modelacc_gui.metrics.uncertainty.estimate import ALPHA
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.column_values import column_kinds, segment_columns
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import DatasetSettings
from modelacc_gui.tasks.scoring import directed_metric
from modelacc_gui.views.formatting import amount_cell, number_cell, p_cell, p_text
from modelacc_gui.views.marks import (
    Axis,
    Heat,
    Mark,
    Plot,
    Points,
    Strokes,
    floats,
)
from modelacc_gui.views.panel import Analysis, Cell, Choice, Control, Grid, Panel, as_options
from modelacc_gui.wording import and_list, counted, shorten


def _ranked(ask: Asker, review: Review) -> Ranked:
    return ask(ranked(dataset_scores(ask, review)))


def _losses(found: Ranked, best: int) -> list[tuple[str, list[str]]]:
    """The datasets on which this model is beaten, each with those that beat it, best first."""
    table = found.table
    losses = []
    for name, ranks in zip(table.datasets, found.ranks.ranks, strict=True):
        if ahead := [
            table.models[m] for m in np.argsort(ranks, kind="stable") if ranks[m] < ranks[best]
        ]:
            losses.append((name, ahead))
    return losses


def _verdict(found: Ranked) -> tuple[str, str]:
    """The answer, and the evidence for it."""
    table = found.table
    means = found.ranks.mean_ranks
    best = int(means.argmin())
    p = found.ranks.friedman["p"].value
    tied = [f"'{table.models[m]}'" for m in np.flatnonzero(means == means[best])]
    lead = f"{tied[0]} has" if len(tied) == 1 else f"{and_list(tied)} share"
    answer = f"{lead} the best mean rank ({means[best]:.2f}) over {len(table.datasets)} datasets."
    sentences = []
    if p is None or p >= ALPHA:
        test = "" if p is None else f" (Friedman p {p_text(p)})"
        sentences.append(
            f"No difference between the models is shown{test}, which does not make them equal."
        )
    else:
        duels = [d for d in found.ranks.duels if best in (d.a, d.b) and d.holm_p < ALPHA]
        beaten = [
            f"'{table.models[d.a + d.b - best]}'"
            for d in duels
            if (d.wins > d.losses) == (d.a == best)
        ]
        pairs = (
            f"{tied[0]} is shown to beat {and_list(beaten)}"
            if beaten
            else f"no pair shows {tied[0]} ahead"
        )
        sentences.append(
            f"The models differ (Friedman p {p_text(p)}), and {pairs} after Holm's adjustment."
        )
    losses = [f"{dataset} (to {and_list(ahead, 1)})" for dataset, ahead in _losses(found, best)]
    where = f"It loses on {counted(len(losses), 'dataset')}: {and_list(losses, 3)}."
    sentences.append(where if losses else "It is never beaten on these datasets.")
    return answer, " ".join(sentences)


def _heat_map(ask: Asker, review: Review) -> Panel:
    found = _ranked(ask, review)
    table = found.table
    order = np.argsort(found.ranks.mean_ranks, kind="stable")
    ranks = found.ranks.ranks[:, order]
    scores = table.scores[:, order]
    models = [table.models[m] for m in order]
    (height, width) = ranks.shape
    box = (-0.5, width - 0.5, -0.5, height - 0.5)
    heat = Heat((width - ranks) / (width - 1), box, lambda row, column: f"{ranks[row, column]:g}")

    def readout(x: float, y: float) -> str:
        row = int(np.clip(round(y), 0, height - 1))
        column = int(np.clip(round(x), 0, width - 1))
        return (
            f"{models[column]} on {table.datasets[row]}: {table.metric} {scores[row, column]:.6g}"
        )

    x = Axis.of_names(models, "Rank on each dataset (1 is best)", False)
    y = Axis.of_names(list(table.datasets))
    rows = [
        [Cell(name), *map(number_cell, row)]
        for name, row in zip(table.datasets, scores.tolist(), strict=True)
    ]
    answer, evidence = _verdict(found)
    return Panel(
        answer=answer,
        detail=evidence,
        plots=(Plot(x, y, (heat,), readout=readout),),
        footnote=causes(table.warnings),
        behind=Grid(("Dataset", *models), rows),
    )


def _controls(ask: Asker, review: Review) -> list[Control]:
    settings = review.settings
    controls = []
    if data := review.predictions:
        kinds = ask(column_kinds(data.table))
        columns = as_options(
            name for name in segment_columns(ask, data) if not kinds[name].is_binned
        )
        other = "the table" if review.datasets else "nothing"
        if review.dataset_files:
            other = "the files"
        controls.append(
            Choice(
                "Datasets from",
                DatasetSettings.column,
                settings.datasets.column,
                ((None, other), *columns),
            )
        )
    is_split = data and settings.datasets.column is not None
    if source := data if is_split else next(iter(review.dataset_files), None):
        metric = directed_metric(source, settings.datasets.metric)
        controls.append(
            metric_choice(Review(source, settings=settings), DatasetSettings.metric, metric)
        )
    return list(controls)


def _critical_difference(found: Ranked) -> Plot:
    """One row for each model, so that twenty names stay legible."""
    means = found.ranks.mean_ranks
    reach = found.ranks.critical_difference
    order = np.argsort(means, kind="stable")
    x = means[order]
    y = np.arange(len(order), dtype=float)
    marks: list[Mark] = []
    step = 0.03 * (len(x) + reach)
    edge = min(1, x[0] - reach / 2) - step
    for n, (low, high) in enumerate(found.ranks.cliques()):
        rows = np.flatnonzero((x >= low) & (x <= high))
        at = floats(edge - step * n)
        label = "" if n else f"Not told apart (critical difference {reach:.2f})"
        marks.append(
            Strokes(
                x0=at,
                y0=floats(rows[0] - 0.2),
                x1=at,
                y1=floats(rows[-1] + 0.2),
                color="ink",
                label=label,
                width=4,
            )
        )
    marks += [Strokes(x - reach / 2, y, x + reach / 2, y, "accent"), Points(x, y, "accent")]
    left = edge - step * len(found.ranks.cliques())
    right = max(len(x), x[-1] + reach / 2) + step
    ticks = tuple((float(rank), str(rank)) for rank in range(1, len(x) + 1))
    names = [f"{shorten(found.table.models[m], 18)}  {means[m]:.2f}" for m in order]
    return Plot(Axis("Mean rank", left, right, ticks), Axis.of_names(names), tuple(marks))


def _tests(ask: Asker, review: Review) -> Panel:
    found = _ranked(ask, review)
    ranks = found.ranks
    models = found.table.models
    standings = [
        [Cell(name), Cell(f"{mean:.2f}", mean), amount_cell(wins)]
        for name, mean, wins in zip(models, ranks.mean_ranks.tolist(), ranks.wins, strict=True)
    ]
    duels = [
        [
            Cell(models[d.a]),
            Cell(models[d.b]),
            Cell(f"{d.wins}–{d.ties}–{d.losses}"),
            p_cell(d.wilcoxon_p),
            p_cell(d.holm_p),
        ]
        for d in ranks.duels
    ]
    best = int(ranks.mean_ranks.argmin())
    losses = [[Cell(dataset), Cell(", ".join(ahead))] for dataset, ahead in _losses(found, best)]
    tests = []
    for name, statistic, p in (
        ("Friedman χ²", "chi2", "p"),
        ("Iman-Davenport F", "iman_davenport_f", "iman_davenport_p"),
    ):
        value = ranks.friedman[statistic]
        chance = ranks.friedman[p].value or 0.0
        tests.append(
            f"{name} is undefined: {value.reason}."
            if value.value is None
            else f"{name} {value.value:.2f}, p {p_text(chance)}."
        )
    grids = (
        Grid(("A", "B", "Win–tie–loss", "Wilcoxon p", "Holm p"), duels, "Pairs"),
        Grid(("Model", "Mean rank", "Best on"), standings, "Standings"),
        Grid(("Dataset", f"Ahead of {models[best]}"), losses, "Where the winner loses"),
    )
    shown = sum(duel.holm_p < ALPHA for duel in ranks.duels)
    return Panel(
        answer=f"A difference is shown in {shown} of {counted(len(duels), 'pair')}.",
        detail=" ".join(["That is by Holm's p.", *tests]),
        plots=(_critical_difference(found),),
        grids=grids,
    )


RANKS = Analysis("ranks", "Does the winner win everywhere?", _heat_map, _controls)
RANK_TESTS = Analysis(
    "rank_tests",
    "Critical difference and pairs",
    _tests,
    method="Ranks are compared as Demšar (2006) describes: Friedman's test corrected for ties, "
    "Iman and Davenport's F, Nemenyi's critical difference, and Wilcoxon's signed-rank test with "
    "Holm's adjustment. Models whose bars overlap are not told apart by the critical difference.",
)
