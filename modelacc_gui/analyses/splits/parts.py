"""Every model's figures in each part of the split, at the same thresholds."""

from contextlib import suppress

import numpy as np

from modelacc_gui.analyses.metric_names import in_sentence
from modelacc_gui.analyses.segments.breakdown import Segment, measure
from modelacc_gui.analyses.segments.plot import segments_plot
from modelacc_gui.analyses.segments.results import models_json
from modelacc_gui.analyses.splits.checks import overfitting_of
from modelacc_gui.errors import Unavailable
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.review import Resampling, Review
from modelacc_gui.review.state.settings import ScopeSettings
from modelacc_gui.tasks.scoring import deciding_metric, rules_of, task_of
from modelacc_gui.tasks.task import DecisionRule
from modelacc_gui.views.formatting import figure_cell, model_cell, number
from modelacc_gui.views.marks import nearest_place
from modelacc_gui.views.panel import Analysis, Cell, Grid, Panel
from modelacc_gui.views.plain_data import Json, plain_count
from modelacc_gui.wording import and_list


@question("Measuring each part")
def by_part(
    ask: Asker, rules: tuple[DecisionRule, ...], resampling: Resampling
) -> dict[str, Segment]:
    scope = rules[0].judged.scope.in_parts(())
    everywhere = tuple(replace(rule, judged=rule.judged.within(scope)) for rule in rules)
    split = restricted(ask, scope).split
    if split is None:
        raise Unavailable("The file has no split. If it has, name its column under Columns.")
    parts = {}
    for done, value in enumerate(split.in_order):
        ask.progress(done / len(split.values))
        if part := measure(ask, everywhere, np.flatnonzero(split.rows_of([value])), resampling):
            parts[value] = part
    return parts


def _overfitted(ask: Asker, review: Review, models: list[str]) -> list[str]:
    """Those of the models that are known to overfit."""
    found = []
    for model in models:
        with suppress(Unavailable):
            if overfitting_of(ask, review, model):
                found.append(model)
    return found


def _verdict(ask: Asker, review: Review) -> str:
    """Empty where no training rows stand apart, or the rows are too few to say."""
    try:
        found = overfitting_of(ask, review, review.model)
    except Unavailable:
        return ""
    if found is not None:
        return f"{found.title} than on new ones: it overfits."
    sentence = f"{review.model} shows no sign of overfitting"
    others = _overfitted(ask, review, [name for name in review.data.names if name != review.model])
    if not others:
        return f"{sentence}."
    return f"{sentence}, but {and_list(others)} {'does' if len(others) == 1 else 'do'}."


def _show(ask: Asker, review: Review) -> Panel:
    rules = rules_of(ask, review)
    metric = deciding_metric(review)
    parts = ask.if_ready(by_part(rules, review.resampling)) or ask(by_part(rules, Resampling()))
    names = review.data.names
    titles = [value or "(empty)" for value in parts]
    keys = list(dict.fromkeys([metric, *task_of(review.data).headline_metrics]))
    rows = [
        [
            model_cell(review, name),
            Cell(review.metric(key).label),
            *(figure_cell(part.figure(name, key), interval=False) for part in parts.values()),
        ]
        for key in keys
        for name in names
    ]
    values = list(parts)
    plot = segments_plot(review, list(parts.values()), titles, metric)
    plot = replace(
        plot,
        on_click=lambda _, y: ScopeSettings.judge_on.to((values[nearest_place(y, len(values))],)),
    )
    own = and_list(
        [
            f"{number(part.value(review.model, metric))} on {title}"
            for title, part in zip(titles, parts.values(), strict=True)
        ]
    )
    figures = f"'{review.model}' has {in_sentence(metric, review)} {own}."
    verdict = _verdict(ask, review)
    return Panel(
        answer=verdict or figures,
        detail=figures if verdict else "",
        plots=(plot,),
        grids=(Grid(("Model", "Metric", *titles), rows, essential=2 + len(titles)),),
    )


def splits_json(ask: Asker, review: Review) -> Json:
    data = review.data
    result: Json = {"split": None, "splits": [], "group": None}
    if data.roles.group:
        sample = restricted(ask, review.scope).sample
        groups = sample.units
        if sample.is_in_blocks:  # The rows in view are of one group, or each of its own.
            groups = restricted(ask, review.scope).column(data.roles.group).n_unique()
        result["group"] = {"column": data.roles.group, "groups": groups}
    if data.split:
        result["split"] = {
            "column": data.split.column,
            "judged_on": review.judged_parts,
            "tuned_on": review.tuned_parts,
        }
        parts = ask(by_part(rules_of(ask, review), review.resampling))
        result["splits"] = [
            {"value": value, "rows": plain_count(part.rows), "models": models_json(part)}
            for value, part in parts.items()
        ]
    return result


PARTS = Analysis(
    "parts",
    "Training against test",
    _show,
    method="Figures are judged on the test rows of a split, and goals are solved on its "
    "validation rows.",
)
