"""The keywords of the public functions, written out so that an editor can show them."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypedDict, TypeVar

from modelacc_gui.data.dates import DateOrder
from modelacc_gui.data.table import DecimalMark
from modelacc_gui.data.traits import TaskName
from modelacc_gui.metrics.repairs.fits import Method
from modelacc_gui.request.options import FilePath, Names, Paths, option_table
from modelacc_gui.review.state.settings import Each, Favourable, PeriodUnit, ScoreUnit

Function = TypeVar("Function", bound=Callable[..., object])
Labels = str | float | Sequence[str | float]


class Keywords(TypedDict, total=False):
    """One for each field of `Options`, which says what it means."""

    truth: str | None
    model_column: str | None
    weight: str | None
    count: str | None
    id: str | None
    fold: str | None
    split: str | None
    group: str | None
    confidence: str | None
    points: Names | None
    query: str | None
    human: str | None
    time: str | None
    series: Names | None
    cutoff: str | None
    duration: str | None
    start: str | None
    end: str | None
    score: Names
    prediction: Names
    grade: Names
    rank: Names
    at: Labels
    beside: Paths
    blank_is_wrong: bool
    task: TaskName | None
    positive: object
    join: FilePath | None
    on: str | None
    sheet: str | None
    decimal: DecimalMark | None
    logits: bool
    threshold: float | Names | Mapping[str, float] | None
    goal: str | None
    beta: float | None
    cost_fp: float | None
    cost_fn: float | None
    bootstrap: int | None
    seed: int | None
    segment: Names
    find_weak: bool
    apply: FilePath | None
    assured: bool
    judge_on: Labels
    tune_on: Labels
    where: Names
    metric: str | None
    margin: float | None
    encoding: str | None
    map: Names | Mapping[Any, Any]
    ignore_label: Labels
    reverse: Names
    require: Names
    require_each: Each | None
    abstain_below: float | None
    abstain_goal: float | None
    find_suspect: bool
    use_corrections: bool
    recalibrate: Method | None
    conformal: float | None
    cost_fn_column: str | None
    cost_fp_column: str | None
    cost_review: float | None
    review_from: float | None
    bands: int | None
    band_edge: Labels
    band_column: str | None
    unit: ScoreUnit | None
    fairness: str | None
    reference: str | float | None
    favourable: Favourable | None
    dates: DateOrder | None
    period: PeriodUnit | None
    reference_period: str | int | None
    reference_part: str | float | None
    season: int | None
    horizon: float | None
    censored: Labels
    prevalence: float | None
    pages: int | None


def with_listed_keywords(function: Function) -> Function:
    """Spell out its `**keywords` for `help` and Jupyter, which do not read `Unpack`."""
    own = inspect.signature(function)
    leading = list(own.parameters.values())[:-1]
    keywords = [
        inspect.Parameter(
            option.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=option.default,
            annotation=Keywords.__annotations__[option.name],
        )
        for option in option_table()
    ]
    function.__signature__ = own.replace(parameters=[*leading, *keywords])  # type: ignore[attr-defined]
    return function
