"""Performance against complexity, and the simplest of the equally good."""

from functools import partial

from modelacc_gui.analyses.choose.razor import Recommendation, has_folds, recommend
from modelacc_gui.analyses.choose.rule import RULES, rule_choice, rule_in_force
from modelacc_gui.analyses.metric_names import in_sentence, metric_choice
from modelacc_gui.metrics.compare.occam import Razor
from modelacc_gui.metrics.uncertainty.estimate import Z95
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ChooseSettings
from modelacc_gui.tasks.scoring import directed_metric
from modelacc_gui.views.formatting import model_cell, number, number_cell, with_interval
from modelacc_gui.views.marks import (
    Axis,
    Line,
    Mark,
    Plot,
    Points,
    Rule,
    Strokes,
    Text,
    complexity_axis,
    floats,
)
from modelacc_gui.views.panel import Analysis, Cell, Control, Grid, Number, Panel, button
from modelacc_gui.wording import digits


def _plot(razor: Razor, label: str, models: tuple[str, ...]) -> Plot:
    candidates = razor.candidates
    x, x_axis = complexity_axis("Complexity", floats([each.complexity for each in candidates]))
    y = floats([each.mean for each in candidates])
    half = Z95 * floats([each.se for each in candidates])
    front = [candidates.index(each) for each in razor.front]
    marks: list[Mark] = [
        Rule(razor.limit, False, "good", "Good enough"),
        Line(x[front], y[front], "muted", "Best for its complexity", width=1.5),
    ]
    for n, candidate in enumerate(candidates):
        color = models.index(candidate.name)
        marks += [
            Strokes(x[[n]], (y - half)[[n]], x[[n]], (y + half)[[n]], color),
            Points(x[[n]], y[[n]], color),
            Text(x[n], y[n] + half[n], candidate.name, "ink"),
        ]
    chosen = [candidates.index(razor.chosen)]
    marks.append(Points(x[chosen], y[chosen], "good", "Chosen", size=18, hollow=True))
    return Plot(
        x_axis, Axis.around(label, y - half, y + half, razor.limit, margin=0.14), tuple(marks)
    )


def _grid(razor: Razor, label: str, review: Review) -> Grid:
    remarks = dict.fromkeys(razor.front, "best for its complexity") | {
        razor.best: "best",
        razor.chosen: "chosen",
    }
    rows = [
        [
            model_cell(review, each.name),
            Cell(digits(each.complexity, 10), each.complexity),
            number_cell(each.mean),
            number_cell(each.se),
            Cell(remarks.get(each, "")),
        ]
        for each in razor.candidates
    ]
    return Grid(
        ("Model", "Complexity", label, "Standard error", "Verdict"),
        rows,
        current=razor.candidates.index(razor.chosen),
    )


def _reason(found: Recommendation, review: Review) -> str:
    best = found.razor.best
    chosen = found.razor.chosen
    metric = in_sentence(found.metric, review)
    if found.by_folds:
        metric += " over the folds"
    margin = review.settings.choose.margin
    if margin is not None and found.shortfall:
        return (
            f"It is the simplest that surely loses no more than {digits(margin)} in {metric} to "
            f"the best, '{best.name}'. It loses {with_interval(found.shortfall)}."
        )
    if margin is not None:
        return (
            f"It has the best {metric}, and no simpler model is surely within "
            f"{digits(margin)} of it."
        )
    if chosen is best and found.rule == "paired":
        return f"It has the best {metric} ({number(best.mean)}), and nothing simpler is as good."
    if chosen is best:
        return (
            f"It has the best {metric} ({number(best.mean)}), and every simpler model trails it "
            f"by more than its standard error ({number(best.se)})."
        )
    among = "equally good one" if found.rule == "paired" else "one"
    return (
        f"It is the simplest {among} whose {metric} ({number(chosen.mean)}) is within one "
        f"standard error of the best, '{best.name}' ({number(best.mean)} ± {number(best.se)})."
    )


def _models(ask: Asker, review: Review) -> Panel:
    found = recommend(ask, review)
    label = review.metric(found.metric).label
    if found.by_folds:
        label += ", mean of folds"
    return Panel(
        answer=f"Choose '{found.razor.chosen.name}'.",
        detail=f"{_reason(found, review)} {found.remark}".strip(),
        plots=(_plot(found.razor, label, review.data.names),),
        grids=(_grid(found.razor, label, review),),
    )


def _with_complexity(review: Review, name: str, value: float | None) -> Change:
    others = {
        model: given
        for model, given in review.settings.choose.complexities.items()
        if model != name
    }
    return ChooseSettings.complexities.to(others if value is None else others | {name: value})


def _controls(ask: Asker, review: Review) -> list[Control]:
    settings = review.settings
    names = review.data.names
    in_order = {name: float(place) for place, name in enumerate(names, 1)}
    complexities: list[Control] = [
        Number(
            name,
            partial(_with_complexity, review, name),
            settings.choose.complexities.get(name),
            blank="size",
        )
        for name in names
    ]
    controls = [
        *complexities,
        button("Simplest first, as listed", ChooseSettings.complexities.to(in_order)),
    ]
    if sum(name in settings.choose.complexities for name in names) < 2:
        return controls
    if has_folds(review) and settings.choose.margin is None:
        controls.append(rule_choice(rule_in_force(review, has_folds=True)))
    metric = directed_metric(review.data, settings.choose.metric)
    return [
        *controls,
        metric_choice(review, ChooseSettings.metric, metric),
        Number("Margin", ChooseSettings.margin, settings.choose.margin, blank="auto"),
    ]


RAZOR = Analysis(
    "razor",
    "Occam's razor: the simplest of the equally good",
    _models,
    _controls,
    f"{RULES} With a margin, the whole paired 95% interval of the loss must lie within it.",
)
