"""Learning curves: would more data help, and is the error bias or variance?"""

import numpy as np

from modelacc_gui.analyses.learning.verdicts import (
    best_place,
    epoch_verdict,
    more_data_helps,
    overfits,
    size_verdict,
)
from modelacc_gui.analyses.score_choice import score_choice
from modelacc_gui.data.kinds import CURVE
from modelacc_gui.data.roles import Reread
from modelacc_gui.data.runs import rows_in_runs, values_of
from modelacc_gui.data.tables.curves import Curves
from modelacc_gui.errors import Unavailable, causes
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.formatting import amount_cell, number_cell
from modelacc_gui.views.marks import Axis, Band, Line, Mark, Plot, Points, complexity_axis
from modelacc_gui.views.panel import Analysis, Choice, Control, Grid, Panel, as_options
from modelacc_gui.views.plain_data import Result, finished, plain_count
from modelacc_gui.views.topic import FIT_TAB, Chapter, Topic, Workspace


def _curves(review: Review) -> Curves:
    if review.curves is None:
        raise Unavailable("Open a table of scores by training size.")
    return review.curves


def _title(curves: Curves) -> str:
    if curves.may_be_of_training:
        return curves.metric
    return "Validation" if curves.is_by_epoch else "Test"


def _plot(curves: Curves) -> Plot:
    x, x_axis = complexity_axis(curves.roles.size or "", curves.sizes)
    if curves.is_by_epoch:
        x = curves.sizes
        x_axis = Axis.around(curves.roles.size or "", x)
    half = np.nan_to_num(curves.se)
    title = _title(curves)
    marks: list[Mark] = [
        Line(x, curves.test, 0, f"{title} ± standard error" if half.any() else title)
    ]
    if half.any():
        marks.insert(0, Band(x, curves.test - half, curves.test + half, 0))
    is_known = ~np.isnan(curves.train)
    if is_known.any():
        marks.append(Line(x[is_known], curves.train[is_known], 1, "Training"))
    if curves.is_by_epoch:
        best = [best_place(curves)]
        marks.append(Points(x[best], curves.test[best], "good", "Best", size=16, hollow=True))
    else:
        marks.append(Points(x, curves.test, 0, size=6))
    return Plot(
        x_axis,
        Axis.around(curves.metric, curves.test - half, curves.test + half, curves.train),
        tuple(marks),
    )


def _show(ask: Asker, review: Review) -> Panel:
    curves = _curves(review)
    answer, detail = epoch_verdict(curves) if curves.is_by_epoch else size_verdict(curves)
    figures = {_title(curves): curves.test, "Standard error": curves.se, "Training": curves.train}
    figures = {title: values for title, values in figures.items() if not np.isnan(values).all()}
    rows = [
        [amount_cell(size), *(number_cell(values[n]) for values in figures.values())]
        for n, size in enumerate(curves.sizes)
    ]
    return Panel(
        answer=answer,
        detail=detail,
        plots=(_plot(curves),),
        behind=Grid((curves.roles.size or "", *figures), rows),
        footnote=causes(curves.warnings),
    )


def _run_choice(curves: Curves) -> list[Control]:
    if not curves.roles.run:
        return []
    columns = [column for column, _ in curves.roles.run]
    runs = {values_of(run): run for run in rows_in_runs(curves.table, columns)}

    def pick(title: str) -> Reread:
        roles = replace(curves.roles, run=runs[title])
        return Reread(curves.table, replace(curves.input, roles=roles))

    return [Choice("Curve", pick, values_of(curves.roles.run), as_options(runs))]


def _controls(_: Asker, review: Review) -> list[Control]:
    if review.curves is None:
        return []
    return [*_run_choice(review.curves), *score_choice(review.curves)]


def learning_result(ask: Asker, review: Review) -> Result:
    curves = _curves(review)
    sizes = [
        {
            "size": plain_count(size),
            "train": curves.train[n],
            "test": curves.test[n],
            "se": curves.se[n],
        }
        for n, size in enumerate(curves.sizes)
    ]
    result = {
        "sizes": sizes,
        "more_data_helps": more_data_helps(curves),
        "overfits": overfits(curves),
        "best_epoch": plain_count(curves.sizes[best_place(curves)]) if curves.is_by_epoch else None,
    }
    return finished((*review.notices, *curves.warnings), result)


LEARNING_CURVE = Analysis(
    "learning",
    "Learning curve",
    _show,
    _controls,
    method="More data helps if each fold's gain over the last three sizes is sure and not small. "
    "A run overfits if its validation score has turned worse by more than its noise.",
)
_WORKSPACE = Workspace(
    key="learning",
    title="Learning curve",
    tab=FIT_TAB,
    left=(LEARNING_CURVE,),
    left_share=0.62,
    is_general=True,
)
LEARNING = Topic(
    results={CURVE: learning_result},
    workspaces=lambda review: [_WORKSPACE] if review.curves else [],
    chapters=lambda review: (
        [Chapter("learning", "Learning curve", (LEARNING_CURVE,))] if review.curves else []
    ),
    needs_predictions=False,
)
