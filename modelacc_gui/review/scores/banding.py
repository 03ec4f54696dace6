"""Cutting a model's rows into bands: of equal count, at the user's edges, or by their grade."""

import math
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from msgspec import Struct

from modelacc_gui.data.conventions import named
from modelacc_gui.data.labels import Labels
from modelacc_gui.data.numbers import typed_number
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import InputError, Unavailable
from modelacc_gui.metrics.arrays import ratio, tally
from modelacc_gui.metrics.calibration.probabilities import equal_count_edges
from modelacc_gui.metrics.diagnosis.same_order import rank_correlation
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.column_values import column_kind, column_levels
from modelacc_gui.review.questions.filtering import restricted, value_text
from modelacc_gui.review.scores.one_class import ranked_scores, scores_of
from modelacc_gui.review.scores.points import point_scale, points_of
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.review.state.settings import DecisionSettings
from modelacc_gui.review.state.steps import Percent

USUAL_BANDS = 10
MOST_OWN_BANDS = 100
EMPTY = "(empty)"
_GRADES = r"(.* )?(grade|rating|risk (class|band)|score band)( .*)?"
_FOLLOWS_THE_SCORE = 0.85
"""Spearman's correlation of a row's score with the mean score of its grade."""
_AS_CLOSELY = 0.005


class Banding(Struct, frozen=True):
    """How to cut. A column comes before edges, and edges before a count."""

    count: int = USUAL_BANDS
    edges: tuple[float, ...] = ()
    column: str | None = None

    @property
    def is_own(self) -> bool:
        """Whether the bands mean the same on any rows."""
        return bool(self.column or self.edges)


def _only(count: int | None, edges: tuple[float, ...], column: str | None) -> Change:
    return (
        DecisionSettings.bands.to(count)
        | DecisionSettings.band_edges.to(edges)
        | DecisionSettings.band_column.to(column)
    )


def in_equal_bands(count: int | None) -> Change:
    return _only(count, (), None)


def with_band_column(column: str) -> Change:
    return _only(None, (), column)


def with_edges(typed: Iterable[str]) -> Change:
    edges = sorted({typed_number(text) for text in typed if text.strip()})
    if not all(map(math.isfinite, edges)):
        raise InputError("A band's edge must be a finite number.")
    if len(edges) >= MOST_OWN_BANDS:
        raise InputError(f"That makes {len(edges) + 1:,} bands, and the limit is {MOST_OWN_BANDS}.")
    return _only(None, tuple(edges), None)


def are_bands_asked_for(review: Review) -> bool:
    chosen = review.settings.decision
    return chosen.bands is not None or bool(chosen.band_edges or chosen.band_column)


@question("Setting the grades against the scores")
def _likeness(ask: Asker, data: Predictions, name: str) -> dict[str, float]:
    """How closely a column of grades follows each model that has scores."""
    levels = ask(column_levels(data, name))
    codes = levels.codes + 1
    size = len(levels.names) + 1
    found = {}
    for model in data.models:
        for scores in model.score_columns[-1:]:
            means = ratio(tally(codes, size, scores), tally(codes, size))
            found[model.name] = rank_correlation(scores, means[codes])
    return found


@question("Looking for columns of grades")
def grade_columns(ask: Asker, data: Predictions, model: str) -> list[str]:
    """Those that are named so, and follow the model's scores as closely as any other's."""
    if not data.traits.has_threshold:
        return []
    found = []
    for name in data.features:
        if not named(name, _GRADES) or ask(column_kind(data.table, name)).levels > MOST_OWN_BANDS:
            continue
        likeness = ask(_likeness(data, name))
        enough = max([_FOLLOWS_THE_SCORE, *(each - _AS_CLOSELY for each in likeness.values())])
        if likeness.get(model, 0.0) >= enough:
            found.append(name)
    return found


@question("Reading the range of the scores", quick=True)
def _are_shares(ask: Asker, judged: ModelOnRows) -> bool:
    scores = np.abs(scores_of(ask, judged))
    return bool((scores <= 1).all())


def _edges_for(ask: Asker, review: Review, model: str) -> tuple[float, ...]:
    """Edges beyond 0 to 1 may be percentages, or the points of another model and so none."""
    edges = tuple(sorted(set(review.settings.decision.band_edges)))
    judged = review.one_class(model)
    if not are_in_points(edges) or not judged.has_scores or point_scale(ask, judged):
        return edges
    if review.data.roles.points and ask(_are_shares(judged)):
        return ()
    if review.reading_of(model).scale == "percent":
        return tuple(Percent().of(np.array(edges)).tolist())
    return edges


def banding_of(ask: Asker, review: Review, model: str) -> Banding:
    """The user's choice, or else the file's own grades, or else deciles."""
    chosen = review.settings.decision
    if not are_bands_asked_for(review):
        return Banding(column=next(iter(ask(grade_columns(review.data, model))), None))
    return Banding(
        count=chosen.bands or USUAL_BANDS,
        edges=_edges_for(ask, review, model),
        column=chosen.band_column,
    )


def are_in_points(edges: tuple[float, ...]) -> bool:
    """For a model that has points: no edge could be a probability's."""
    return any(not 0 <= edge <= 1 for edge in edges)


def _by_column(ask: Asker, judged: ModelOnRows, column: str) -> Labels:
    levels = ask(column_levels(restricted(ask, judged.scope), column))
    if len(levels.names) > MOST_OWN_BANDS:
        raise Unavailable(
            f"'{column}' has {len(levels.names):,} values, and the limit is {MOST_OWN_BANDS} bands."
        )
    return Labels(levels.codes + 1, (EMPTY, *levels.names))


def _by_edges(ask: Asker, judged: ModelOnRows, edges: tuple[float, ...]) -> Labels:
    """A band includes its lower edge, in the units in which the edges are given."""
    spans = pairwise([None, *edges, None])
    names = tuple(value_text(Condition("", low=low, high=high)) for low, high in spans)
    points = points_of(ask, judged) if are_in_points(edges) else None
    if points is not None:
        codes = np.where(np.isnan(points), len(names), np.searchsorted(edges, points, "right"))
        return Labels(codes, (*names, EMPTY))
    scores = scores_of(ask, judged)
    ranked_edges = sorted(map(judged.units.mirrored, edges))
    if judged.units.is_reversed:
        return Labels(len(edges) - np.searchsorted(ranked_edges, scores, "left"), names)
    return Labels(np.searchsorted(ranked_edges, scores, "right"), names)


@question("Placing the rows in their bands")
def bands_in(ask: Asker, judged: ModelOnRows, banding: Banding) -> Labels:
    """Each row's band. Some may hold no row, and those of equal count have no name yet."""
    if banding.column:
        return _by_column(ask, judged, banding.column)
    if banding.edges:
        return _by_edges(ask, judged, banding.edges)
    tops = equal_count_edges(ask(ranked_scores(judged)), banding.count)
    return Labels(tops.searchsorted(scores_of(ask, judged), "left"), ("",) * (len(tops) + 1))
