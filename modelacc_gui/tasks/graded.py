"""A grade for each item, and no truth."""

from collections.abc import Sequence

import numpy as np

from modelacc_gui.data import conventions as names
from modelacc_gui.data.roles import Recast, Roles
from modelacc_gui.data.tables.grade_books import ItemGrades
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.data.traits import TRAITS
from modelacc_gui.errors import Caution, Remedy, option
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.grades import judge
from modelacc_gui.metrics.grades.means import LOSS_OF, MEAN_OF
from modelacc_gui.metrics.grades.repeats import PASS_ALL, PASS_AT, pass_all, pass_at
from modelacc_gui.metrics.uncertainty.bootstrap import Draws
from modelacc_gui.metrics.uncertainty.estimate import Scores
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.review import ModelOnRows, Resampling, Review
from modelacc_gui.tasks.by_unit import ByUnit
from modelacc_gui.tasks.task import DecisionRule, DerivedColumn
from modelacc_gui.views.formatting import number, span, whole_percent
from modelacc_gui.views.panel import Cell, Grid
from modelacc_gui.views.plain_data import Json, with_keys_renamed
from modelacc_gui.wording import and_list, counted, digits

_USUAL_TRIES = (2, 3, 5, 10, 100)
_HARMS = r".*\b(toxic\w*|hallucinat\w*|noise sensitivity|bias|harm\w*|cer)\b.*"


def book_of(data: Predictions, model: str) -> ItemGrades:
    book = data.model(model).grades
    assert book is not None
    return book


def measures_of(data: Predictions) -> list[str]:
    """The first decides."""
    return list(book_of(data, data.names[0]).measures)


def key_of_measure(data: Predictions, measure: str) -> str:
    is_reversed = measure in data.roles.lower_is_better
    if measure == measures_of(data)[0]:
        return "mean_loss" if is_reversed else "mean"
    return (LOSS_OF if is_reversed else MEAN_OF).key_of(measure)


def is_pass_or_fail(data: Predictions) -> bool:
    is_rising = measures_of(data)[0] not in data.roles.lower_is_better
    return is_rising and all(book_of(data, name).is_pass_or_fail for name in data.names)


def fewest_tries(data: Predictions, model: str) -> int:
    """That any of these items has, or 0 if it had no repeats of pass or fail."""
    tries = book_of(data, model).tries
    if tries is None or not is_pass_or_fail(data):
        return 0
    return int(tries[data.table_rows].min())


def deciding_by(data: Predictions, measure: str) -> Recast:
    """The same roles, with this measure first."""
    roles = data.input.roles
    assert isinstance(roles, Roles)
    models = [
        replace(model, grades=tuple(sorted(model.grades, key=lambda pair: pair[0] != measure)))
        for model in roles.models
    ]
    return Recast(replace(roles, models=tuple(models)))


def with_direction(data: Predictions, name: str, is_lower_better: bool) -> Recast:
    """`name` is that of a measure, or of a ranking's model."""
    roles = data.input.roles
    assert isinstance(roles, Roles)
    others = tuple(each for each in roles.lower_is_better if each != name)
    return Recast(replace(roles, lower_is_better=(*others, name) if is_lower_better else others))


def _beside_people(ask: Asker, judged: ModelOnRows) -> tuple[Floats, Floats] | None:
    rows = restricted(ask, judged.scope)
    people = book_of(rows, judged.name).human
    return None if people is None else (rows.values_of(judged.name), people[rows.table_rows])


@question("Setting the judge against people")
def judge_against_people(ask: Asker, judged: ModelOnRows) -> judge.Agreement | None:
    both = _beside_people(ask, judged)
    return both and judge.agreement_of(*both, restricted(ask, judged.scope).sample)


@question("Allowing for the judge's bias", quick=True)
def _human_mean(ask: Asker, judged: ModelOnRows) -> Scores:
    both = _beside_people(ask, judged)
    if both is None:
        return {}
    return {"human_mean": judge.human_mean(*both, restricted(ask, judged.scope).sample)}


class Graded(ByUnit):
    traits = TRAITS["graded"]
    home = "grades"
    metrics = ("mean", "mean_loss", "human_mean", "mean_cost", "mean_latency")
    headline_metrics = metrics
    first_metrics = metrics
    listed_metrics = metrics
    paired_metrics = (("mean", "mean_loss"), ("mean_cost",), ("mean_latency",))
    segment_metric = "mean"

    def own_metrics(self, data: Predictions) -> list[str]:
        keys = [key_of_measure(data, measure) for measure in measures_of(data)[1:]]
        fewest = min(fewest_tries(data, name) for name in data.names)
        shown = sorted({k for k in (*_USUAL_TRIES, fewest) if 1 < k <= fewest}, reverse=True)
        return keys + [family.at(k).key for k in shown for family in (PASS_AT, PASS_ALL)]

    def metrics_for(self, data: Predictions) -> list[str]:
        books = [book_of(data, name) for name in data.names]
        keys = [self.deciding_metrics(data)[0]]
        if any(book.human is not None for book in books):
            keys.append("human_mean")
        keys += self.own_metrics(data)
        if any(book.cost is not None for book in books):
            keys.append("mean_cost")
        if any(book.latency is not None for book in books):
            keys.append("mean_latency")
        return keys

    def key_for(self, data: Predictions, typed: str) -> str | None:
        for measure in measures_of(data):
            if MEAN_OF.key_of(measure) in (typed, MEAN_OF.key_of(typed)):
                return key_of_measure(data, measure)
        if PASS_AT.member(typed) or PASS_ALL.member(typed):
            return typed
        return self.deciding_metrics(data)[0] if typed == "mean" else super().key_for(data, typed)

    def deciding_metrics(self, data: Predictions) -> tuple[str, str]:
        keys = [key_of_measure(data, measure) for measure in measures_of(data)]
        return keys[0], keys[:2][-1]

    def counts_right_rows(self, data: Predictions, metric: str) -> bool:
        is_once = all(book_of(data, name).tries is None for name in data.names)
        return metric == "mean" and is_once and is_pass_or_fail(data)

    def rule(self, ask: Asker, review: Review, model: str) -> DecisionRule:
        """Its depths are the numbers of tries that requirements name."""
        named = [
            family.parameter_in(key)
            for key in review.required_metrics
            for family in (PASS_AT, PASS_ALL)
        ]
        return DecisionRule(self.judged(review, model), depths=tuple(filter(None, named)))

    def keys_of(self, rule: DecisionRule) -> dict[str, str]:
        keys = [key for key in self.metrics_for(rule.judged.scope.data) if key != "human_mean"]
        keys += [family.at(k).key for k in rule.depths for family in (PASS_AT, PASS_ALL)]
        return {key: key for key in keys}

    def all_grades(self, ask: Asker, judged: ModelOnRows, key: str) -> Floats:
        data = judged.scope.data
        book = book_of(data, judged.name)
        known = {key_of_measure(data, name): own for name, own in book.measures.items()}
        found = (known | {"mean_cost": book.cost, "mean_latency": book.latency}).get(key)
        for family, chance in ((PASS_AT, pass_at), (PASS_ALL, pass_all)):
            k = family.parameter_in(key)
            # Items with fewer tries cannot be left out: they may be the ones that crashed.
            if k and book.tries is not None and k <= fewest_tries(data, judged.name):
                passes = np.round(np.nan_to_num(known["mean"]) * book.tries)
                found = chance(passes, book.tries, k)
        return np.full(len(data.table), np.nan) if found is None else found

    def scores(
        self, ask: Asker, rule: DecisionRule, resampling: Resampling, draws: Draws
    ) -> Scores:
        return super().scores(ask, rule, resampling, draws) | ask(_human_mean(rule.judged))

    def influence(self, ask: Asker, rule: DecisionRule, metric: str) -> Floats | None:
        if metric != "human_mean":
            return super().influence(ask, rule, metric)
        both = _beside_people(ask, rule.judged)
        sample = restricted(ask, rule.judged.scope).sample
        return both and judge.influence_on_human_mean(*both, sample)

    def outcome_columns(self, ask: Asker, rule: DecisionRule) -> list[DerivedColumn]:
        return []

    def published(self, review: Review, result: Json) -> Json:
        return dict(with_keys_renamed(result, {"mean_loss": "mean"}))

    def cautions(self, ask: Asker, review: Review, model: str) -> list[str | Caution]:
        data = review.data
        found: list[str | Caution] = []
        for measure, column in data.roles.models[data.names.index(model)].grades:
            is_harm = names.named(column, _HARMS) or names.higher_is_better(column) is False
            if is_harm and measure not in data.roles.lower_is_better:
                advice = f"If lower is better, use {option('reverse', measure)}."
                remedy = Remedy(advice, "Lower Is Better", with_direction(data, measure, True))
                found.append(Caution(f"A higher '{column}' is taken to be better.", remedy))
        return found

    def headline(self, ask: Asker, review: Review, model: str) -> str:
        data = review.data
        rule = self.rule(ask, review, model)
        figure = self.scores(ask, rule, Resampling(), {})[self.leading(rule)]
        sample = restricted(ask, review.scope).sample
        items = counted(sample.cases, "item")
        if figure.value is None:
            return f"The grades of {model} are too large to average."
        if not is_pass_or_fail(data):
            measure = measures_of(data)[0]
            said = f"{model} has a mean {measure} of {number(figure.value)} on {items}"
            reach = figure.interval and span(figure.interval)
        else:
            tries = "" if book_of(data, model).tries is None else "its tries at "
            said = f"{model} passes {whole_percent(figure.value)} of {tries}{items}"
            reach = figure.interval and " to ".join(map(whole_percent, figure.interval))
        return f"{said}; on more such items, expect {reach}." if reach else f"{said}."

    def inspected(
        self, ask: Asker, review: Review, models: Sequence[str], place: int
    ) -> tuple[str, Grid | None]:
        rows = restricted(ask, review.scope)
        grades = [f"'{name}' got {digits(rows.values_of(name)[place], 3)}" for name in models]
        columns = [book_of(rows, name).answer_column for name in models]
        if len(models) < 2 or not all(columns):
            return f"{and_list(grades)}.", None
        answers = [Cell(rows.table.text_at(rows.table_row(place), name)) for name in columns]
        return f"{and_list(grades)}.", Grid(tuple(columns), [answers], title="Answers")
