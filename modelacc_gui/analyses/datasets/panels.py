"""Ranks across datasets, and the tests of them."""

import numpy as np

from modelacc_gui.analyses.datasets.ranked import Ranked, dataset_scores, ranked
from modelacc_gui.analyses.metric_names import metric_choice
from modelacc_gui.analyses.score_choice import dataset_score_choice
from modelacc_gui.errors import causes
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
from modelacc_gui.wording import and_list, counted, digits, shorten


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


def _standing(found: Ranked, best: int) -> str:
    """The one verdict, which both docks give."""
    models = found.table.models
    shown = found.ranks.shown
    if not shown and found.ranks.are_uneven and len(models) > 2:
        return "No one model surely beats another, though the ranks as a whole are uneven."
    if not shown:
        return "The ranks could differ by chance alone, which does not make the models equal."
    beaten = [
        f"'{models[duel.a + duel.b - best]}'"
        for duel in shown
        if best in (duel.a, duel.b) and (duel.wins > duel.losses) == (duel.a == best)
    ]
    if not beaten:
        return f"Some models differ, but '{models[best]}' does not surely beat any."
    if len(beaten) == len(models) - 1 and len(beaten) > 1:
        return f"'{models[best]}' surely beats all the others."
    return f"'{models[best]}' surely beats {and_list(beaten)}."


def _verdict(found: Ranked) -> tuple[str, str]:
    """The answer, and the evidence for it."""
    table = found.table
    means = found.ranks.mean_ranks
    best = int(means.argmin())
    tied = [f"'{table.models[m]}'" for m in np.flatnonzero(means == means[best])]
    lead = f"{tied[0]} has" if len(tied) == 1 else f"{and_list(tied)} share"
    answer = f"{lead} the best mean rank ({means[best]:.2f}) over {len(table.datasets)} datasets."
    sentences = [_standing(found, best)]
    losses = [f"{dataset} (to {and_list(ahead, 1)})" for dataset, ahead in _losses(found, best)]
    who = "It" if len(tied) == 1 else tied[0]
    where = f"{who} loses on {counted(len(losses), 'dataset')}: {and_list(losses, 3)}."
    sentences.append(where if losses else f"{who} is never beaten on these datasets.")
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
        score = digits(scores[row, column])
        return f"{models[column]} on {table.datasets[row]}: {table.metric} {score}"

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
    controls: list[Control] = []
    if data := review.predictions:
        kinds = ask(column_kinds(data.table))
        columns = as_options(
            name for name in segment_columns(ask, data) if not kinds[name].is_binned
        )
        other = "the table" if review.datasets else "choose…"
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
    elif review.datasets:
        controls += dataset_score_choice(review.datasets)
    return controls


def _mean_ranks(found: Ranked) -> Plot:
    """One row for each model, so that twenty names stay legible."""
    means = found.ranks.mean_ranks
    runs = found.ranks.level_runs()
    order = np.argsort(means, kind="stable")
    x = means[order]
    y = np.arange(len(order), dtype=float)
    marks: list[Mark] = []
    step = 0.04 * len(x)
    edge = 1 - step
    for n, (first, last) in enumerate(runs):
        at = floats(edge - step * n)
        label = "" if n else "Not told apart"
        marks.append(
            Strokes(
                x0=at,
                y0=floats(first - 0.2),
                x1=at,
                y1=floats(last + 0.2),
                color="ink",
                label=label,
                width=4,
            )
        )
    marks.append(Points(x, y, "accent"))
    left = edge - step * len(runs)
    right = len(x) + step
    ticks = tuple((float(rank), str(rank)) for rank in range(1, len(x) + 1))
    names = [f"{shorten(found.table.models[m], 18)}  {means[m]:.2f}" for m in order]
    return Plot(Axis("Mean rank", left, right, ticks), Axis.of_names(names), tuple(marks))


def _tests(ask: Asker, review: Review) -> Panel:
    found = _ranked(ask, review)
    ranks = found.ranks
    models = found.table.models
    shown = ranks.shown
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
            Cell("yes" if d in shown else "not surely"),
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
            f"{name} has no value: {value.reason}."
            if value.value is None
            else f"{name} {value.value:.2f}, p {p_text(chance)}."
        )
    grids = (
        Grid(("A", "B", "Win–tie–loss", "Wilcoxon p", "Holm p", "Differ"), duels, "Pairs"),
        Grid(("Model", "Mean rank", "Best on"), standings, "Standings"),
        Grid(("Dataset", f"Ahead of {models[best]}"), losses, "Where the winner loses"),
    )
    return Panel(
        answer=_standing(found, best),
        detail=f"The gap is beyond chance in {len(shown)} of {counted(len(duels), 'pair')}.",
        footnote=" ".join(tests),
        plots=(_mean_ranks(found),),
        grids=grids,
    )


RANKS = Analysis("ranks", "Does the winner win everywhere?", _heat_map, _controls)
RANK_TESTS = Analysis(
    "rank_tests",
    "Mean ranks and pairs",
    _tests,
    method="A pair differs if Friedman's test, corrected for ties, and Wilcoxon's signed-rank test "
    "with Holm's adjustment both reject at 5% (Demšar 2006). A bar joins models of which no pair "
    "differs.",
)
