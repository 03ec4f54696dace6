"""The evidence that a column is a model's output, once a truth is supposed."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.agreement import (
    FOLLOWS,
    ROWS_TO_TELL,
    closeness,
    gives_the_prediction,
    holds_labels,
    is_difference,
    is_in_other_units,
    is_on_scale,
    kappa,
    looks_fitted,
    noise_level,
    skill,
    tracks,
)
from modelacc_gui.data.guess.evidence import Evidence, total
from modelacc_gui.data.guess.layouts import Layout, is_by_product, layout_of
from modelacc_gui.data.guess.other_truths import is_for_another
from modelacc_gui.data.labels import polarity
from modelacc_gui.data.profile import Columns

ENOUGH = 4.0
"""A column with this much evidence is a model's output."""
PROMISING = 2.5
"""With this much it looks like one, and is named if it gets no role."""

# From its name.
_LAYOUT = 20.0
ONLY_THE_ROLES_WORD = 10.0
_PREDICTION_WORD = 6.0
_ONLY_AN_ALGORITHM = 5.0
_ONLY_A_WEAK_WORD = 3.0
_PROBABILITY_WORD = 2.0
_ALGORITHM_WORD = 1.5
_SCORE_WORD = 1.0
_WORD_LEADS = 2.0
_ANOTHER_ROLE = -8.0
_OF_ANOTHER_COLUMN = -12.0
# From its values.
_SAME_WORDS = 2.0
_SAME_KIND = 1.0
_FOLLOWS_THE_TRUTH = 1.5
_HAS_ITS_ERRORS = 3.0
_OFF_SCALE = -4.0
_COPY_OF_THE_TRUTH = -3.0
# From its company.
_NO_BETTER_CANDIDATE = 2.0
_ONLY_CANDIDATE = 1.0
_AMONG_MODELS = 1.5
_SIBLING = 3.0
_GIVES_THE_LABEL = 2.0
_STRAY = -4.0
_IN_OTHER_UNITS = -10.0

_STANDS_OUT = 0.5
"""Among features, a column with no telling name must agree with the truth this well."""
_ALL_BUT_EXACT = 1 - 1e-9
_PERCENT = 100
_RESIDUAL = r"residual .+ \w+"
_OUTPUTS_SPREAD = r"(?!.*\blog\b).+ (std|sd|se)"
_LONGEST_TAG = 2
"""As in score_b or pred_v2."""
_MOST_UNNAMED = 300
"""Columns of a very wide table that are judged by their values alone."""

Kind = Literal["label", "score", "quantity"]


@dataclass(frozen=True, kw_only=True)
class Candidate:
    column: Profile
    kind: Kind
    agreement: float
    """With the truth, from 0 to 1."""
    is_like_a_feature: bool = False
    """Whether these quantities have neither the truth's mean nor any skill."""
    by_name: tuple[Evidence, ...]
    by_values: tuple[Evidence, ...]
    by_company: tuple[Evidence, ...] = ()

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return (*self.by_name, *self.by_values, *self.by_company)

    @property
    def weight(self) -> float:
        return total(self.evidence)

    @property
    def beats_chance(self) -> bool:
        return self.agreement > min(FOLLOWS, noise_level(self.column))

    @property
    def is_plainly_named(self) -> bool:
        return total(self.by_name) >= ONLY_THE_ROLES_WORD

    @property
    def is_the_only_model(self) -> bool:
        """A name such as y_pred has nothing in it to tell one model from another."""
        has_tag = any(len(word) <= _LONGEST_TAG for word in names.stem(self.name))
        return self.is_plainly_named and not has_tag


def for_output(name: str, weight: float, why: str) -> Evidence:
    return Evidence(column=name, role="output", weight=weight, why=why)


def candidates(
    columns: Columns, truth: Profile, classes: Collection[str] | None, has_models: bool = False
) -> list[Candidate]:
    """Each free column whose values could be an output. Quantities have no `classes`.

    `has_models` if some, with a score for each class, have been found already.
    """
    layout = layout_of(columns)
    # Beside a named output, a difference may as well be from a budget or from yesterday.
    errors = [] if any(map(names.says_output, columns)) else columns.matching(names.ABOUT_AN_ERROR)
    found = []
    for place, (name, column) in enumerate(columns.items()):
        is_said = names.is_model_name(name)
        if (place >= _MOST_UNNAMED and not is_said) or _identifies_rows(column):
            continue
        kind = _kind_of(column, classes)
        if kind is None:
            continue
        by_name = [*_by_name(column, kind, truth), *_by_layout(name, layout)]
        if kind == "quantity" and _only_sounds_like_an_error(column, truth, columns):
            by_name.append(for_output(name, -_ANOTHER_ROLE, "its values are no errors"))
        if _only_sounds_like_a_spread(column):
            by_name.append(for_output(name, -_ANOTHER_ROLE, "a spread is never negative"))
        if is_said and is_for_another(column, truth.name, columns):
            by_name.append(for_output(name, _OF_ANOTHER_COLUMN, "named for another column"))
        agreement = _agreement(column, kind, truth)
        by_values = list(_by_values(column, kind, agreement, truth))
        gaps = (is_difference(columns[error], column, truth) for error in errors)
        if kind == "quantity" and any(gaps):
            by_values.append(for_output(name, _HAS_ITS_ERRORS, "a column holds its errors"))
        found.append(
            Candidate(
                column=column,
                kind=kind,
                agreement=agreement,
                is_like_a_feature=kind == "quantity" and not looks_fitted(column, truth),
                by_name=tuple(by_name),
                by_values=tuple(by_values),
            )
        )
    company = _Company.of(truth, found, has_models, _count_features(columns, found))
    return [replace(each, by_company=tuple(company.evidence(each))) for each in found]


def predicts_an_amount(column: Profile) -> bool:
    """A predicted price is no score for a yes or no."""
    is_predicted = names.says(column.name, names.PREDICTION_WORDS)
    is_score = names.says(column.name, names.SCORE_WORDS)
    return is_predicted and not is_score and column.mean > _PERCENT


def _identifies_rows(column: Profile) -> bool:
    if names.rank_of(column.name, names.ID) is None:
        return False
    return not names.says(column.name, names.PREDICTION_WORDS)


def _kind_of(column: Profile, classes: Collection[str] | None) -> Kind | None:
    if classes is None:
        return "quantity" if column.is_numeric else None
    if holds_labels(column, classes) or _answers_in_open_words(column, classes):
        return "label"
    # Two whole numbers are labels in another code, and nothing says which stands for which class.
    is_graded = column.is_fractional or (column.is_numeric and column.distinct != 2)
    return "score" if is_graded and len(classes) <= 2 else None


def _answers_in_open_words(column: Profile, classes: Collection[str]) -> bool:
    """Where most classes come only once, a wrong answer is seldom another row's truth."""
    if column.is_numeric or 2 * len(classes) <= len(column.texts):
        return False
    is_predicted = names.says(column.name, names.PREDICTION_WORDS)
    return is_predicted and not column.is_prose and not column.labels.isdisjoint(classes)


def _agreement(column: Profile, kind: Kind, truth: Profile) -> float:
    if kind == "quantity":
        return closeness(column, truth)
    if kind == "label":
        return abs(kappa(column.meanings, truth.meanings))
    return tracks(column, truth)


def _only_sounds_like_an_error(column: Profile, truth: Profile, columns: Columns) -> bool:
    """Whether the predictions of a residual network, say, are what a column holds."""
    if not names.named(column.name, _RESIDUAL) or not names.says_output(column.name):
        return False
    others = [columns[name] for name in columns.numeric() if name != column.name]
    is_a_gap = any(is_difference(column, other, truth) for other in others)
    return not is_a_gap and closeness(column, truth) > _STANDS_OUT


def _only_sounds_like_a_spread(column: Profile) -> bool:
    """In pred_std, the last word may as well mean that the inputs were standardised."""
    if not names.named(column.name, _OUTPUTS_SPREAD) or not names.says_output(column.name):
        return False
    if names.named(" ".join(names.words(column.name)[:-1]), names.NOT_A_MODEL):
        return False
    return column.is_fractional and bool((column.finite < 0).any())


def _by_layout(name: str, layout: Layout | None) -> Iterator[Evidence]:
    if layout is None:
        return
    if re.fullmatch(layout.outputs, name):
        yield for_output(name, _LAYOUT, layout.why)
    elif is_by_product(name, layout):
        yield for_output(name, -_LAYOUT, layout.why)


def _by_name(column: Profile, kind: Kind, truth: Profile) -> Iterator[Evidence]:
    name = column.name
    own = names.without_subject(name, truth.name) or name
    unshared = " ".join(word for word in names.words(name) if word not in names.words(truth.name))
    if names.named(unshared, names.NOT_A_MODEL) or names.says_truth(name):
        yield for_output(name, _ANOTHER_ROLE, "named for another role")
    elif _is_only_the_roles_word(own, column) and not _rates_something_else(column, kind, truth):
        yield for_output(name, ONLY_THE_ROLES_WORD, "its name")
        return
    if weight := _weight_of_role_words(own, column, kind):
        yield for_output(name, weight, "its name")
    if names.is_algorithm(" ".join(names.stem(own))):
        yield for_output(name, _ONLY_AN_ALGORITHM, "named for an algorithm")
    elif names.named(own, names.ALGORITHM):
        yield for_output(name, _ALGORITHM_WORD, "named for an algorithm")


def _rates_something_else(column: Profile, kind: Kind, truth: Profile) -> bool:
    """Whether a column is not about the truth, as a confidence beside a predicted price is not."""
    if kind != "quantity" or names.says(column.name, names.PREDICTION_WORDS | names.WEAK_WORDS):
        return False
    return not is_on_scale(column, truth)


def _is_only_the_roles_word(own: str, column: Profile) -> bool:
    if names.named(own, names.RATE_WORDS):
        return column.is_share
    if set(names.words(own)) <= names.WEAK_WORDS or not names.is_model_name(own):
        return False
    return all(len(word) <= _LONGEST_TAG for word in names.stem(own))


def _weight_of_role_words(own: str, column: Profile, kind: Kind) -> float:
    words = names.words(own)
    if words and set(words) <= names.WEAK_WORDS | {"label"}:
        return _ONLY_A_WEAK_WORD
    if names.says(own, names.PREDICTION_WORDS):
        return _PREDICTION_WORD
    if kind != "score":
        return 0.0
    if names.named(own, names.DETECTORS_SCORE):
        return _PREDICTION_WORD
    is_probable = names.says(own, names.PROBABILITY_WORDS) or names.named(own, names.RATE_NAMES)
    if is_probable and column.is_fractional:
        weight = _PROBABILITY_WORD
    elif names.says(own, names.SCORE_WORDS):
        weight = _SCORE_WORD
    else:
        return 0.0
    # credit_score is a feature, and score_tabnet is not.
    if names.is_model_name(words[0]) or names.named(words[0], names.RATE_WORDS):
        return weight + _WORD_LEADS
    return weight


def _by_values(column: Profile, kind: Kind, agreement: float, truth: Profile) -> Iterator[Evidence]:
    name = column.name
    follows = agreement > FOLLOWS
    if kind == "label":
        is_coded = column.is_numeric or all(polarity(each) is not None for each in column.labels)
        yield for_output(name, _SAME_KIND if is_coded else _SAME_WORDS, "it holds the classes")
    elif kind == "score" and column.is_share:
        yield for_output(name, _SAME_KIND, "it holds probabilities")
    elif kind == "quantity" and is_on_scale(column, truth):
        follows = follows or skill(column, truth) > 0
        yield for_output(name, _SAME_KIND, "on the truth's scale")
    elif kind == "quantity":
        follows = tracks(column, truth) > FOLLOWS
        yield for_output(name, _OFF_SCALE, "not on the truth's scale")
    if follows:
        yield for_output(name, _FOLLOWS_THE_TRUTH, "it follows the truth")
    if agreement > _ALL_BUT_EXACT and len(truth.numbers) >= ROWS_TO_TELL:
        yield for_output(name, _COPY_OF_THE_TRUTH, "a copy of the truth")


@dataclass(frozen=True, kw_only=True)
class _Company:
    """The other candidates, as their own names and values show them."""

    truth: Profile
    everyone: Sequence[Candidate]
    models: list[Candidate]
    promising: list[Candidate]
    has_models: bool
    features: int

    @classmethod
    def of(
        cls, truth: Profile, everyone: Sequence[Candidate], has_models: bool, features: int
    ) -> "_Company":
        models = [each for each in everyone if each.weight >= ENOUGH]
        return cls(
            truth=truth,
            everyone=everyone,
            models=models,
            promising=[each for each in everyone if PROMISING <= each.weight < ENOUGH],
            has_models=has_models or bool(models),
            features=features,
        )

    def evidence(self, one: Candidate) -> Iterator[Evidence]:
        if self._restates_a_model(one):
            yield for_output(one.name, _IN_OTHER_UNITS, "another output in other units")
            return
        if one.is_plainly_named or total(one.by_name) < 0:
            return
        if not self.has_models:
            yield from self._where_none_is_named(one)
            return
        others = [each for each in self.models if each is not one]
        if any(_are_named_alike(one, each) for each in others):
            yield for_output(one.name, _SIBLING, "named like another model")
        elif any(_gives_the_label(one, each) or _gives_the_label(each, one) for each in others):
            yield for_output(one.name, _GIVES_THE_LABEL, "a score and its label")
        elif one.by_name and self._is_stray(one, others):
            yield for_output(one.name, _STRAY, "about something else")
        elif self._stands_among(one, others):
            yield for_output(one.name, _AMONG_MODELS, "it stands among models")

    def _restates_a_model(self, one: Candidate) -> bool:
        if one.kind != "quantity" or one.weight < PROMISING:
            return False
        return any(is_in_other_units(one.column, each.column, self.truth) for each in self.models)

    def _where_none_is_named(self, one: Candidate) -> Iterator[Evidence]:
        if one.is_like_a_feature and not one.by_name and self.promising in ([], [one]):
            return
        if len(self.everyone) == 1:
            yield for_output(one.name, _ONLY_CANDIDATE, "no other column could be")
        if one.weight >= PROMISING or (len(self.everyone) == 1 and one.weight > 0):
            if one.by_name or self._stands_out(one) or not self.features:
                yield for_output(one.name, _NO_BETTER_CANDIDATE, "it follows the truth")
            return
        peers = [each for each in self.promising if each.kind == one.kind]
        if any(_are_named_alike(one, each) for each in peers):
            yield for_output(one.name, _SIBLING, "named like another model")
        elif not self.features and not names.named(one.name, names.ATTRIBUTE):
            weight = min(_SIBLING, _AMONG_MODELS * len(peers))
            yield for_output(one.name, weight, "it stands among models")

    def _stands_out(self, one: Candidate) -> bool:
        """Features follow a truth too, but seldom name its many classes."""
        if one.kind == "label" and one.column.distinct > 2 and not one.column.is_numeric:
            return one.agreement > FOLLOWS
        return len(self.promising) == 1 and one.agreement > _STANDS_OUT

    def _is_stray(self, one: Candidate, others: Sequence[Candidate]) -> bool:
        """A forecast of the weather, beside a model that does follow the truth."""
        if one.kind == "score" and predicts_an_amount(one.column):
            return not all(predicts_an_amount(each.column) for each in others)
        if names.named(one.name, names.ALGORITHM):
            has_peers = any(names.named(each.name, names.ALGORITHM) for each in others)
            if one.weight >= ENOUGH or (has_peers and not self.features):
                return False
        return not one.beats_chance and any(each.beats_chance for each in others)

    def _stands_among(self, one: Candidate, others: Sequence[Candidate]) -> bool:
        peers = [each for each in others if each.kind == one.kind]
        if len(peers) <= self.features or names.named(one.name, names.ATTRIBUTE):
            return False
        return not any(each.is_the_only_model for each in peers)


def _count_features(columns: Columns, found: Sequence[Candidate]) -> int:
    """The columns of numbers that are not of an output's kind, and that no name explains."""
    numeric = columns.numeric()
    if len(numeric) == 1:
        return 0
    explained = {each.name for each in found if each.by_name or _is_of_an_outputs_kind(each)}
    return sum(
        not (names.is_model_name(name) or names.named(name, names.NOT_A_MODEL))
        for name in numeric
        if name not in explained and not _identifies_rows(columns[name])
    )


def _is_of_an_outputs_kind(one: Candidate) -> bool:
    if one.kind == "score":
        return one.column.is_share
    return total(one.by_values) > 0


def _are_named_alike(one: Candidate, other: Candidate) -> bool:
    """Whether two names are of one family, as v1 and v2 are, or forest_prob and tabnet_prob."""
    if one.kind != other.kind or other.is_the_only_model:
        return False
    if names.is_algorithm(one.name) and names.is_algorithm(other.name):
        return True
    if re.sub(r"\d+", "", one.name) == re.sub(r"\d+", "", other.name):
        return True
    words = names.words(one.name)
    others = names.words(other.name)
    shared = {words[end] for end in (0, -1) if words and others and words[end] == others[end]}
    return names.says(" ".join(shared), names.PREDICTION_WORDS | names.PROBABILITY_WORDS)


def _gives_the_label(score: Candidate, label: Candidate) -> bool:
    is_pair = score.kind == "score" and label.kind == "label"
    if label.agreement > _ALL_BUT_EXACT and not score.by_name:
        return False  # The truth itself was cut from this feature.
    return is_pair and gives_the_prediction(score.column, label.column)
