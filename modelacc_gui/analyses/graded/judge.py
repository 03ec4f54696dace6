"""Whether the judge that gave the grades can be trusted, by people's grades for some items."""

import numpy as np

from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.grades.judge import Agreement
from modelacc_gui.metrics.grades.means import mean_estimate
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.graded import book_of, judge_against_people
from modelacc_gui.tasks.scoring import judged_model, model_scores, task_of
from modelacc_gui.views.findings import Check, Finding, each_model, showing
from modelacc_gui.views.formatting import figure_cell, number, whole_percent, with_interval
from modelacc_gui.views.marks import Axis, Mark, Plot, whisker
from modelacc_gui.views.panel import Analysis, Cell, Grid, Panel
from modelacc_gui.views.plain_data import Json, plain_count, plain_figures
from modelacc_gui.wording import counted

_LARGE_BIAS = 0.03
"""Of the range of the grades."""


def has_judge(review: Review) -> bool:
    return any(book_of(review.data, name).human is not None for name in review.data.names)


def _agreement(ask: Asker, review: Review, model: str) -> Agreement:
    found = ask(judge_against_people(judged_model(review, model)))
    if found is None:
        raise Unavailable(f"People graded none of these answers of '{model}'.")
    return found


def _leaning(review: Review, bias: Estimate) -> str:
    """Empty unless the bias is shown."""
    if bias.interval is None or bias.interval[0] <= 0 <= bias.interval[1]:
        return ""
    [leading, _] = task_of(review.data).deciding_metrics(review.data)
    return "lenient" if bias.interval[0] * review.metric(leading).direction > 0 else "harsh"


def _means(ask: Asker, review: Review, model: str) -> dict[str, Estimate]:
    rows = restricted(ask, review.scope)
    people = book_of(rows, model).human
    assert people is not None
    scores = model_scores(ask, review, model)
    checked = rows.sample.take(np.flatnonzero(~np.isnan(people[rows.table_rows])))
    return {
        "The judge, on all items": scores[task_of(rows).deciding_metrics(rows)[0]],
        "People, on their items": mean_estimate(people[checked.rows], checked),
        "People, on all items (estimated)": scores["human_mean"],
    }


def _show(ask: Asker, review: Review) -> Panel:
    found = _agreement(ask, review, review.model)
    means = _means(ask, review, review.model)
    judge, _, people = means.values()
    leaning = _leaning(review, found.bias)
    verdict = f"The judge is too {leaning}" if leaning else "The judge is not shown to lean"
    marks: list[Mark] = []
    extents = []
    for place, figure in enumerate(means.values()):
        marks += whisker(figure, place, review.data.names.index(review.model), hollow=place == 1)
        extents += [figure.value or 0.0, *(figure.interval or ())]
    figures = {
        "Same grade": found.agreement,
        "Kappa": found.kappa,
        "Quadratic kappa": found.quadratic_kappa,
        "Bias (judge minus people)": found.bias,
    }
    if found.kappa.value is not None and np.isclose(
        found.kappa.value, found.quadratic_kappa.value or 0
    ):
        del figures["Quadratic kappa"]
    rows = [[Cell(name), figure_cell(figure)] for name, figure in (means | figures).items()]
    return Panel(
        answer=f"{verdict}: it gives {number(judge.value or 0)}, where people would give about "
        f"{with_interval(people)}.",
        detail=f"On the {counted(found.items, 'item')} that people graded, it gave the same grade "
        f"to {whole_percent(found.agreement.value or 0)}.",
        plots=(Plot(Axis.around("Mean grade", extents), Axis.of_names(list(means)), tuple(marks)),),
        grids=(Grid(("Figure", "Value (95% interval)"), rows),),
        footnote="This holds only if people graded a random choice of the items.",
    )


def _biased(ask: Asker, review: Review, model: str) -> Finding | None:
    found = _agreement(ask, review, model)
    leaning = _leaning(review, found.bias)
    scale = np.ptp(restricted(ask, review.scope).values_of(model))
    if not leaning or abs(found.bias.value or 0) < _LARGE_BIAS * scale:
        return None
    judge, _, people = _means(ask, review, model).values()
    return Finding(
        kind="biased-judge",
        severity="caution",
        title=f"The judge of {model} is too {leaning}",
        evidence=f"It gives {number(judge.value or 0)} on average, where people would give about "
        f"{with_interval(people)}. Report the second figure, or mend the judge.",
        model=model,
        button="Show the judge",
        action=showing("judge", model),
    )


def judge_json(ask: Asker, review: Review, model: str) -> Json | None:
    found = ask(judge_against_people(judged_model(review, model)))
    if found is None:
        return None
    figures = {
        "agreement": found.agreement,
        "kappa": found.kappa,
        "quadratic_kappa": found.quadratic_kappa,
        "bias": found.bias,
    }
    return {"items": plain_count(found.items)} | plain_figures(figures)


JUDGE = Analysis(
    "judge",
    "The judge against people",
    _show,
    method="The mean that people would give is the judge's mean over all items, less its mean "
    "excess on the items that people graded (prediction-powered inference).",
)
BIASED_JUDGE = Check("the judge", each_model(_biased), order=40, applies=has_judge)
