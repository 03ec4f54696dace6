"""The workspaces: which analyses stand together, where, and for which data."""

from dataclasses import dataclass

from modelacc_gui.data.loading import Data
from modelacc_gui.data.rounds import Rounds
from modelacc_gui.data.score_tables import DatasetScores, FoldScores
from modelacc_gui.figures import (
    business,
    calibration,
    compare,
    confusion,
    curves,
    datasets,
    lab,
    metrics,
    occam,
    residuals,
    segments,
    threshold,
    variance,
)
from modelacc_gui.figures.panel import Analysis
from modelacc_gui.review.asking import Asker
from modelacc_gui.review.review import Review
from modelacc_gui.review.sheet import Sheet, plain_sheet, predictions_sheet
from modelacc_gui.review.variance import point_table

Stack = tuple[Analysis, ...]


@dataclass(frozen=True)
class Workspace:
    key: str
    title: str
    left: Stack = ()
    bottom: Stack = ()
    right: Stack = ()
    shares: tuple[float, float, float] = (0.4, 0.45, 0.28)
    """The left and right stacks' shares of the width, around the bottom's share of the height."""
    tabbed: bool = False
    """Whether the bottom stack shares one place."""

    @property
    def analyses(self) -> Stack:
        return (*self.left, *self.bottom, *self.right)


THRESHOLD_WORKSPACE = Workspace(
    "threshold",
    "Threshold",
    (threshold.THRESHOLD,),
    (confusion.CONFUSION, metrics.METRICS),
    (curves.ROC, curves.PR),
    (0.25, 0.52, 0.24),
)
_CLASSES = Workspace(
    "classes",
    "Classes",
    (confusion.CONFUSION,),
    (metrics.PER_CLASS,),
    (metrics.METRICS, confusion.CONFUSED),
    (0.335, 0.42, 0.235),
)
_RESIDUALS = Workspace(
    "residuals",
    "Residuals",
    (residuals.FIT,),
    (metrics.METRICS,),
    (residuals.RESIDUALS, residuals.DISTRIBUTION),
    (0.31, 0.34, 0.3),
)
_SEGMENTS = Workspace(
    "segments", "Segments", (segments.SEGMENTS,), (segments.WEAK,), (), (0.53, 0.42, 0)
)
_CALIBRATION = Workspace(
    "calibration",
    "Calibration",
    (calibration.RELIABILITY,),
    (calibration.BRIER,),
    (),
    (0.48, 0.32, 0),
)
_BUSINESS = Workspace(
    "business",
    "Business",
    (threshold.THRESHOLD,),
    (business.COST,),
    (business.GAINS, business.BENEFIT),
    (0.25, 0.58, 0.33),
)
_DATASETS = Workspace(
    "datasets",
    "Datasets",
    (datasets.RANKS,),
    (datasets.LUNCH,),
    (datasets.RANK_TESTS,),
    (0.35, 0.62, 0.31),
)
_THEOREM = Workspace(
    "datasets", "Datasets", (datasets.RANKS,), (), (datasets.LUNCH,), (0.35, 0, 0.65)
)
_VARIANCE = Workspace(
    "bias-variance",
    "Bias-variance",
    (variance.ERROR_TERMS,),
    (variance.TERM_CURVES,),
    (),
    (0.55, 0.55, 0),
)
_LAB = Workspace("lab", "Lab", (lab.LAB_FITS,), (), (lab.LAB_ERRORS, lab.DUEL), (0.54, 0, 0.46))


def _comparing(review: Review) -> Workspace:
    data = review.data
    bottom = (compare.LEADERBOARD, compare.ALL_PAIRS)[: 1 + (len(data.names) > 2)]
    bottom += (compare.FOLDS,) * bool(data.roles.fold)
    right = (compare.DOMINANCE,) * (data.task == "binary")
    shares = (0.35, 0.62 if data.roles.fold else min(0.62, 0.27 + 0.035 * len(data.names)), 0.29)
    return Workspace("compare", "Compare", (compare.PAIR,), bottom, right, shares, tabbed=True)


def _choosing(review: Review) -> Workspace:
    left = (occam.RAZOR,) * bool(review.predictions)
    left += (occam.VALIDATION,) * bool(review.folds or not review.predictions)
    return Workspace("choose", "Choose", left, shares=(0.6, 0, 0))


def workspaces_for(review: Review) -> list[Workspace]:
    """Those that fit the data. The first one is where a review of predictions starts."""
    has_scores = review.predictions or review.datasets or review.dataset_files
    general = [_choosing(review), _DATASETS if has_scores else _THEOREM, _VARIANCE, _LAB]
    if review.predictions is None:
        return general
    middle = [_comparing(review), _SEGMENTS]
    return {
        "binary": [THRESHOLD_WORKSPACE, *middle, _CALIBRATION, _BUSINESS],
        "multiclass": [_CLASSES, THRESHOLD_WORKSPACE, *middle, _CALIBRATION],
        "regression": [_RESIDUALS, *middle],
    }[review.data.task] + general


def current_workspace(review: Review) -> Workspace | None:
    """None when there is nothing to show yet."""
    offered = {workspace.key: workspace for workspace in workspaces_for(review)}
    if review.settings.workspace in offered:
        return offered[review.settings.workspace or ""]
    for key, is_loaded in (
        (next(iter(offered)), review.predictions),
        ("choose", review.folds),
        ("datasets", review.datasets or review.dataset_files),
        ("bias-variance", review.rounds),
    ):
        if is_loaded:
            return offered[key]
    return None


def home_of(table: Data) -> str | None:
    """The workspace for which a table was opened; None for predictions, which serve them all."""
    homes = {FoldScores: "choose", DatasetScores: "datasets", Rounds: "bias-variance"}
    return homes.get(type(table))


def table_on_show(review: Review) -> Data | None:
    """The table that belongs in the middle of the current workspace."""
    workspace = current_workspace(review)
    if workspace is None or workspace is _LAB:
        return None
    own = (table for table in review.tables if home_of(table) == workspace.key)
    return next(own, review.predictions)


def sheet_on_show(ask: Asker, review: Review) -> Sheet:
    data = table_on_show(review)
    if isinstance(data, Rounds):
        return plain_sheet(ask, point_table(ask, review), review.settings)
    if data is None or data is review.predictions or data.table is None:
        return predictions_sheet(ask, review)
    return plain_sheet(ask, data.table, review.settings)
