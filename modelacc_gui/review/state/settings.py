"""Every choice that a user makes in a review, by subject. None means the default for the data."""

from typing import Any, Literal, TypeVar, cast

from msgspec import Struct

from modelacc_gui.metrics.ranking.figures import USUAL_DEPTH
from modelacc_gui.metrics.repairs.fits import Method
from modelacc_gui.review.state.declaration import Change, Setting, SettingGroup, Values
from modelacc_gui.review.state.fitted import Fitted
from modelacc_gui.review.state.records import (
    Condition,
    PinnedPoint,
    ScoreReading,
    Selection,
    ThresholdChoice,
)

MOST_ROUNDS = 100_000
DEEPEST = 10_000_000
_SHARE = (0.0, 1.0)
_NOT_NEGATIVE = (0.0, 1e300)
_COST = (0.0, 1e15)
_SEED = (0, 2**63)
T = TypeVar("T")
RazorRule = Literal["paired", "one-se"]
PeriodUnit = Literal["day", "week", "month", "quarter", "year"]
ScoreUnit = Literal["probability", "points"]
Favourable = Literal["flagged", "unflagged"]
Each = Literal["period", "segment"]


class ViewSettings(SettingGroup):
    workspace: Setting[str | None] = Setting("workspace", None, "place")
    model: Setting[str | None] = Setting("model", None, "view", refers_to="model")
    positive: Setting[str | None] = Setting(
        "positive", None, "decision", title="The positive class"
    )
    inspector: Setting[bool] = Setting("inspector", False, "view")


class ScopeSettings(SettingGroup):
    filters: Setting[tuple[Condition, ...]] = Setting(
        "filters", (), "decision", title="The filter", refers_to="column"
    )
    judge_on: Setting[tuple[str, ...]] = Setting(
        "judge_on", (), "decision", title="The part that is judged", refers_to="part"
    )
    tune_on: Setting[tuple[str, ...]] = Setting(
        "tune_on", (), "decision", title="The part that goals are solved on", refers_to="part"
    )
    horizon: Setting[float | None] = Setting(
        "horizon", None, "decision", title="The horizon", limits=_NOT_NEGATIVE
    )


class ThresholdSettings(SettingGroup):
    choices: Setting[tuple[ThresholdChoice, ...]] = Setting(
        "cuts", (), "decision", title="The threshold", refers_to="model"
    )
    readings: Setting[dict[str, ScoreReading]] = Setting(
        "readings", {}, "decision", title="The reading of the scores", refers_to="model"
    )
    beta: Setting[float] = Setting("beta", 1.0, "decision", limits=(1e-6, 1e6))
    cost_fp: Setting[float] = Setting(
        "cost_fp", 1.0, "decision", title="The cost of a false alarm", limits=_COST
    )
    cost_fn: Setting[float] = Setting(
        "cost_fn", 1.0, "decision", title="The cost of a miss", limits=_COST
    )
    fp_column: Setting[str | None] = Setting(
        "cost_fp_column", None, "decision", title="The amount of a false alarm", refers_to="column"
    )
    fn_column: Setting[str | None] = Setting(
        "cost_fn_column", None, "decision", title="The amount of a miss", refers_to="column"
    )
    pinned: Setting[PinnedPoint | None] = Setting("baseline", None, refers_to="model")


class BootstrapSettings(SettingGroup):
    rounds: Setting[int | None] = Setting(
        "rounds", None, title="The number of bootstrap rounds", limits=(0, MOST_ROUNDS)
    )
    seed: Setting[int] = Setting("seed", 0, title="The seed", limits=_SEED)


class TableSettings(SettingGroup):
    selection: Setting[Selection | None] = Setting("selection", None, "view")
    search: Setting[str] = Setting("search", "", "view")
    sort_by: Setting[str | None] = Setting("sort_by", None, "view", refers_to="column")
    descending: Setting[bool] = Setting("descending", False, "view")
    current: Setting[int | None] = Setting("current_row", None, "place", limits=(0, 2**62))
    """The row that is selected, by its position in the file."""


class MatrixSettings(SettingGroup):
    shares: Setting[Literal["none", "truth", "prediction", "all"]] = Setting(
        "shares", "truth", "view"
    )
    truth_on_rows: Setting[bool] = Setting("truth_on_rows", True, "view")
    class_order: Setting[Literal["name", "size", "confusion"]] = Setting(
        "class_order", "name", "view"
    )
    mute_diagonal: Setting[bool] = Setting("mute_diagonal", False, "view")


class FigureSettings(SettingGroup):
    listed: Setting[tuple[str, ...]] = Setting("listed_metrics", (), "view")
    """The metrics that the Metrics dock shows."""
    shows_all: Setting[bool] = Setting("all_metrics", False, "view")


class ResidualSettings(SettingGroup):
    against: Setting[str | None] = Setting("residuals_against", None)


class RankingSettings(SettingGroup):
    depth: Setting[int] = Setting(
        "depth", USUAL_DEPTH, "decision", title="The depth k", limits=(1, DEEPEST)
    )
    further_depths: Setting[tuple[int, ...]] = Setting("further_depths", ())


class CalibrationSettings(SettingGroup):
    bins: Setting[int] = Setting("bins", 10, limits=(2, 100))
    equal_count: Setting[bool] = Setting("equal_count_bins", True)
    by_class: Setting[bool] = Setting("calibrate_by_class", False)
    """With many classes: the positive one against the rest, and not the top label."""


class ConfidenceSettings(SettingGroup):
    below: Setting[float | None] = Setting(
        "abstain_below", None, "decision", title="The confidence to abstain below", limits=_SHARE
    )
    goal: Setting[float | None] = Setting(
        "abstain_goal", None, "decision", title="The accuracy to reach", limits=_SHARE
    )
    assured: Setting[bool] = Setting(
        "abstain_assured", False, "decision", title="Assuring the accuracy"
    )


class RepairSettings(SettingGroup):
    method: Setting[Method | None] = Setting(
        "recalibrate", None, "decision", title="The recalibration"
    )
    level: Setting[float | None] = Setting(
        "conformal", None, "decision", title="The conformal level", limits=(0.01, 0.9999)
    )
    uses_corrections: Setting[bool] = Setting(
        "use_corrections", False, "decision", title="Using the corrected labels"
    )
    kept: Setting[dict[str, Fitted]] = Setting(
        "kept", {}, "decision", title="What was fitted on earlier data", refers_to="model"
    )


class RowSettings(SettingGroup):
    find_suspect: Setting[bool] = Setting("find_suspect", False)
    picture_folder: Setting[str] = Setting(
        "picture_folder", "", "fact", title="The folder of pictures"
    )
    """Empty for the folder of the file."""


class DecisionSettings(SettingGroup):
    prevalence: Setting[float | None] = Setting("prevalence", None, limits=(1e-9, 1 - 1e-9))
    show_lift: Setting[bool] = Setting("show_lift", False)
    bands: Setting[int | None] = Setting(
        "score_bands", None, title="The number of bands", limits=(2, 1000)
    )
    band_edges: Setting[tuple[float, ...]] = Setting("band_edges", (), title="The bands' edges")
    """In the score's own units, or in its points."""
    band_column: Setting[str | None] = Setting("band_column", None, refers_to="column")
    unit: Setting[ScoreUnit | None] = Setting("score_unit", None)
    """In which a model that has points is shown."""
    review_from: Setting[dict[str, float]] = Setting(
        "review_from", {}, "decision", title="The start of the review queue", refers_to="model"
    )
    """By model, in the score's own units."""
    cost_review: Setting[float] = Setting(
        "cost_review", 0.0, "decision", title="The cost of a review", limits=_COST
    )
    fairness: Setting[str | None] = Setting("fairness", None, refers_to="column")
    reference: Setting[str | None] = Setting("reference", None)
    favourable: Setting[Favourable | None] = Setting(
        "favourable", None, "decision", title="The favourable outcome"
    )


class CompareSettings(SettingGroup):
    metric: Setting[str | None] = Setting("metric", None, "decision", title="The deciding metric")
    """The one that decides."""
    margin: Setting[float | None] = Setting(
        "equivalence_margin", None, "decision", title="The margin of sameness", limits=_NOT_NEGATIVE
    )
    model_a: Setting[str | None] = Setting("model_a", None, refers_to="model")
    model_b: Setting[str | None] = Setting("model_b", None, refers_to="model")
    bands: Setting[bool] = Setting("bands", False)
    partial_low: Setting[float] = Setting("partial_low", 0.0, limits=_SHARE)
    partial_high: Setting[float] = Setting("partial_high", 0.1, limits=_SHARE)
    price: Setting[str | None] = Setting("price_metric", None)
    """What quality is set against, where both cost and latency are recorded."""
    fold_metric: Setting[str | None] = Setting("fold_metric", None)


class SegmentSettings(SettingGroup):
    by: Setting[str | None] = Setting("segment_by", None, refers_to="column")
    also_by: Setting[str | None] = Setting("segment_also_by", None, refers_to="column")
    metric: Setting[str | None] = Setting("segment_metric", None)
    find_weak: Setting[bool] = Setting("find_weak", False)
    smallest: Setting[int] = Setting("smallest_segment", 30, limits=(1, 1e9))


class TimeSettings(SettingGroup):
    period: Setting[PeriodUnit | None] = Setting("period", None)
    reference: Setting[str | None] = Setting("reference_period", None)
    reference_part: Setting[str | None] = Setting(
        "reference_part", None, "decision", title="The reference part", refers_to="part"
    )
    season: Setting[int | None] = Setting("season", None, title="The season", limits=(1, 10**6))
    shown: Setting[str | None] = Setting("drift_period", None)
    """The period that is set against the reference."""
    metric: Setting[str | None] = Setting("time_metric", None)
    series: Setting[str | None] = Setting("series", None)


class ChooseSettings(SettingGroup):
    complexities: Setting[dict[str, float]] = Setting(
        "complexities", {}, "decision", title="The complexity", refers_to="model"
    )
    metric: Setting[str | None] = Setting("razor_metric", None)
    margin: Setting[float | None] = Setting(
        "margin", None, "decision", title="The margin", limits=_NOT_NEGATIVE
    )
    rule: Setting[RazorRule | None] = Setting("razor_rule", None, "decision", title="The rule")
    resamples: Setting[int | None] = Setting(
        "resamples", None, title="The number of resamples", limits=(2, 10_000)
    )
    """Behind a table that gives only means and standard deviations."""
    across: Setting[str | None] = Setting("search_across", None)
    down: Setting[str | None] = Setting("search_down", None)
    simpler: Setting[dict[str, Literal["smaller", "larger", "neither"]]] = Setting(
        "simpler", {}, "decision", title="The simpler direction"
    )


class DatasetSettings(SettingGroup):
    column: Setting[str | None] = Setting("dataset_column", None, refers_to="column")
    metric: Setting[str | None] = Setting("dataset_metric", None)
    lunch_family: Setting[Literal["all", "one-input", "mostly-constant", "parity", "balanced"]] = (
        Setting("lunch_family", "one-input")
    )
    lunch_size: Setting[int] = Setting("lunch_size", 4, limits=(1, 7))


class VarianceSettings(SettingGroup):
    known_noise: Setting[float | None] = Setting(
        "known_noise", None, title="The noise variance", limits=_NOT_NEGATIVE
    )
    shown: Setting[str | None] = Setting("round_group", None)


class LabSettings(SettingGroup):
    function: Setting[Literal["near-linear", "curved", "wiggly", "file"]] = Setting(
        "lab_function", "curved", "view"
    )
    x: Setting[str | None] = Setting("lab_x", None, "view")
    y: Setting[str | None] = Setting("lab_y", None, "view")
    noise: Setting[float] = Setting("lab_noise", 0.4, "view", limits=(0, 10))
    size: Setting[int] = Setting("lab_size", 40, "view", limits=(10, 300))
    family: Setting[Literal["polynomial", "spline", "neighbours"]] = Setting(
        "lab_family", "spline", "view"
    )
    level: Setting[int | None] = Setting("lab_level", None, "view", limits=(0, 1000))
    seed: Setting[int] = Setting("lab_seed", 0, "view", limits=_SEED)
    duel_points: Setting[int] = Setting("duel_points", 0, "view", limits=(0, 10_000))
    all_fits: Setting[bool] = Setting("lab_all_fits", False, "view")
    two_classes: Setting[bool] = Setting("lab_two_classes", False, "view")


class ReportSettings(SettingGroup):
    title: Setting[str] = Setting("report_title", "", "fact", title="The report's title")
    author: Setting[str] = Setting("report_author", "", "fact", title="The report's author")
    conclusion: Setting[str] = Setting("conclusion", "", "fact", title="The conclusion")
    chapters: Setting[dict[str, bool]] = Setting(
        "report_chapters", {}, "fact", title="The report's chapter"
    )
    """Those that the user ticked or unticked."""
    pages: Setting[int] = Setting(
        "report_pages", 6, "fact", title="The report's length", limits=(1, 999)
    )
    """The PDF leaves out detail to keep within this."""
    requirements: Setting[tuple[str, ...]] = Setting(
        "requirements", (), "fact", title="The requirements"
    )
    require_each: Setting[Each | None] = Setting(
        "require_each", None, "fact", title="Where the requirements must hold"
    )


class Settings:
    """Every choice of a review.

    Never changed in place. It holds only the values that differ from their defaults.
    """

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
        self.ranking = RankingSettings(self.values)
        self.calibration = CalibrationSettings(self.values)
        self.confidence = ConfidenceSettings(self.values)
        self.repairs = RepairSettings(self.values)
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


SETTINGS: tuple[Setting[Any], ...] = tuple(
    each
    for group in vars(Settings()).values()
    for each in vars(type(group)).values()
    if isinstance(each, Setting)
)
FACTS = tuple(setting for setting in SETTINGS if setting.standing == "fact")
