"""Learning curves: would more data help, and is the error bias or variance?"""

import numpy as np

from modelacc_gui.data.kinds import CURVE
from modelacc_gui.data.tables.curves import Curves
from modelacc_gui.errors import Unavailable, causes
from modelacc_gui.metrics.arrays import ratio
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.formatting import amount, amount_cell, number, number_cell
from modelacc_gui.views.marks import Axis, Band, Line, Mark, Plot, Points, complexity_axis
from modelacc_gui.views.panel import Analysis, Grid, Panel
from modelacc_gui.views.plain_data import Result, finished, plain_count
from modelacc_gui.views.topic import FIT_TAB, Chapter, Topic, Workspace

_MOSTLY_VARIANCE = 0.5
_MOSTLY_BIAS = 0.2
"""The share of the test error that the model does not make on its training rows."""


def _curves(review: Review) -> Curves:
    if review.curves is None:
        raise Unavailable("Open a table of scores by training size.")
    return review.curves


def more_data_helps(curves: Curves) -> bool | None:
    if curves.is_by_epoch or np.isnan(curves.se[-1]):
        return None
    return bool(curves.sign * (curves.test[-1] - curves.test[-2]) > curves.se[-1])


def _best(curves: Curves) -> int:
    return int(np.argmax(curves.sign * curves.test))


def _bias_or_variance(curves: Curves) -> str:
    train = curves.train[-1]
    test = curves.test[-1]
    if np.isnan(train):
        return "Training scores would show whether the error is bias or variance."
    figures = f"it scores {number(train)} on its training rows and {number(test)} on others"
    error = abs(test)
    if curves.sign > 0 and not (train <= 0 and test <= 0):
        error = (1 if curves.test.max() <= 1 else 100) - test
    share = ratio(curves.sign * (train - test), error)
    if share > _MOSTLY_VARIANCE:
        return f"The error is mostly variance: {figures}. Try a simpler model, or more data."
    if share > _MOSTLY_BIAS:
        return f"The error is part bias and part variance: {figures}."
    return (
        f"The error is mostly bias or noise: {figures}. Try a more flexible model, or better "
        "features."
    )


def _size_verdict(curves: Curves) -> tuple[str, str]:
    answers = {
        True: "More data would help.",
        False: "More data is not shown to help.",
        None: "Without the score of each fold, it cannot be said whether more data would help.",
    }
    step = (
        f"From {amount(curves.sizes[-2])} to {amount(curves.sizes[-1])}, {curves.metric} moves by "
        f"{number(curves.test[-1] - curves.test[-2], signed=True)}"
    )
    if not np.isnan(curves.se[-1]):
        step += f", against a standard error of {number(curves.se[-1])}"
    return answers[more_data_helps(curves)], f"{step}. {_bias_or_variance(curves)}"


def _epoch_verdict(curves: Curves) -> tuple[str, str]:
    best = _best(curves)
    answer = (
        f"The best {curves.roles.size} is {amount(curves.sizes[best])}, with {curves.metric} "
        f"{number(curves.test[best])}."
    )
    if curves.has_diverged:
        return answer, "The run diverged later: stop there, or lower the learning rate."
    if best == len(curves.sizes) - 1:
        return answer, "It was still improving at the end: train for longer."
    if curves.sign * (curves.train[-1] - curves.train[best]) > 0:
        return (
            answer,
            "After that only the training score gains, which is overfitting (variance): stop "
            "there, or regularise.",
        )
    return answer, "Later ones are no better: stop there."


def _plot(curves: Curves) -> Plot:
    x, x_axis = complexity_axis(curves.roles.size or "", curves.sizes)
    if curves.is_by_epoch:
        x = curves.sizes
        x_axis = Axis.around(curves.roles.size or "", x)
    half = np.nan_to_num(curves.se)
    held_out = "Validation" if curves.is_by_epoch else "Test"
    marks: list[Mark] = [Line(x, curves.test, 0, f"{held_out} ± 1 SE" if half.any() else held_out)]
    if half.any():
        marks.insert(0, Band(x, curves.test - half, curves.test + half, 0))
    is_known = ~np.isnan(curves.train)
    if is_known.any():
        marks.append(Line(x[is_known], curves.train[is_known], 1, "Training"))
    if curves.is_by_epoch:
        best = [_best(curves)]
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
    answer, detail = _epoch_verdict(curves) if curves.is_by_epoch else _size_verdict(curves)
    figures = {"Test": curves.test, "Standard error": curves.se, "Training": curves.train}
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
        "best_epoch": plain_count(curves.sizes[_best(curves)]) if curves.is_by_epoch else None,
    }
    return finished((*review.notices, *curves.warnings), result)


LEARNING_CURVE = Analysis(
    "learning",
    "Learning curve",
    _show,
    method="More data helps if, between the two largest sizes, the mean test score improves "
    "by more "
    "than its standard error.",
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
