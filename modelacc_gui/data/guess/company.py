"""The evidence for an output that comes from the other candidates beside it."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.agreement import (
    FOLLOWS,
    gives_the_prediction,
    is_in_other_units,
    is_relabelling,
)
from modelacc_gui.data.guess.candidate import (
    ALL_BUT_EXACT,
    ENOUGH,
    PROMISING,
    STANDS_OUT,
    Candidate,
    for_output,
    identifies_rows,
    predicts_an_amount,
)
from modelacc_gui.data.guess.evidence import Evidence, total
from modelacc_gui.data.profile import Columns
from modelacc_gui.records import replace

_NO_BETTER_CANDIDATE = 2.0
_ONLY_CANDIDATE = 1.0
_AMONG_MODELS = 1.5
_SIBLING = 3.0
_GIVES_THE_LABEL = 2.0
_STRAY = -4.0
_IN_OTHER_UNITS = -10.0
_MOST_FORMS_OF_A_SCORE = 2
_OF_A_CHANCE = r".*\b(risk|prob|proba|probability)\b.*"
_OF_A_CODE = {"encoded", "enc", "code", "int", "num", "numeric", "binary", "bin", "id", "index"}
_IN_A_UNIT = r".*\b(log|ln|exp|orig(inal)?|inverse|pct|percent|z)\b.*"
_ENDS_AS_ONE = r".+ (label|score)"


def in_company(
    found: Sequence[Candidate], columns: Columns, truth: Profile, has_models: bool
) -> list[Candidate]:
    company = _Company.of(truth, found, has_models, _count_features(columns, found))
    return [replace(each, by_company=tuple(company.evidence(each))) for each in found]


class _Company(Struct, frozen=True, kw_only=True):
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
        if any(_repeats(one, each) for each in self.models):
            yield for_output(one.name, _IN_OTHER_UNITS, "another output under a longer name")
            return
        if one.is_plainly_named or total(one.by_name) < 0:
            return
        if not self.has_models:
            yield from self._where_none_is_named(one)
            return
        others = [each for each in self.models if each is not one]
        if any(_are_named_alike(one, each) for each in others):
            yield for_output(one.name, _SIBLING, "named like another model")
        elif _ends_as_all_do(one, others):
            yield for_output(one.name, _SIBLING, "named like the other models")
        elif any(self._is_score_of(one, each) or _gives_the_label(each, one) for each in others):
            yield for_output(one.name, _GIVES_THE_LABEL, "a score and its label")
        elif _is_in_a_run_of_models(one, others):
            yield for_output(one.name, _SIBLING, "it stands between models")
        elif one.by_name and self._is_stray(one, others):
            yield for_output(one.name, _STRAY, "about something else")
        elif self._stands_among(one, others):
            yield for_output(one.name, _AMONG_MODELS, "it stands among models")

    def _is_score_of(self, score: Candidate, label: Candidate) -> bool:
        """Of many unnamed columns that give one label, nothing says which is its score."""
        if not _gives_the_label(score, label):
            return False
        if score.by_name:
            return True
        givers = sum(_gives_the_label(each, label) for each in self.everyone)
        return givers <= _MOST_FORMS_OF_A_SCORE

    def _restates_a_model(self, one: Candidate) -> bool:
        if one.kind != "quantity" or one.weight < PROMISING:
            return False
        if names.named(one.name, _OF_A_CHANCE) and one.column.is_probability:
            amounts = [each for each in self.models if not names.named(each.name, _OF_A_CHANCE)]
            if any(max(each.column.mean, self.truth.mean) > 1 for each in amounts):
                return True
        rivals = [each for each in self.models if each is not one]
        if len(rivals) > 1:
            # One of several models may diverge, and keep the order of the others.
            rivals = [each for each in rivals if not _have_names_of_their_own(one, each)]
        return any(is_in_other_units(one.column, each.column, self.truth) for each in rivals)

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
        return len(self.promising) == 1 and one.agreement > STANDS_OUT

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
        if name not in explained and not identifies_rows(columns[name])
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


def _have_names_of_their_own(one: Candidate, other: Candidate) -> bool:
    own = set(names.stem(one.name))
    theirs = set(names.stem(other.name))
    is_derived = names.named(one.name, f"{names.DERIVED}|{_IN_A_UNIT}")
    is_derived = is_derived or is_relabelling(one.column, other.column)
    return bool(own and theirs) and own.isdisjoint(theirs) and not is_derived


def _ends_as_all_do(one: Candidate, models: Sequence[Candidate]) -> bool:
    """Whether it stands between regressors, and has their last word, in whatever language."""
    if one.kind != "quantity" or len({names.words(each.name)[-1:] for each in (one, *models)}) > 1:
        return False
    header = one.column.table.columns
    sides = {header.index(each.name) < header.index(one.name) for each in models}
    return len(sides) == 2


def _repeats(one: Candidate, model: Candidate) -> bool:
    """As pred_encoded repeats pred. Two models that agree on every row are both kept."""
    extra = set(names.words(one.name)) - set(names.words(model.name))
    is_recoded = bool(extra) and extra <= _OF_A_CODE
    if not is_recoded or not set(names.words(model.name)) <= set(names.words(one.name)):
        return False
    return is_relabelling(one.column, model.column)


def _is_in_a_run_of_models(one: Candidate, models: Sequence[Candidate]) -> bool:
    """Whether it ends like an output's name, in an unbroken run of such columns between models."""
    if names.named(" ".join(names.stem(one.name)), f"{names.ATTRIBUTE}|annotator|rater"):
        return False
    header = one.column.table.columns
    place = header.index(one.name)
    peers = {each.name for each in models if each.kind == one.kind}
    for side in (header[place::-1], header[place:]):
        stops = (name for name in side if name in peers or not names.named(name, _ENDS_AS_ONE))
        if next(stops, None) not in peers:
            return False
    return one.kind == "label" or (one.column.is_share and one.beats_chance)


def _gives_the_label(score: Candidate, label: Candidate) -> bool:
    is_pair = score.kind == "score" and label.kind == "label"
    if label.agreement > ALL_BUT_EXACT and not score.by_name:
        return False  # The truth itself was cut from this feature.
    return is_pair and gives_the_prediction(score.column, label.column)
