"""The evidence that a column is a model's output, once a truth is supposed."""

import re
from collections.abc import Collection, Iterator

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.agreement import (
    FOLLOWS,
    ROWS_TO_TELL,
    closeness,
    holds_labels,
    is_difference,
    is_on_scale,
    kappa,
    looks_fitted,
    skill,
    tracks,
)
from modelacc_gui.data.guess.candidate import (
    ALL_BUT_EXACT,
    LONGEST_TAG,
    ONLY_THE_ROLES_WORD,
    STANDS_OUT,
    Candidate,
    Kind,
    for_output,
    identifies_rows,
)
from modelacc_gui.data.guess.company import in_company
from modelacc_gui.data.guess.evidence import Evidence
from modelacc_gui.data.guess.layouts import Layout, is_by_product, layout_of
from modelacc_gui.data.guess.other_truths import is_for_another, is_of_another_part
from modelacc_gui.data.labels import polarity
from modelacc_gui.data.profile import MOST_UNNAMED, Columns

# From its name.
_LAYOUT = 20.0
_PREDICTION_WORD = 6.0
_ONLY_AN_ALGORITHM = 5.0
_ONLY_A_WEAK_WORD = 3.0
_PROBABILITY_WORD = 2.0
_ALGORITHM_WORD = 1.5
_SCORE_WORD = 1.0
_WORD_LEADS = 2.0
_ANOTHER_ROLE = -8.0
_OF_ANOTHER_COLUMN = -12.0
_OF_AN_AMOUNT = -12.0
# From its values.
_SAME_WORDS = 2.0
_SAME_KIND = 1.0
_FOLLOWS_THE_TRUTH = 1.5
_HAS_ITS_ERRORS = 3.0
_OFF_SCALE = -4.0
_COPY_OF_THE_TRUTH = -3.0
_HOW_IT_WAS_MADE = {"lag", "lagged", "rolling", "type", "version", "time", "year", "loss", "rank"}
_A_FORECAST = r"(?!.*\bscore\b).*\bforecast(s|ed)?\b.*"
_ENDS_AS_A_LABEL = r".+ (label|pred|prediction)"
_RESIDUAL = r"residual .+ \w+"
_OUTPUTS_SPREAD = r"(?!.*\blog\b).+ (std|sd|se)"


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
        if (place >= MOST_UNNAMED and not is_said) or identifies_rows(column):
            continue
        kind = _kind_of(column, classes)
        if kind is None:
            continue
        by_name = [*_by_name(column, kind, truth), *_by_layout(name, layout)]
        if kind == "quantity" and _only_sounds_like_an_error(column, truth, columns):
            by_name.append(for_output(name, -_ANOTHER_ROLE, "its values are no errors"))
        if _only_describes_the_model(column, kind, truth):
            by_name.append(for_output(name, -_ANOTHER_ROLE, "the word says how it was made"))
        if _only_sounds_like_a_spread(column):
            by_name.append(for_output(name, -_ANOTHER_ROLE, "a spread is never negative"))
        if kind == "score" and _forecasts_an_amount(column, truth):
            by_name.append(for_output(name, _OF_AN_AMOUNT, "a forecast of an amount"))
        if is_said and is_for_another(column, truth.name, columns):
            by_name.append(for_output(name, _OF_ANOTHER_COLUMN, "named for another column"))
        elif is_of_another_part(name, truth.name, columns):
            by_name.append(for_output(name, _OF_ANOTHER_COLUMN, "it is of other rows"))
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
    return in_company(found, columns, truth, has_models)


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
    is_predicted = is_predicted or names.named(column.name, names.ALGORITHM)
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
    return not is_a_gap and closeness(column, truth) > STANDS_OUT


def _only_describes_the_model(column: Profile, kind: Kind, truth: Profile) -> bool:
    """A forest on lags is a model, if it follows the truth."""
    own = [word for word in names.words(column.name) if word not in names.words(truth.name)]
    rest = " ".join(word for word in own if word not in _HOW_IT_WAS_MADE)
    if not names.named(" ".join(own), names.NOT_A_MODEL) or names.named(rest, names.NOT_A_MODEL):
        return False
    is_predicted = names.says(rest, names.PREDICTION_WORDS) and bool(names.stem(rest))
    is_named = is_predicted or names.is_algorithm(rest)
    return is_named and column.is_fractional and _agreement(column, kind, truth) > FOLLOWS


def _only_sounds_like_a_spread(column: Profile) -> bool:
    """In pred_std, the last word may as well mean that the inputs were standardised."""
    if not names.named(column.name, _OUTPUTS_SPREAD) or not names.says_output(column.name):
        return False
    if names.named(" ".join(names.words(column.name)[:-1]), names.NOT_A_MODEL):
        return False
    return column.is_fractional and bool((column.finite < 0).any())


def _forecasts_an_amount(column: Profile, truth: Profile) -> bool:
    """Beside such a forecast, two words name its series, and are no classes."""
    is_forecast = names.named(column.name, _A_FORECAST) and not column.is_probability
    if not is_forecast or names.says_truth(truth.name):
        return False
    return all(polarity(label) is None for label in truth.labels)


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
    idle = set(names.words(truth.name))
    if kind == "label" and names.named(name, _ENDS_AS_A_LABEL):
        idle.add("time")  # It is then part of a model's name.
    unshared = " ".join(word for word in names.words(name) if word not in idle)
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
    return all(len(word) <= LONGEST_TAG for word in names.stem(own))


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
    if agreement > ALL_BUT_EXACT and len(truth.numbers) >= ROWS_TO_TELL:
        yield for_output(name, _COPY_OF_THE_TRUTH, "a copy of the truth")
