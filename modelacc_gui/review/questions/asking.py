"""Questions, and the cache of their answers.

A question is a function with its arguments. It holds only what its answer depends on, so it is
both the cache key and the proof that an answer is not stale.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast
from weakref import WeakValueDictionary

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from modelacc_gui.errors import InputError, Progress, ignore_progress

T = TypeVar("T", covariant=True)
A = TypeVar("A")
P = ParamSpec("P")

CACHE_BYTES = 600_000_000
_ROOM_FOR_THE_LARGEST = 1.5
"""Or else the next small answer would push out the one that was the most work."""
_SMALLEST_ENTRY = 20_000
"""Charged for every answer, so that the many tiny ones of a long drag are bounded too."""
_SMALL_ANSWER = 2 * _SMALLEST_ENTRY
"""These have room of their own, or one array would push out figures that took as long to find."""


class Question(Struct, Generic[T], frozen=True):
    compute: Callable[..., T]
    arguments: tuple[Hashable, ...]
    label: str
    is_quick: bool
    """One pass over the rows, which a small file can afford between two frames."""
    is_shared: bool = False
    """About the whole review, so that work set aside for one segment must not repeat it."""


def question(
    label: str, quick: bool = False, shared: bool = False
) -> Callable[[Callable[Concatenate["Asker", P], A]], Callable[P, Question[A]]]:
    """Turn `f(ask, *arguments)` into `f(*arguments)`, which gives a question to ask."""

    def decorate(compute: Callable[Concatenate[Asker, P], A]) -> Callable[P, Question[A]]:
        @wraps(compute)
        def pose(*arguments: Hashable) -> Question[A]:
            return Question(compute, arguments, label, quick, shared)

        return cast(Callable[P, Question[A]], pose)

    return decorate


class Answer(Struct, frozen=True, weakref=True):
    """A result, or the reason why there is none."""

    value: Any = None
    error: BaseException | None = None

    def unwrap(self) -> Any:
        if isinstance(self.error, InputError):
            # Raised again on every frame of a drag, its traceback would grow without end.
            raise self.error.with_traceback(None)
        if self.error is not None:
            raise self.error
        return self.value


def _size(value: object) -> int:
    if isinstance(value, np.ndarray):
        # Read-only arrays belong to the loaded file, and would not be freed by forgetting them.
        return value.nbytes if value.flags.writeable else 0
    if isinstance(value, Struct):
        return sum(map(_size, astuple(value)))
    if isinstance(value, dict):
        return _size(tuple(value.values()))
    if isinstance(value, tuple | list) and value:
        sample = value[:50]
        return sum(map(_size, sample)) * len(value) // len(sample)
    return 0


class _Shelf:
    """Answers from the longest unused to the latest, each with its size."""

    def __init__(self, capacity: float) -> None:
        self._capacity = capacity
        self._used = 0
        self._answers: OrderedDict[Question[Any], tuple[Answer, int]] = OrderedDict()

    def get(self, asked: Question[Any]) -> Answer | None:
        if (entry := self._answers.get(asked)) is None:
            return None
        self._answers.move_to_end(asked)
        return entry[0]

    def put(self, asked: Question[Any], answer: Answer, size: int) -> None:
        self._capacity = max(self._capacity, _ROOM_FOR_THE_LARGEST * size)
        self._used += size - self._answers.pop(asked, (None, 0))[1]
        self._answers[asked] = (answer, size)
        while self._used > self._capacity:
            self._used -= self._answers.popitem(last=False)[1][1]


class Cache:
    """Recent answers. The small ones and the large ones each have `capacity` bytes.

    Safe on any thread.
    """

    def __init__(self, capacity: int = CACHE_BYTES) -> None:
        self._small = _Shelf(capacity)
        self._large = _Shelf(capacity)
        self._in_use: WeakValueDictionary[Question[Any], Answer] = WeakValueDictionary()
        """An answer that a dock still holds takes no more room if it is given again."""
        self._under_way: set[Question[Any]] = set()
        self._changed = threading.Condition()

    def get(self, asked: Question[Any]) -> Answer | None:
        with self._changed:
            return self._small.get(asked) or self._large.get(asked) or self._in_use.get(asked)

    def put(self, asked: Question[Any], answer: Answer) -> None:
        size = _SMALLEST_ENTRY + _size(answer.value)
        with self._changed:
            self._in_use[asked] = answer
            shelf = self._small if size <= _SMALL_ANSWER else self._large
            shelf.put(asked, answer, size)

    def claim(self, asked: Question[Any], patience: float) -> bool:
        """Take on a question, or wait a little for the thread that already has."""
        with self._changed:
            if asked in self._under_way:
                self._changed.wait(patience)
                return False
            self._under_way.add(asked)
            return True

    def release(self, asked: Question[Any]) -> None:
        with self._changed:
            self._under_way.discard(asked)
            self._changed.notify_all()


class Asker:
    """Answers on the calling thread, however long that takes."""

    def __init__(self, cache: Cache | None = None, progress: Progress = ignore_progress) -> None:
        self.cache = cache or Cache()
        self.progress = progress

    def __call__(self, asked: Question[A]) -> A:
        return cast(A, self.answer(asked).unwrap())

    def each(self, questions: Iterable[Question[A]]) -> list[A]:
        return [self(asked) for asked in questions]

    def if_ready(self, asked: Question[A]) -> A | None:
        """An answer that may follow later. Only the window's asker ever gives None."""
        return self(asked)

    def values_only(self) -> "Asker":
        """An asker that does without whatever may follow later."""
        return _ValuesOnly(self)

    def aside(self) -> "Asker":
        """An asker for answers that are needed once, and would only crowd the cache."""
        return _Aside(self)

    def answer(self, asked: Question[Any]) -> Answer:
        while (known := self.cache.get(asked)) is None:
            self.progress(-1)
            if self.cache.claim(asked, patience=0.05):
                try:
                    return self.work_out(asked)
                finally:
                    self.cache.release(asked)
        return known

    def work_out(self, asked: Question[Any]) -> Answer:
        try:
            answer = Answer(asked.compute(self, *asked.arguments))
        except InputError as error:
            answer = Answer(error=error)
        self.cache.put(asked, answer)
        return answer


class _Aside(Asker):
    def __init__(self, whole: Asker) -> None:
        super().__init__(progress=lambda _: whole.progress(-1))
        self._whole = whole

    def answer(self, asked: Question[Any]) -> Answer:
        return self._whole.answer(asked) if asked.is_shared else super().answer(asked)


class _ValuesOnly(Asker):
    def __init__(self, whole: Asker) -> None:
        super().__init__(whole.cache, whole.progress)
        self._whole = whole

    def answer(self, asked: Question[Any]) -> Answer:
        return self._whole.answer(asked)

    def if_ready(self, asked: Question[A]) -> A | None:
        return None
