"""Performance against complexity, and the simplest of the equally good."""

from dataclasses import replace
from functools import partial

import numpy as np

from modelacc_gui.analyses.choose.razor import fold_razor, recommend
from modelacc_gui.analyses.metric_names import in_sentence, label_of, metric_choice
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.estimate import Z95
from modelacc_gui.metrics.occam import Candidate, Razor
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.review import Review
from modelacc_gui.review.setting import Change
from modelacc_gui.review.settings import ChooseSettings
from modelacc_gui.tasks.scoring import directed_metric
from modelacc_gui.views.formatting import number, number_cell, with_interval
from modelacc_gui.views.marks import Axis, Line, Mark, Plot, Points, Rule, Strokes, Text, floats
from modelacc_gui.views.panel import Analysis, Cell, Control, Grid, Number, Panel, button


def complexity_axis(label: str, levels: Floats) -> tuple[Floats, Axis]:
    """Positions for the levels, on a log scale when they span orders of magnitude."""
    known = levels[np.isfinite(levels)] if np.isfinite(levels).any() else floats(1)
    is_wide = known.min() > 0 and known.max() / known.min() > 40
    places = np.log10(levels) if is_wide else levels
    ends = np.log10(known) if is_wide else known
    places = np.where(np.isfinite(places), places, ends.max() + (np.ptp(ends) / 4 or 1))
    axis = Axis.around(label + " (log scale)" * bool(is_wide), places, margin=0.1)
    ticks = {float(p): f"{level:,.10g}" for p, level in zip(places, levels, strict=True)}
    return places, replace(axis, ticks=tuple(sorted(ticks.items())))


def _name(candidate: Candidate) -> str:
    return f"'{candidate.name}'" if candidate.name else f"{candidate.complexity:g}"


def _panel(
    razor: Razor, finding: str, x_label: str, y_label: str, models: tuple[str, ...]
) -> Panel:
    """`models` gives the colours; without it the candidates form one curve."""
    candidates = razor.candidates
    x, x_axis = complexity_axis(x_label, floats([c.complexity for c in candidates]))
    y, half = floats([c.mean for c in candidates]), floats([c.se for c in candidates])
    half *= Z95 if models else 1
    joined = sorted(
        map(candidates.index, razor.front if models else candidates), key=lambda n: x[n]
    )
    marks: list[Mark] = [
        Rule(razor.limit, False, "good", "Good enough"),
        Line(
            x[joined],
            y[joined],
            "muted" if models else 0,
            "Pareto front" if models else "Mean ± 1 SE",
            1.5,
        ),
    ]
    rows = []
    for n, candidate in enumerate(candidates):
        color, at = models.index(candidate.name) if models else 0, slice(n, n + 1)
        marks += [
            Strokes(x[at], (y - half)[at], x[at], (y + half)[at], color),
            Points(x[at], y[at], color),
        ]
        if models:
            marks.append(Text(x[n], y[n] + half[n], candidate.name, "ink"))
        is_in = {"chosen": razor.chosen, "best": razor.best}
        remarks = [remark for remark, which in is_in.items() if which is candidate]
        remarks += ["Pareto front"] * (candidate in razor.front and not remarks)
        rows.append(
            [
                Cell(candidate.name, color=color if models else None),
                Cell(f"{candidate.complexity:,.10g}", candidate.complexity),
                *map(number_cell, (candidate.mean, candidate.se)),
                Cell(", ".join(remarks)),
            ]
        )
    chosen = candidates.index(razor.chosen)
    marks.append(Points(x[[chosen]], y[[chosen]], "good", "Chosen", 18, hollow=True))
    skip = not any(candidate.name for candidate in candidates)
    columns = ("Model", x_label, y_label, "Standard error", "Verdict")[skip:]
    grid = Grid(columns, [row[skip:] for row in rows], current=chosen)
    y_axis = Axis.around(y_label, y - half, y + half, razor.limit, margin=0.14)
    return Panel(finding, (Plot(x_axis, y_axis, tuple(marks)),), (grid,))


def _reason(razor: Razor, what: str, metric: str) -> str:
    best, chosen = razor.best, razor.chosen
    if chosen is best:
        return (
            f"Choose {what}{_name(best)}: it has the best {metric} "
            f"({number(best.mean)}), and nothing "
            f"simpler is within one standard error ({number(best.se)}) of it."
        )
    return (
        f"Choose {what}{_name(chosen)}: it is the simplest whose {metric} "
        f"({number(chosen.mean)}) is "
        f"within one standard error of the best, {what}{_name(best)} "
        f"({number(best.mean)} ± {number(best.se)})."
    )


def _models(ask: Asker, review: Review) -> Panel:
    found, margin = recommend(ask, review), review.settings.choose.margin
    razor, metric = found.razor, in_sentence(found.metric, review)
    if margin is None:
        finding = _reason(razor, "", metric)
    elif found.shortfall and found.shortfall.interval:
        finding = (
            f"Choose {_name(razor.chosen)}: it is the simplest that is shown to lose no more than "
            f"{margin:g} in {metric} to the best, {_name(razor.best)}. It loses "
            f"{with_interval(found.shortfall)}."
        )
    else:
        finding = (
            f"Choose {_name(razor.best)}: it has the best {metric}, and no simpler "
            f"model is shown to "
            f"be within {margin:g} of it."
        )
    label = label_of(found.metric, review) + ", mean of folds" * found.by_folds
    return _panel(razor, finding, "Complexity", label, review.data.names)


def _with_complexity(review: Review, name: str, value: float | None) -> Change:
    others = {
        model: given
        for model, given in review.settings.choose.complexities.items()
        if model != name
    }
    return ChooseSettings.complexities.to(others if value is None else others | {name: value})


def _controls(ask: Asker, review: Review) -> list[Control]:
    settings, names = review.settings, review.data.names
    in_order = {name: float(place) for place, name in enumerate(names, 1)}
    return [
        metric_choice(
            review, ChooseSettings.metric, directed_metric(review.data, settings.choose.metric)
        ),
        Number("Margin", ChooseSettings.margin, settings.choose.margin, blank="1 SE"),
        button("Simplest first, as listed", ChooseSettings.complexities.to(in_order)),
        *(
            Number(
                name,
                partial(_with_complexity, review, name),
                settings.choose.complexities.get(name),
                blank="size",
            )
            for name in names
        ),
    ]


def _validation(ask: Asker, review: Review) -> Panel:
    if (folds := review.folds) is None:
        raise Unavailable("Open a table of fold scores by complexity, such as a saved cv_results_.")
    razor, column = fold_razor(folds), folds.roles.complexity or ""
    what = "" if all(c.name for c in razor.candidates) else f"{column} "
    return _panel(razor, _reason(razor, what, folds.metric), column, folds.metric, ())


_RULE = (
    "The one-standard-error rule takes the simplest candidate whose mean is within the best one's "
    "standard error of the best. It is a rule of thumb, not a test."
)
RAZOR = Analysis(
    "razor",
    "Occam's razor: the simplest of the equally good",
    _models,
    _controls,
    f"{_RULE} With a margin, the whole paired 95% interval of the loss must lie within it.",
)
VALIDATION = Analysis("validation", "Validation curve", _validation, method=_RULE)
