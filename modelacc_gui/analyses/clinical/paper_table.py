"""One table of every model's figures, over all rows and in each segment, under clinical names."""

from modelacc_gui.analyses.clinical.abstentions import abstention_cases
from modelacc_gui.analyses.clinical.events import events_in
from modelacc_gui.analyses.segments.breakdown import BINS, breakdown, segment_columns_of
from modelacc_gui.metrics.binary.predictive_values import at_prevalence
from modelacc_gui.metrics.calibration.smooth import ENOUGH_EVENTS
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Scores
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.column_values import segment_columns
from modelacc_gui.review.questions.filtering import describe, restricted
from modelacc_gui.review.scores.thresholds import chosen_threshold
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import DecisionSettings, SegmentSettings
from modelacc_gui.tasks.scoring import NOT_GIVEN, model_scores, rules_of
from modelacc_gui.tasks.survival import horizon_text
from modelacc_gui.views.formatting import class_rows, figure_cell, rough, whole_percent
from modelacc_gui.views.panel import (
    Analysis,
    Cell,
    Choice,
    Control,
    Grid,
    Number,
    Panel,
    as_options,
)
from modelacc_gui.wording import counted, digits

Figures = dict[str, Estimate]
"""One model's, by their titles."""

_AT_A_THRESHOLD = {
    "recall": "Sensitivity",
    "specificity": "Specificity",
    "precision": "PPV",
    "npv": "NPV",
}
_OTHERS = {
    "lr_positive": "LR+",
    "lr_negative": "LR−",
    "roc_auc": "AUC",
    "harrell_c": "Harrell's C",
    "uno_c": "Uno's C",
    "observed_expected": "Observed / expected",
    "calibration_slope": "Calibration slope",
    "calibration_intercept": "Calibration intercept",
}
_MOST_SEGMENTS = 12


def _titled(review: Review, scores: Scores) -> Figures:
    figures = {title: scores[key] for key, title in _AT_A_THRESHOLD.items()}
    if (prevalence := review.settings.decision.prevalence) is not None:
        for key, figure in at_prevalence(scores, prevalence).items():
            figures[f"{_AT_A_THRESHOLD[key]} at {digits(100 * prevalence)}% prevalence"] = figure
    return figures | {title: scores[key] for key, title in _OTHERS.items() if key in scores}


def _of_abstentions(ask: Asker, review: Review, model: str) -> Figures:
    cases = abstention_cases(ask, review, model)
    if not cases:
        return {}
    figures = {"Share with an answer": cases["answers"]["coverage"]}
    for key in ("recall", "specificity"):
        figures[f"{_AT_A_THRESHOLD[key]}, best case"] = cases["best_case"][key]
        figures[f"{_AT_A_THRESHOLD[key]}, worst case"] = cases["worst_case"][key]
    return figures


def _lines(models: list[Figures]) -> list[list[Cell]]:
    """A figure that no model has gets no line, unless it is one that every test should have."""
    lines = []
    for title in dict.fromkeys(title for figures in models for title in figures):
        own = [figures.get(title, NOT_GIVEN) for figures in models]
        if title in _AT_A_THRESHOLD.values() or any(each.value is not None for each in own):
            lines.append([Cell(title), *map(figure_cell, own)])
    return lines


def _cut_off(ask: Asker, review: Review, model: str) -> Cell:
    if not review.one_class(model).has_scores:
        return Cell("its own labels", color="muted")
    threshold = chosen_threshold(ask, review, model)
    relation = "≤" if threshold.units.is_reversed else "≥"
    return Cell(f"{relation} {rough(threshold.shown)}", tip=f"It is {threshold.why}.")


def _size(rows: float, events: float) -> str:
    return f"{counted(rows, 'row')}, {counted(events, 'event')}"


def _segment_lines(ask: Asker, review: Review) -> tuple[list[list[Cell]], str]:
    """The largest segments' lines, and what must be said of them."""
    columns = segment_columns_of(review)
    if not columns:
        return [], ""
    segments = ask(breakdown(rules_of(ask, review), columns, BINS, review.resampling))
    largest = sorted(segments, key=lambda segment: -segment.rows)[:_MOST_SEGMENTS]
    lines = []
    few = 0
    for segment in [each for each in segments if each in largest]:
        within = replace(review.scope, filters=(*review.scope.filters, *segment.conditions))
        events, others = ask(events_in(within, review.positive))
        few += min(events, others) < ENOUGH_EVENTS
        heading = [Cell(describe(segment.conditions), color="accent")]
        lines.append(
            heading + [Cell(_size(segment.rows, events), color="muted")] * len(review.data.names)
        )
        lines += _lines([_titled(review, segment.scores[name]) for name in review.data.names])
    notes = []
    if few:
        verb = "has" if few == 1 else "have"
        notes.append(f"{few} of the segments {verb} under {ENOUGH_EVENTS} events or non-events.")
    if len(segments) > len(largest):
        notes.append(f"These are the {len(largest)} largest of {len(segments):,} segments.")
    return lines, " ".join(notes)


def _answer(review: Review, scores: Scores) -> str:
    found, cleared = scores["recall"].value, scores["specificity"].value
    if found is None or cleared is None:
        return "The rows in view are all of one class."
    what = f"the {class_rows(review.data, review.positive)}"
    if review.data.traits.has_follow_up:
        what = f"the rows with the event by {horizon_text(review)}"
    return (
        f"'{review.model}' finds {whole_percent(found)} of {what}, and clears "
        f"{whole_percent(cleared)} of the others."
    )


def _too_few(events: float, others: float) -> str:
    if min(events, others) >= ENOUGH_EVENTS:
        return ""
    few = counted(events, "event") if events <= others else counted(others, "non-event")
    return f"With only {few}, the figures are rough: a validation needs {ENOUGH_EVENTS}."


def _show(ask: Asker, review: Review) -> Panel:
    names = review.data.names
    scores = {name: model_scores(ask, review, name) for name in names}
    events, others = ask(events_in(review.scope, review.positive))
    size = Cell(_size(restricted(ask, review.scope).sample.cases, events), color="muted")
    lines = [
        [Cell("All rows", color="accent"), *[size] * len(names)],
        [Cell("Cut-off"), *(_cut_off(ask, review, name) for name in names)],
        *_lines([_titled(review, scores[n]) | _of_abstentions(ask, review, n) for n in names]),
    ]
    segments, about_segments = _segment_lines(ask, review)
    notes = [_too_few(events, others), about_segments]
    if review.data.with_abstentions is not None:
        notes.append(
            "The best case counts each indeterminate result as right, and the worst as wrong."
        )
    own = scores[review.model]["recall"]
    if own.value is not None and own.interval is None and not review.resampling.rounds:
        notes.append("With weights, most intervals need the bootstrap.")
    grid = Grid(("Figure (95% interval)", *names), [*lines, *segments], essential=1 + len(names))
    return Panel(
        answer=_answer(review, scores[review.model]),
        detail=" ".join(filter(None, notes)),
        grids=(grid,),
    )


def _at_percent(typed: float | None) -> Change:
    return DecisionSettings.prevalence.to(None if typed is None else typed / 100)


def _by(column: str | None) -> Change:
    return SegmentSettings.by.to(column) | SegmentSettings.also_by.to(None)


def _controls(ask: Asker, review: Review) -> list[Control]:
    share = review.settings.decision.prevalence
    shown = None if share is None else 100 * share
    controls: list[Control] = [
        Number("Also at a prevalence of (%)", _at_percent, shown, (1e-6, 99.9999), blank="none")
    ]
    chosen = segment_columns_of(review)
    if columns := dict.fromkeys([*segment_columns(ask, review.data), *chosen]):
        options = ((None, "nothing"), *as_options(columns))
        controls.append(Choice("by", _by, next(iter(chosen), None), options))
    return controls


PAPER_TABLE = Analysis(
    "paper_table",
    "Table for a paper",
    _show,
    _controls,
    "A likelihood ratio's interval is on the log scale. Predictive values at another prevalence "
    "follow by Bayes' rule, and assume that sensitivity and specificity would stay the same.",
)
