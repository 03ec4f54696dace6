"""Ranked lists, judged query by query."""

import math
from collections.abc import Sequence
from itertools import zip_longest

from modelacc_gui.data.tables.grade_books import Listed, QueryLists
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.data.traits import TRAITS
from modelacc_gui.errors import Caution
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.metric import keys_of
from modelacc_gui.metrics.ranking.figures import (
    AT_THE_CHOSEN_DEPTH,
    OF_WHOLE_LISTS,
    at_depth,
    by_query,
    depth_in,
)
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.review import ModelOnRows, Resampling, Review
from modelacc_gui.tasks.by_unit import ByUnit
from modelacc_gui.tasks.task import DecisionRule, DerivedColumn
from modelacc_gui.views.formatting import number, whole_percent
from modelacc_gui.views.panel import Cell, Grid
from modelacc_gui.views.plain_data import Json, with_keys_renamed
from modelacc_gui.wording import and_list, counted, digits

_OPEN_KEYS = keys_of(AT_THE_CHOSEN_DEPTH)
_MOST_LISTED = 100
_FEWEST_LISTED = 10


def lists_of(data: Predictions, model: str) -> QueryLists:
    lists = data.model(model).lists
    assert lists is not None
    return lists


@question("Judging the lists", quick=True)
def _by_query(_: Asker, lists: QueryLists, key: str) -> Floats:
    return by_query(key, lists.ranked, lists.ideal)


def _listed_cell(position: int, listed: Listed | None, is_graded: bool) -> Cell:
    if listed is None:
        return Cell("")
    text = f"{position}. {listed.item}"
    if math.isnan(listed.relevance):
        return Cell(f"{text}  (not judged)", color="muted")
    if listed.relevance <= 0:
        return Cell(text)
    return Cell(f"{text}  ✓ {digits(listed.relevance) if is_graded else ''}".strip(), color="good")


class Ranking(ByUnit):
    traits = TRAITS["ranking"]
    home = "ranking"
    metrics = (*_OPEN_KEYS[:-1], *keys_of(OF_WHOLE_LISTS), _OPEN_KEYS[-1])
    headline_metrics = ("ndcg_at_k", "recall_at_k", "precision_at_k", "mrr")
    first_metrics = (*metrics[:3], *metrics[4:])
    listed_metrics = metrics
    paired_metrics = (metrics[:-1],)
    segment_metric = "ndcg_at_k"

    def key_for(self, data: Predictions, typed: str) -> str | None:
        return typed if depth_in(typed) else super().key_for(data, typed)

    def deciding_metrics(self, data: Predictions) -> tuple[str, str]:
        return ("ndcg_at_k", "mean_average_precision")

    def rule(self, ask: Asker, review: Review, model: str) -> DecisionRule:
        required = filter(None, map(depth_in, review.required_metrics))
        depths = (review.depth, *review.settings.ranking.further_depths, *required)
        return DecisionRule(self.judged(review, model), depths=tuple(dict.fromkeys(depths)))

    def keys_of(self, rule: DecisionRule) -> dict[str, str]:
        named = [at_depth(key, depth) for depth in rule.depths for key in _OPEN_KEYS]
        chosen = {key: at_depth(key, rule.depths[0]) for key in self.metrics}
        return chosen | {key: key for key in named}

    def all_grades(self, ask: Asker, judged: ModelOnRows, key: str) -> Floats:
        return ask(_by_query(lists_of(judged.scope.data, judged.name), key))

    def outcome_columns(self, ask: Asker, rule: DecisionRule) -> list[DerivedColumn]:
        titles = {"ndcg_at_k": "nDCG", "recall_at_k": "Recall", "mrr": "Reciprocal rank"}
        return [self.column_of(ask, rule, key, title) for key, title in titles.items()]

    def published(self, review: Review, result: Json) -> Json:
        renames = {key: at_depth(key, review.depth) for key in _OPEN_KEYS}
        return dict(with_keys_renamed(result, renames))

    def cautions(self, ask: Asker, review: Review, model: str) -> list[str | Caution]:
        return []

    def headline(self, ask: Asker, review: Review, model: str) -> str:
        scores = self.scores(ask, self.rule(ask, review, model), Resampling(), {})
        queries = counted(restricted(ask, review.scope).sample.cases, "query")
        recall = whole_percent(scores["recall_at_k"].value or 0.0)
        precision = whole_percent(scores["precision_at_k"].value or 0.0)
        return (
            f"Over {queries}, {model} puts {recall} of the relevant items in its top "
            f"{review.depth:,}, and {precision} of what it puts there is relevant."
        )

    def inspected(
        self, ask: Asker, review: Review, models: Sequence[str], place: int
    ) -> tuple[str, Grid | None]:
        query = restricted(ask, review.scope).table_row(place)
        depth = min(_MOST_LISTED, max(_FEWEST_LISTED, review.depth))
        tops = [lists_of(review.data, name).top_of(query, depth) for name in models]
        gains = lists_of(review.data, models[0]).ideal.relevant.gain
        is_graded = gains.min() < gains.max()
        rows = [
            [_listed_cell(position, each, is_graded) for each in listed]
            for position, listed in enumerate(zip_longest(*tops), 1)
        ]
        figures = [
            f"{number(self.answers(ask, self.rule(ask, review, name))[place])} for '{name}'"
            for name in models
        ]
        sentence = f"{review.metric('ndcg_at_k').label} is {and_list(figures)}."
        return sentence, Grid(tuple(models), rows, title="Ranked lists")
