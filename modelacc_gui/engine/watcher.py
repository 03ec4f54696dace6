"""Keeping one view's content in step with the review, without ever blocking the window."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.engine.jobs import Lane
from modelacc_gui.errors import Caution, InputError
from modelacc_gui.review.questions.asking import Answer, Asker, Question
from modelacc_gui.review.state.review import Review

A = TypeVar("A")
Answers = dict[Question[Any], Answer]
_SMALL = 250_000
"""Rows times models up to which a quick question is answered between two frames."""


class _Pending(Exception):
    pass


class _WindowAsker(Asker):
    """Gives what is known, and notes the rest for the workers."""

    def __init__(self, engine: MetricsEngine, held: Answers) -> None:
        super().__init__(engine.cache)
        data = engine.review.predictions
        self._is_small = data is None or data.work <= _SMALL
        self._held = held
        self._declined = engine.declined
        self._lane: Lane = "needed"
        self.used: Answers = {}
        self.missing: dict[Question[Any], Lane] = {}

    def answer(self, asked: Question[Any]) -> Answer:
        known = self._held.get(asked) or self.cache.get(asked)
        if known is None and asked.is_quick and self._is_small:
            known = self.work_out(asked)
        if known is None:
            if asked in self._declined:
                raise _Declined
            self.missing.setdefault(asked, self._lane)
            raise _Pending
        self.used[asked] = known
        return known

    def each(self, questions: Iterable[Question[A]]) -> list[A]:
        wanted = list(questions)
        for asked in wanted:
            with suppress(_Pending):  # So that they are all started together.
                self.answer(asked)
        return super().each(wanted)

    def if_ready(self, asked: Question[A]) -> A | None:
        lane = self._lane
        self._lane = "optional"
        try:
            return self(asked)
        except (_Pending, _Declined):
            return None
        finally:
            self._lane = lane


class _Declined(Exception):
    """The user cancelled the work. It is no `InputError`, because those are cached as answers."""


class Watcher(QObject):
    """Emits exactly one of its signals each time that the review changes while it is active."""

    ready = Signal(object)
    busy = Signal(str)
    unavailable = Signal(object)
    """With a `Caution`."""

    def __init__(
        self, engine: MetricsEngine, compute: Callable[[Asker, Review], object], parent: QObject
    ) -> None:
        super().__init__(parent)
        self._engine = engine
        self._compute = compute
        self._is_active = False
        # Held here as well as in the cache, which may evict an answer before it is used.
        self._held: Answers = {}
        self._missing: dict[Question[Any], Lane] = {}
        engine.changed.connect(self.refresh)
        engine.opened.connect(self._forget)
        engine.answered.connect(self._receive)

    def set_active(self, is_active: bool) -> None:
        if is_active == self._is_active:
            return
        self._is_active = is_active
        if is_active:
            self.refresh()
        else:
            self._forget()
            self._engine.want(self, {})

    def _forget(self) -> None:
        self._held = {}
        self._missing = {}

    def _receive(self, asked: Question[Any], answer: Answer) -> None:
        if asked in self._missing:
            self._held[asked] = answer
            self.refresh()

    def refresh(self) -> None:
        if not self._is_active:
            return
        ask = _WindowAsker(self._engine, self._held)
        signal = self.unavailable
        content = None
        try:
            content = self._compute(ask, self._engine.review)
            signal = self.ready
        except _Pending:
            needed = (asked.label for asked, lane in ask.missing.items() if lane == "needed")
            signal = self.busy
            content = next(needed, "Working")
        except _Declined:
            content = Caution("Cancelled. Choose Resume in the status bar to go on.")
        except InputError as reason:
            content = Caution(reason.cause, reason.remedy)
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:
            self._engine.report(error)
            content = Caution("This could not be worked out. The details are in the log.")
        self._held = ask.used
        self._missing = ask.missing
        self._engine.want(self, ask.missing)
        signal.emit(content)
