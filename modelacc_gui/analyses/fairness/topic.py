"""What fairness adds to the window, the report, the findings and the JSON."""

import math
from itertools import product

import numpy as np

from modelacc_gui.analyses.fairness.ratios import (
    FAIRNESS_RATES,
    FAVOURABLE,
    FEWEST_TRIALS,
    FOUR_FIFTHS,
    Standing,
    disparities,
    groups_in,
    standings_of,
    tested_rates,
)
from modelacc_gui.analyses.metric_names import in_sentence
from modelacc_gui.metrics.uncertainty.estimate import Estimate, undefined
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.column_values import segment_columns
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import DecisionSettings
from modelacc_gui.views.findings import Check, Finding, TooFewRows, each_model, showing
from modelacc_gui.views.formatting import amount_cell, figure_cell, percent, percent_cell
from modelacc_gui.views.marks import Axis, Mark, Plot, Points, Rule, floats, whisker
from modelacc_gui.views.panel import Analysis, Cell, Choice, Control, Grid, Panel, as_options
from modelacc_gui.views.plain_data import Json, plain_count, plain_figures
from modelacc_gui.views.topic import Chapter, Topic
from modelacc_gui.wording import counted

_MOST_SHOWN = 30
_MOST_PLOTTED = 6
_LONGEST_NAME = 16
_WIDEST_PLOTTED = 8.0
_CAVEAT = (
    "Where base rates differ, these measures cannot all be equal. They describe these rows, and "
    "are no legal finding."
)
_OUTCOMES = ((None, "not named"), ("unflagged", "not being flagged"), ("flagged", "being flagged"))
_ERROR_RATES = tuple(key for key in FAIRNESS_RATES if key != "flag_rate")


def _label(review: Review, key: str) -> str:
    return "Favourable rate" if key == FAVOURABLE else review.metric(key).label


def _outcome(review: Review) -> str:
    return dict(_OUTCOMES)[review.settings.decision.favourable]


def _disparity_sentence(
    review: Review, standings: list[Standing], standing: Standing, key: str
) -> str:
    reference = next(each for each in standings if each.is_reference)
    subject = f"The chance of {_outcome(review)} for {standing.group.name} is"
    if key != FAVOURABLE:
        subject = f"The {in_sentence(key, review)} of {standing.group.name} is"
    ratio = standing.ratio(key).value
    own = percent(standing.shares[key].value)
    if ratio is None:
        return f"{subject} {own}, against 0% for {reference.group.name}"
    return (
        f"{subject} {ratio:.2f} times that of {reference.group.name} ({own} against "
        f"{percent(reference.shares[key].value)})"
    )


def _outcome_rate(review: Review) -> str:
    return FAVOURABLE if review.settings.decision.favourable else "flag_rate"


def _cell(standing: Standing, key: str) -> Cell:
    if standing.is_too_few(key) and not standing.is_reference:
        return Cell("too few", tip=f"A rate needs about {FEWEST_TRIALS} rows.", color="muted")
    cell = figure_cell(standing.ratio(key))
    return replace(
        cell,
        tip=f"{percent(standing.shares[key].value)} against "
        f"{percent(standing.reference[key].value)}. {cell.tip}",
    )


def _plot(review: Review, standings: list[Standing]) -> tuple[Plot, ...]:
    """Plot each group's ratios.

    Its axis is fixed, so that the marks move under a drag and the scale does not.
    """
    others = [each for each in standings if not each.is_reference][:_MOST_PLOTTED]
    if not others:
        return ()
    keys = (_outcome_rate(review), *_ERROR_RATES)
    marks: list[Mark] = []
    for (place, key), (color, standing) in product(enumerate(keys), enumerate(others)):
        figure = standing.ratio(key)
        y = place + 0.7 * ((color + 0.5) / len(others) - 0.5)
        if figure.value is not None and not standing.is_too_few(key):
            value, low, high = np.log(
                np.clip(
                    [figure.value, *(figure.interval or [figure.value] * 2)],
                    1 / _WIDEST_PLOTTED,
                    _WIDEST_PLOTTED,
                )
            )
            marks += whisker(Estimate(value, (low, high)), y, "ink" if len(others) == 1 else color)
        if not place:
            marks.append(
                Points(
                    floats([]),
                    floats([]),
                    "ink" if len(others) == 1 else color,
                    standing.group.name,
                )
            )
    line = math.log(FOUR_FIFTHS)
    ticks = tuple(
        (math.log(each), f"{each:g}") for each in (0.125, 0.25, 0.5, 0.8, 1, 1.25, 2, 4, 8)
    )
    x = replace(
        Axis.around(
            "Ratio to the reference",
            -math.log(_WIDEST_PLOTTED),
            math.log(_WIDEST_PLOTTED),
            margin=0.02,
        ),
        ticks=ticks,
    )
    guides = (
        Rule(0, True, dash=0),
        Rule(line, True, "warning", "Four fifths"),
        Rule(-line, True, "warning"),
    )
    return (
        Plot(
            x,
            Axis.of_names([_label(review, key) for key in keys]),
            guides,
            live=tuple(marks),
        ),
    )


def _is_too_few(standings: list[Standing]) -> bool:
    others = [each for each in standings if not each.is_reference]
    return all(each.is_too_few(key) for each in others for key in tested_rates(standings))


def _grid(review: Review, standings: list[Standing], keys: tuple[str, ...], title: str) -> Grid:
    """Each rate as it is, and beside it as a ratio."""
    reference = next(each.group.name for each in standings if each.is_reference)
    if len(reference) > _LONGEST_NAME:
        reference = "the reference"
    columns = [review.settings.decision.fairness or "", "Rows"]
    for key in keys:
        columns += [_label(review, key), f"{_label(review, key)}: ratio to {reference}"]
    rows = []
    for each in standings[:_MOST_SHOWN]:
        name = f"{each.group.name} (reference)" if each.is_reference else each.group.name
        row = [Cell(name), amount_cell(each.group.rows)]
        for key in keys:
            row += [percent_cell(each.shares[key].value), _cell(each, key)]
        rows.append(row)
    return Grid(tuple(columns), rows, title, essential=len(columns))


def _answer(review: Review, standings: list[Standing]) -> str:
    if found := disparities(standings):
        return f"{_disparity_sentence(review, standings, *found[0])}."
    if _is_too_few(standings):
        return "No group has enough rows to be set against the reference."
    if review.settings.decision.favourable:
        return f"No group's chance of {_outcome(review)} is surely beyond the four-fifths line."
    return "No group is surely beyond the four-fifths line."


def _show(ask: Asker, review: Review) -> Panel:
    standings = standings_of(ask, review, review.model)
    notes = [_CAVEAT]
    outcomes: tuple[str, ...] = ("flag_rate",)
    if review.settings.decision.favourable:
        notes.insert(0, f"Favourable means {_outcome(review)}.")
        outcomes = (FAVOURABLE, *outcomes)
    if len(standings) > _MOST_SHOWN:
        notes.insert(0, f"The {_MOST_SHOWN} largest groups are shown.")
    return Panel(
        answer=_answer(review, standings),
        plots=_plot(review, standings),
        grids=(
            _grid(review, standings, outcomes, "Outcomes"),
            _grid(review, standings, _ERROR_RATES, "Errors"),
        ),
        footnote=" ".join(notes),
    )


def _controls(ask: Asker, review: Review) -> list[Control]:
    chosen = review.settings.decision
    columns = dict.fromkeys([*segment_columns(ask, review.data), *filter(None, [chosen.fairness])])
    controls: list[Control] = [
        Choice(
            "Groups",
            lambda name: DecisionSettings.fairness.to(name) | DecisionSettings.reference.to(None),
            chosen.fairness,
            ((None, "choose…"), *as_options(columns)),
        )
    ]
    if chosen.fairness:
        groups = as_options(group.name for group in ask(groups_in(review.scope, chosen.fairness)))
        controls += [
            Choice("Reference", DecisionSettings.reference, chosen.reference, groups),
            Choice("Favourable", DecisionSettings.favourable, chosen.favourable, _OUTCOMES),
        ]
    return controls


def _disparity(ask: Asker, review: Review, model: str) -> Finding | None:
    standings = standings_of(ask, review, model)
    found = disparities(standings)
    if not found and _is_too_few(standings):
        raise TooFewRows("no group has enough rows")
    if not found:
        return None
    standing, key = found[0]
    more = (
        f" {counted(len(found) - 1, 'more ratio')} of groups lie beyond that line."
        if len(found) > 2
        else ""
    )
    return Finding(
        kind="disparity",
        severity="caution",
        title=f"{model} treats the groups of {review.settings.decision.fairness} differently",
        evidence=f"{_disparity_sentence(review, standings, standing, key)}, which is beyond the "
        f"four-fifths line.{more}",
        model=model,
        button="Show the groups",
        action=showing("fairness", model),
    )


def _is_chosen(review: Review) -> bool:
    return review.data.traits.has_threshold and review.settings.decision.fairness is not None


def _group_json(standing: Standing) -> Json:
    shares = standing.shares
    ratios = {f"{key}_ratio": standing.ratio(key) for key in shares}
    ratios.setdefault(f"{FAVOURABLE}_ratio", undefined("the favourable outcome is not named"))
    return {
        "group": standing.group.name,
        "rows": plain_count(standing.group.rows),
        "is_reference": standing.is_reference,
        **{key: shares[key].value for key in FAIRNESS_RATES},
        "favourable_rate": shares[FAVOURABLE].value if FAVOURABLE in shares else None,
        **plain_figures(ratios),
        "too_few": [f"{key}_ratio" for key in shares if standing.is_too_few(key)],
    }


def _json(ask: Asker, review: Review, model: str) -> Json:
    standings = standings_of(ask, review, model) if _is_chosen(review) else ()
    return {"fairness": [_group_json(each) for each in standings]}


FAIRNESS = Analysis(
    "fairness",
    "Fairness",
    _show,
    _controls,
    "A ratio of rates has Katz's interval. It is a finding only beyond four fifths, and if it is "
    "sure after Bonferroni's correction over groups and rates. Once the favourable outcome is "
    "named, only its rate is held to that line.",
)
GROUP_RATIOS = Topic(
    needs=("has_threshold",),
    chapters=lambda review: (
        [Chapter("fairness", "Fairness", (FAIRNESS,), for_each_model=True)]
        if _is_chosen(review)
        else []
    ),
    checks=(Check("disparity", each_model(_disparity), order=70, applies=_is_chosen),),
    model_json=_json,
)
