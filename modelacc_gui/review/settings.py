"""Every choice that a user makes in a review, by subject. None means the default for the data."""

from typing import Any, Literal, TypeVar, cast

from msgspec import Struct

from modelacc_gui.review.records import (
    Condition,
    PinnedPoint,
    Selection,
    ThresholdChoice,
    Transform,
)
from modelacc_gui.review.setting import Change, Setting, SettingGroup, Values

MOST_ROUNDS = 100_000
_SHARE = (0.0, 1.0)
_NOT_NEGATIVE = (0.0, 1e300)
_COST = (0.0, 1e15)
_SEED = (0, 2**63)
T = TypeVar("T")
PeriodUnit = Literal["day", "week", "month", "quarter", "year"]


class ViewSettings(SettingGroup):
    workspace: Setting[str | None] = Setting(None)
    model: Setting[str | None] = Setting(None)
    positive: Setting[str | None] = Setting(None)
    inspector: Setting[bool] = Setting(False)
    tab: Setting[str | None] = Setting(None)
    """The analysis in front, among docks that share a place."""


class ScopeSettings(SettingGroup):
    filters: Setting[tuple[Condition, ...]] = Setting(())
    judge_on: Setting[tuple[str, ...]] = Setting(())
    tune_on: Setting[tuple[str, ...]] = Setting(())


class ThresholdSettings(SettingGroup):
    choices: Setting[tuple[ThresholdChoice, ...]] = Setting(())
    transforms: Setting[dict[str, Transform]] = Setting({})
    beta: Setting[float] = Setting(1.0, (1e-6, 1e6))
    cost_fp: Setting[float] = Setting(1.0, _COST, "The cost of a false alarm")
    cost_fn: Setting[float] = Setting(1.0, _COST, "The cost of a miss")
    fp_column: Setting[str | None] = Setting(None)
    fn_column: Setting[str | None] = Setting(None)
    pinned: Setting[PinnedPoint | None] = Setting(None)


class BootstrapSettings(SettingGroup):
    rounds: Setting[int | None] = Setting(None, (0, MOST_ROUNDS), "The number of bootstrap rounds")
    seed: Setting[int] = Setting(0, _SEED, "The seed")


class TableSettings(SettingGroup):
    selection: Setting[Selection | None] = Setting(None)
    search: Setting[str] = Setting("")
    sort_by: Setting[str | None] = Setting(None)
    descending: Setting[bool] = Setting(False)
    current: Setting[int | None] = Setting(None, (0, 2**62))
    """The row that is selected, by its position in the file."""


class MatrixSettings(SettingGroup):
    shares: Setting[Literal["none", "truth", "prediction", "all"]] = Setting("truth")
    truth_on_rows: Setting[bool] = Setting(True)
    class_order: Setting[Literal["name", "size", "confusion"]] = Setting("name")
    mute_diagonal: Setting[bool] = Setting(False)


class FigureSettings(SettingGroup):
    listed: Setting[tuple[str, ...]] = Setting(())
    """The metrics that the Metrics dock shows."""


class ResidualSettings(SettingGroup):
    against: Setting[str | None] = Setting(None)


class CalibrationSettings(SettingGroup):
    bins: Setting[int] = Setting(10, (2, 100))
    equal_count: Setting[bool] = Setting(True)
    by_class: Setting[bool] = Setting(False)
    """With many classes: the positive one against the rest, and not the top label."""


class ConfidenceSettings(SettingGroup):
    below: Setting[float | None] = Setting(None, _SHARE, "The confidence to abstain below")
    goal: Setting[float | None] = Setting(None, _SHARE, "The accuracy to reach")


class RowSettings(SettingGroup):
    find_suspect: Setting[bool] = Setting(False)
    picture_folder: Setting[str] = Setting("")
    """Empty for the folder of the file."""


class DecisionSettings(SettingGroup):
    prevalence: Setting[float | None] = Setting(None, (1e-9, 1 - 1e-9))
    show_lift: Setting[bool] = Setting(False)
    bands: Setting[int | None] = Setting(None, (2, 1000), "The number of bands")
    review_from: Setting[dict[str, float]] = Setting({})
    """By model, in the score's own units."""
    cost_review: Setting[float] = Setting(0.0, _COST, "The cost of a review")
    fairness: Setting[str | None] = Setting(None)
    reference: Setting[str | None] = Setting(None)


class CompareSettings(SettingGroup):
    metric: Setting[str | None] = Setting(None)
    """The one that decides."""
    model_a: Setting[str | None] = Setting(None)
    model_b: Setting[str | None] = Setting(None)
    bands: Setting[bool] = Setting(False)
    partial_low: Setting[float] = Setting(0.0, _SHARE)
    partial_high: Setting[float] = Setting(0.1, _SHARE)
    fold_metric: Setting[str | None] = Setting(None)


class SegmentSettings(SettingGroup):
    by: Setting[str | None] = Setting(None)
    also_by: Setting[str | None] = Setting(None)
    metric: Setting[str | None] = Setting(None)
    find_weak: Setting[bool] = Setting(False)
    smallest: Setting[int] = Setting(30, (1, 1e9))


class TimeSettings(SettingGroup):
    period: Setting[PeriodUnit | None] = Setting(None)
    reference: Setting[str | None] = Setting(None)
    shown: Setting[str | None] = Setting(None)
    """The period that is set against the reference."""
    metric: Setting[str | None] = Setting(None)
    series: Setting[str | None] = Setting(None)


class ChooseSettings(SettingGroup):
    complexities: Setting[dict[str, float]] = Setting({})
    metric: Setting[str | None] = Setting(None)
    margin: Setting[float | None] = Setting(None, _NOT_NEGATIVE)
    resamples: Setting[int | None] = Setting(None, (2, 10_000), "The number of resamples")
    """Behind a table that gives only means and standard deviations."""
    across: Setting[str | None] = Setting(None)
    down: Setting[str | None] = Setting(None)
    simpler: Setting[dict[str, Literal["smaller", "larger", "neither"]]] = Setting({})


class DatasetSettings(SettingGroup):
    column: Setting[str | None] = Setting(None)
    metric: Setting[str | None] = Setting(None)
    lunch_family: Setting[Literal["all", "one-input", "mostly-constant", "parity", "balanced"]] = (
        Setting("one-input")
    )
    lunch_size: Setting[int] = Setting(4, (1, 7))


class VarianceSettings(SettingGroup):
    known_noise: Setting[float | None] = Setting(None, _NOT_NEGATIVE, "The noise variance")
    shown: Setting[str | None] = Setting(None)


class LabSettings(SettingGroup):
    function: Setting[Literal["near-linear", "curved", "wiggly", "file"]] = Setting("curved")
    x: Setting[str | None] = Setting(None)
    y: Setting[str | None] = Setting(None)
    noise: Setting[float] = Setting(0.4, (0, 10))
    size: Setting[int] = Setting(40, (10, 300))
    family: Setting[Literal["polynomial", "spline", "neighbours"]] = Setting("spline")
    level: Setting[int | None] = Setting(None, (0, 1000))
    seed: Setting[int] = Setting(0, _SEED)
    duel_points: Setting[int] = Setting(0, (0, 10_000))
    all_fits: Setting[bool] = Setting(False)
    two_classes: Setting[bool] = Setting(False)


class ReportSettings(SettingGroup):
    title: Setting[str] = Setting("")
    author: Setting[str] = Setting("")
    conclusion: Setting[str] = Setting("")
    chapters: Setting[dict[str, bool]] = Setting({})
    """Those that the user ticked or unticked."""
    requirements: Setting[tuple[str, ...]] = Setting(())


class Settings:
    """Never changed in place. It holds only the values that differ from their defaults."""

    def __init__(self, values: Values | None = None) -> None:
        self.values = {
            setting: value for setting, value in (values or {}).items() if value != setting.default
        }
        self.view = ViewSettings(self.values)
        self.scope = ScopeSettings(self.values)
        self.threshold = ThresholdSettings(self.values)
        self.bootstrap = BootstrapSettings(self.values)
        self.table = TableSettings(self.values)
        self.matrix = MatrixSettings(self.values)
        self.figures = FigureSettings(self.values)
        self.residuals = ResidualSettings(self.values)
        self.calibration = CalibrationSettings(self.values)
        self.confidence = ConfidenceSettings(self.values)
        self.rows = RowSettings(self.values)
        self.decision = DecisionSettings(self.values)
        self.compare = CompareSettings(self.values)
        self.segments = SegmentSettings(self.values)
        self.time = TimeSettings(self.values)
        self.choose = ChooseSettings(self.values)
        self.datasets = DatasetSettings(self.values)
        self.variance = VarianceSettings(self.values)
        self.lab = LabSettings(self.values)
        self.report = ReportSettings(self.values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and self.values == other.values

    def __getitem__(self, setting: Setting[T]) -> T:
        return cast(T, self.values.get(setting, setting.default))

    def changed(self, change: Change) -> "Settings":
        return Settings({**self.values, **change.values})


WITHOUT_BOOTSTRAP = Settings().changed(BootstrapSettings.rounds.to(0))
"""Where the command line and Python start. The window runs the bootstrap by itself."""


class Bookmark(Struct, frozen=True):
    title: str
    note: str
    settings: Settings
    decided: tuple[ThresholdChoice, ...] = ()
    """The thresholds that its goals gave, which it keeps if the data changes."""


FACTS: tuple[Setting[Any], ...] = (
    ReportSettings.title,
    ReportSettings.author,
    ReportSettings.conclusion,
    ReportSettings.chapters,
    ReportSettings.requirements,
    RowSettings.picture_folder,
)
"""What belongs to the review as a whole, and so is not put back by a bookmark."""
