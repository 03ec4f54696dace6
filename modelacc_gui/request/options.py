"""The options of `modelacc report`, which are also the keywords of the Python functions.

A flag is its field's name, with dashes. None leaves a setting as it is.
"""

import difflib
import numbers
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Annotated, Any, get_args, get_type_hints

import msgspec
import numpy as np
from msgspec import Struct

from modelacc_gui.data.dates import DateOrder
from modelacc_gui.data.labels import canonical
from modelacc_gui.data.roles import (
    SEVERAL,
    Input,
    Join,
    NamedColumns,
    Output,
    Role,
    Roles,
    TaskName,
    as_fields,
)
from modelacc_gui.data.table import DecimalMark, Source
from modelacc_gui.errors import InputError, use
from modelacc_gui.metrics.binary.goals import GOAL_FORMS, Goal
from modelacc_gui.metrics.repairs.fits import Method
from modelacc_gui.records import replace
from modelacc_gui.request.thresholds import ByModel, Thresholds, parse_thresholds
from modelacc_gui.review.state.declaration import Change, Setting
from modelacc_gui.review.state.settings import (
    BootstrapSettings,
    CompareSettings,
    ConfidenceSettings,
    DecisionSettings,
    Each,
    Favourable,
    PeriodUnit,
    RepairSettings,
    ReportSettings,
    RowSettings,
    ScopeSettings,
    ScoreUnit,
    SegmentSettings,
    ThresholdSettings,
    TimeSettings,
)
from modelacc_gui.wording import shorten

Names = str | Sequence[str]
FilePath = str | os.PathLike[str]
Paths = FilePath | Sequence[FilePath]
_MAY_BE_NUMBERS = ("reference", "reference_period", "reference_part")


class Flag(Struct, frozen=True):
    help: str
    metavar: str | None = None
    sets: Setting[Any] | None = None
    """The setting that takes the value as it is."""


class Options(NamedColumns[str | None], frozen=True, kw_only=True):
    score: Annotated[Names, Flag("A model's scores. Repeat for more.", "COL")] = ()
    prediction: Annotated[Names, Flag("A model's labels or numbers. Repeat for more.", "COL")] = ()
    grade: Annotated[Names, Flag("A measure of each item. The first decides.", "COL")] = ()
    rank: Annotated[Names, Flag("A model's positions in ranked lists; 1 is the top.", "COL")] = ()
    at: Annotated[Names, Flag("Judge the top K of ranked lists. Default: 10.", "K")] = ()
    beside: Annotated[Paths, Flag("Another model's file, matched by id.", "FILE")] = ()
    blank_is_wrong: Annotated[bool, Flag("A blank predicted label is a wrong answer.")] = False
    task: Annotated[TaskName | None, Flag("Guessed if left out.")] = None
    positive: Annotated[object, Flag("The positive class.", "LABEL")] = None
    join: Annotated[FilePath | None, Flag("Add this file's columns.", "FILE")] = None
    on: Annotated[str | None, Flag("The id by which to join.", "COL")] = None
    sheet: Annotated[str | None, Flag("The sheet of a workbook.", "NAME")] = None
    decimal: Annotated[DecimalMark | None, Flag("The decimal mark, if it is ambiguous.")] = None
    logits: Annotated[bool, Flag("A sigmoid for one score, a softmax for class scores.")] = False
    threshold: Annotated[
        Thresholds | None,
        Flag("Scores at or above it are positive. Repeat MODEL=T for each model's own.", "T"),
    ] = None
    goal: Annotated[str | None, Flag(f"One of {GOAL_FORMS}.")] = None
    beta: Annotated[
        float | None,
        Flag("How many times recall outweighs precision.", sets=ThresholdSettings.beta),
    ] = None
    cost_fp: Annotated[
        float | None, Flag("The cost of a false alarm.", sets=ThresholdSettings.cost_fp)
    ] = None
    cost_fn: Annotated[
        float | None, Flag("The cost of a miss.", sets=ThresholdSettings.cost_fn)
    ] = None
    bootstrap: Annotated[
        int | None,
        Flag("Rounds; 0 gives closed-form intervals only.", sets=BootstrapSettings.rounds),
    ] = None
    seed: Annotated[int | None, Flag("The bootstrap's seed.", sets=BootstrapSettings.seed)] = None
    segment: Annotated[Names, Flag("Break the figures down; twice for two columns.", "COL")] = ()
    find_weak: Annotated[
        bool, Flag("Search for weak segments.", sets=SegmentSettings.find_weak)
    ] = False
    apply: Annotated[
        FilePath | None, Flag("Use this saved review's columns and thresholds.", "REVIEW")
    ] = None
    assured: Annotated[bool, Flag("The goal must hold on new rows, with 95% confidence.")] = False
    judge_on: Annotated[
        Names, Flag("A part of the split to judge on. Default: test.", "VALUE")
    ] = ()
    tune_on: Annotated[Names, Flag("A part to solve goals on. Default: validation.", "VALUE")] = ()
    where: Annotated[
        Names, Flag("Keep the rows with COL=VALUE, COL!=VALUE, COL>=X and so on.", "RULE")
    ] = ()
    metric: Annotated[str | None, Flag("The metric that decides comparisons.", "KEY")] = None
    margin: Annotated[
        float | None,
        Flag("Models this close in that metric are the same.", "X", sets=CompareSettings.margin),
    ] = None
    encoding: Annotated[str | None, Flag("Of a text file. Default: UTF-8.", "NAME")] = None
    map: Annotated[
        Names, Flag("Read a predicted label as a class. Repeat for more.", "FROM=TO")
    ] = ()
    ignore_label: Annotated[
        Names, Flag("Leave out the rows with this truth; '' for none.", "LABEL")
    ] = ()
    reverse: Annotated[
        Names, Flag("A score that is lower for positives, or a grade that is better low.", "COL")
    ] = ()
    require: Annotated[
        Names, Flag("Exit with 3 unless KEY>=X, KEY<X, KEY.low>=X or the like holds.", "RULE")
    ] = ()
    require_each: Annotated[
        Each | None, Flag("The requirements must hold in each.", sets=ReportSettings.require_each)
    ] = None

    abstain_below: Annotated[
        float | None,
        Flag("Answer only at this confidence or more.", "T", sets=ConfidenceSettings.below),
    ] = None
    abstain_goal: Annotated[
        float | None,
        Flag("Answer the most rows at this accuracy or more.", "X", sets=ConfidenceSettings.goal),
    ] = None
    find_suspect: Annotated[
        bool, Flag("List the rows whose label is probably wrong.", sets=RowSettings.find_suspect)
    ] = False
    use_corrections: Annotated[
        bool,
        Flag("Judge by a saved review's corrected labels.", sets=RepairSettings.uses_corrections),
    ] = False
    recalibrate: Annotated[
        Method | None, Flag("Add each model again, recalibrated.", sets=RepairSettings.method)
    ] = None
    conformal: Annotated[
        float | None,
        Flag("Sets or intervals that hold this share.", "LEVEL", sets=RepairSettings.level),
    ] = None

    cost_fn_column: Annotated[
        str | None, Flag("Amounts that multiply the cost of a miss.", "COL")
    ] = None
    cost_fp_column: Annotated[
        str | None, Flag("Amounts that multiply the cost of a false alarm.", "COL")
    ] = None
    cost_review: Annotated[
        float | None, Flag("The cost of reviewing a row.", sets=DecisionSettings.cost_review)
    ] = None
    review_from: Annotated[
        float | None, Flag("Rows from here to the threshold go to review.", "T")
    ] = None
    bands: Annotated[
        int | None, Flag("Cut the scores into this many bands.", "N", sets=DecisionSettings.bands)
    ] = None
    band_edge: Annotated[Names, Flag("Start a band at this score. Repeat for more.", "X")] = ()
    band_column: Annotated[str | None, Flag("Take the bands from these grades.", "COL")] = None
    unit: Annotated[
        ScoreUnit | None, Flag("In which to show a scorecard.", sets=DecisionSettings.unit)
    ] = None
    fairness: Annotated[
        str | None, Flag("Set this column's groups against one of them.", "COL")
    ] = None
    reference: Annotated[str | None, Flag("That group. Default: the largest.", "VALUE")] = None
    favourable: Annotated[
        Favourable | None, Flag("The outcome that people want.", sets=DecisionSettings.favourable)
    ] = None

    dates: Annotated[DateOrder | None, Flag("Where the dates do not show their order.")] = None
    period: Annotated[
        PeriodUnit | None,
        Flag("Give the figures and the drift by period.", sets=TimeSettings.period),
    ] = None
    reference_period: Annotated[
        str | None, Flag("What drift is measured from. Default: the first.", "P")
    ] = None
    reference_part: Annotated[
        str | None, Flag("The part that stability is measured from. Default: training.", "VALUE")
    ] = None
    season: Annotated[
        int | None,
        Flag("The naive forecast looks this many steps back.", "N", sets=TimeSettings.season),
    ] = None
    horizon: Annotated[
        float | None,
        Flag("By when an event counts, in the duration's units.", "T", sets=ScopeSettings.horizon),
    ] = None
    censored: Annotated[
        Names, Flag("A truth that means that follow-up ended with no event.", "LABEL")
    ] = ()
    prevalence: Annotated[
        float | None,
        Flag("Give the predictive values at this one too.", "P", sets=DecisionSettings.prevalence),
    ] = None

    pages: Annotated[
        int | None,
        Flag("A PDF leaves out detail to fit. Default: 6.", "N", sets=ReportSettings.pages),
    ] = None

    def __post_init__(self) -> None:
        if self.on is not None and self.join is None:
            raise InputError("An id to join on needs a file to join.", use("{join=FILE}"))
        if self.abstain_below is not None and self.abstain_goal is not None:
            raise InputError("Give a confidence to abstain below or a goal for it, not both.")
        if self.thresholds and self.goal is not None:
            raise InputError("Give a threshold or a goal, not both.")
        if self.goal is not None:
            Goal.parse(self.goal)
        if len(listed(self.segment)) > 2:
            raise InputError("Segments can be made from one column or two, not more.")
        self.plain_change().checked()

    @property
    def thresholds(self) -> ByModel:
        return parse_thresholds(self.threshold)

    @property
    def label(self) -> str | None:
        """The positive class, as text."""
        return None if self.positive is None else str(self.positive)

    def outputs(self) -> list[Output]:
        kinds = get_args(get_type_hints(Output)["kind"])
        return [Output(kind, name) for kind in kinds for name in listed(getattr(self, kind))]

    def other_files(self) -> list[Source]:
        paths = [self.beside] if isinstance(self.beside, str | os.PathLike) else self.beside
        return [
            Source(path_of(path), decimal=self.decimal, encoding=self.encoding) for path in paths
        ]

    def _label_map(self) -> tuple[tuple[str, str], ...]:
        pairs = []
        for rule in listed(self.map):
            if not (found := re.fullmatch(r"(.+?)(?<![<>])=(.+)", rule)):
                raise InputError(f"'{rule}' is not a mapping. Write FROM=TO.")
            pairs.append((canonical(found[1]), canonical(found[2])))
        return tuple(pairs)

    def input_for(self, source: Source) -> Input:
        named: dict[str, Any] = self.named_columns()
        several = {role: listed(named[role]) for role in SEVERAL if named[role] is not None}
        named |= as_fields(several)
        joins = []
        if self.join is not None:
            other = Source(os.fspath(self.join), decimal=self.decimal, encoding=self.encoding)
            joins.append(Join(other, self.on))
        roles = Roles(
            **named,
            task=self.task,
            blank_is_wrong=self.blank_is_wrong,
            dates=self.dates,
            positive=self.label,
            label_map=self._label_map(),
            ignored=tuple(listed(self.ignore_label)),
            censored=tuple(listed(self.censored)),
        )
        return Input(
            source=replace(source, sheet=self.sheet, decimal=self.decimal, encoding=self.encoding),
            roles=roles,
            joins=tuple(joins),
        )

    def plain_change(self) -> Change:
        """The change from the options that each give one setting its value."""
        change = Change()
        for option in option_table():
            value = getattr(self, option.name)
            if option.flag.sets is not None and value is not None and value is not False:
                change |= option.flag.sets.to(value)
        return change


class Option(Struct, frozen=True):
    name: str
    kind: Any
    default: object
    flag: Flag


@cache
def option_table() -> tuple[Option, ...]:
    options = []
    hints = get_type_hints(Options, include_extras=True)
    for name, default in zip(Options.__struct_fields__, Options.__struct_defaults__, strict=True):
        kind, note = get_args(hints[name])
        flag = note
        if isinstance(note, Role):
            kind = Names if note.takes_several else str | None
            flag = Flag(note.meaning, "COL")
        options.append(Option(name=name, kind=kind, default=default, flag=flag))
    return tuple(options)


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _as_names(value: Any) -> Any:
    """Labels and parts may be numbers, and a mapping may be a dict."""
    if isinstance(value, Mapping):
        return [f"{label}={true}" for label, true in value.items()]
    if isinstance(value, str | numbers.Real):
        return str(value)
    return [str(name) for name in value] if isinstance(value, Iterable) else value


def _checked(option: Option, value: Any) -> object:
    """The value in Python's own types. numpy's numbers are welcome; a number in a string is not."""
    if value is None or option.kind in (object, Paths):
        return option.default if value is None else value
    if option.kind is bool and not isinstance(value, str):
        return bool(value)
    if option.kind == FilePath | None and isinstance(value, os.PathLike):
        value = os.fspath(value)
    if option.name in _MAY_BE_NUMBERS and isinstance(value, numbers.Real):
        value = str(value)
    is_by_model = option.name == "threshold" and isinstance(value, Mapping)
    if option.kind == Names or is_by_model:
        value = _as_names(value)
    if isinstance(value, np.generic | np.ndarray) and not np.ndim(value):
        value = value.item()
    try:
        return msgspec.convert(value, str if option.kind == FilePath | None else option.kind)
    except msgspec.ValidationError as error:
        raise InputError(f"{option.name}={shorten(repr(value))} cannot be used. {error}.") from None


def options_from(keywords: Mapping[str, Any]) -> Options:
    for name in keywords:
        if name not in Options.__struct_fields__:
            close = difflib.get_close_matches(name, Options.__struct_fields__, 1)
            hint = f" Did you mean '{close[0]}'?" if close else ""
            raise TypeError(f"There is no keyword '{name}'.{hint}")
    given: dict[str, Any] = {
        option.name: _checked(option, keywords[option.name])
        for option in option_table()
        if option.name in keywords
    }
    return Options(**given)


def path_of(path: object) -> str:
    if not isinstance(path, str | os.PathLike):
        raise InputError(
            f"A path is needed, not a {type(path).__name__}. For a data frame, use evaluate_table."
        )
    return os.fsdecode(path)


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)
