"""A column that may be a model's output, with the evidence for it."""

from typing import Literal

from msgspec import Struct

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.agreement import FOLLOWS, noise_level
from modelacc_gui.data.guess.evidence import Evidence, total

ENOUGH = 4.0
"""A column with this much evidence is a model's output."""
PROMISING = 2.5
"""With this much it looks like one, and is named if it gets no role."""
ONLY_THE_ROLES_WORD = 10.0
STANDS_OUT = 0.5
"""Among features, a column with no telling name must agree with the truth this well."""
ALL_BUT_EXACT = 1 - 1e-9
_PERCENT = 100
LONGEST_TAG = 2
"""As in score_b or pred_v2."""

Kind = Literal["label", "score", "quantity"]


class Candidate(Struct, frozen=True, kw_only=True):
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
        has_tag = any(len(word) <= LONGEST_TAG for word in names.stem(self.name))
        return self.is_plainly_named and not has_tag


def for_output(name: str, weight: float, why: str) -> Evidence:
    return Evidence(column=name, role="output", weight=weight, why=why)


def predicts_an_amount(column: Profile) -> bool:
    """A predicted price is no score for a yes or no."""
    is_predicted = names.says(column.name, names.PREDICTION_WORDS)
    is_score = names.says(column.name, names.SCORE_WORDS)
    return is_predicted and not is_score and column.mean > _PERCENT


def identifies_rows(column: Profile) -> bool:
    if names.rank_of(column.name, names.ID) is None:
        return False
    return not names.says(column.name, names.PREDICTION_WORDS)
