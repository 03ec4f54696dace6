"""The parts of a split: which rows were for training, for validation and for testing."""

from collections.abc import Collection, Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from modelacc_gui.data.conventions import named
from modelacc_gui.data.labels import canonical, polarity
from modelacc_gui.errors import InputError
from modelacc_gui.metrics.arrays import Bools, Ints
from modelacc_gui.wording import and_list, listing

PartKind = Literal["train", "validation", "test", "holdout", "other"]
PART_WORDS: dict[PartKind, str] = {
    "train": r"train|training|trn|tr|fit|learn|learning|in sample|development|entrenamiento|treino"
    r"|treinamento|apprentissage|entra[iî]nement|обучение|训练集?|訓練|学習",
    "validation": r"val|valid|validate|validation|dev|cv|cross val(idation)?|oof|out of fold|"
    r"tune|tuning"
    r"|eval|validaci[oó]n|valida[cç][aã]o|validierung|валидация|验证集?|検証",
    "test": r"test|testing|tst|te|prueba|teste|тест|测试集?|テスト",
    "holdout": r"hold ?out|held ?out|oot|out of time|oos|out of sample|external|ext",
}
_AROUND = (
    r"(\d+ )?(?:(?:int|internal|ext|external) )?(?:{})( ?(set|data|split|sample|rows))?( \d+)?"
)
_FLAG = r"(is|in) (?:{0})( set| data)?|(?:{0}) (set|flag|indicator)"
_PLAIN_FLAG = r"train|training|hold ?out|validation|oot"
"""A column called just "test" is as often the result of one."""
_ORDER: tuple[PartKind, ...] = ("train", "validation", "test", "holdout", "other")


def kind_of_value(value: str) -> PartKind:
    kinds = (kind for kind, words in PART_WORDS.items() if named(value, _AROUND.format(words)))
    return next(kinds, "other")


def kind_of_flag(column: str) -> PartKind | None:
    """The part that a yes-or-no column such as is_test names."""
    for kind, words in PART_WORDS.items():
        if named(column, _FLAG.format(words)) or (
            named(column, words) and named(column, _PLAIN_FLAG)
        ):
            return kind
    return None


def kinds_of(column: str, values: Sequence[str]) -> tuple[PartKind, ...]:
    flagged = kind_of_flag(column) or kind_of_value(column)
    if flagged != "other" and all(polarity(value) is not None for value in values if value):
        rest: PartKind = "test" if flagged == "train" else "train"
        by_answer: dict[bool | None, PartKind] = {True: flagged, False: rest, None: "other"}
        return tuple(by_answer[polarity(value)] for value in values)
    return tuple(map(kind_of_value, values))


class Split(Struct, frozen=True, eq=False):
    column: str
    codes: Ints
    values: tuple[str, ...]
    """As written, with "" for an empty cell."""
    kinds: tuple[PartKind, ...]

    def of_kind(self, *kinds: PartKind) -> tuple[str, ...]:
        pairs = zip(self.values, self.kinds, strict=True)
        return tuple(value for value, kind in pairs if kind in kinds)

    @property
    def in_order(self) -> tuple[str, ...]:
        return tuple(value for kind in _ORDER for value in self.of_kind(kind))

    @property
    def usually_judged(self) -> tuple[str, ...]:
        for kind in ("test", "holdout", "validation", "other"):
            if values := self.of_kind(kind):
                return values
        return self.values

    def usually_tuned(self, judged: tuple[str, ...]) -> tuple[str, ...]:
        validation = self.of_kind("validation")
        return validation if validation and set(validation).isdisjoint(judged) else judged

    def rows_of(self, values: Collection[str]) -> Bools:
        return np.asarray(np.array([value in values for value in self.values])[self.codes])

    def find(self, value: str) -> str:
        wanted = canonical(value)
        alike = [each for each in self.values if each.casefold() == wanted.casefold()]
        if not alike:
            raise InputError(
                f"'{self.column}' has no part '{value}'. It holds {listing(self.in_order)}."
            )
        return wanted if wanted in alike else alike[0]

    def title(self, values: Sequence[str]) -> str:
        """Some parts, as a reader would name them."""
        if len(values) == len(self.values) > 1:
            return "all"
        return and_list(
            [
                f"{self.column} = {value or '(empty)'}"
                if kind_of_value(value) == "other"
                else value
                for value in values
            ]
        )
