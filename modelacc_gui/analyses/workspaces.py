"""The workspaces: which analyses stand together, where, and for which data."""

from dataclasses import dataclass

from modelacc_gui.analyses.calibration.panels import BRIER, RELIABILITY
from modelacc_gui.analyses.choose.panels import RAZOR, VALIDATION
from modelacc_gui.analyses.classes.panels import CONFUSED, PER_CLASS
from modelacc_gui.analyses.compare.dominance import DOMINANCE
from modelacc_gui.analyses.compare.fold_panel import FOLDS
from modelacc_gui.analyses.compare.panels import ALL_PAIRS, LEADERBOARD, PAIR
from modelacc_gui.analyses.datasets.panels import RANK_TESTS, RANKS
from modelacc_gui.analyses.datasets.theorem import LUNCH
from modelacc_gui.analyses.decision.panels import BENEFIT, COST, GAINS
from modelacc_gui.analyses.lab.panels import DUEL, LAB_ERRORS, LAB_FITS
from modelacc_gui.analyses.residuals.panels import DISTRIBUTION, FIT, RESIDUALS
from modelacc_gui.analyses.rows.row_view import RowView, plain_rows, prediction_rows
from modelacc_gui.analyses.segments.panels import SEGMENTS, WEAK
from modelacc_gui.analyses.threshold.curve_panels import PR, ROC
from modelacc_gui.analyses.threshold.matrix import CONFUSION
from modelacc_gui.analyses.threshold.metrics_table import METRICS_TABLE
from modelacc_gui.analyses.threshold.panels import THRESHOLD
from modelacc_gui.analyses.variance.error_split import point_table
from modelacc_gui.analyses.variance.panels import ERROR_TERMS, TERM_CURVES
from modelacc_gui.data.loading import Data
from modelacc_gui.data.tables.datasets import DatasetScores
from modelacc_gui.data.tables.folds import FoldScores
from modelacc_gui.data.tables.rounds import Rounds
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.review import Review
from modelacc_gui.views.panel import Analysis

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
    (THRESHOLD,),
    (CONFUSION, METRICS_TABLE),
    (ROC, PR),
    (0.25, 0.52, 0.24),
)
_CLASSES = Workspace(
    "classes",
    "Classes",
    (CONFUSION,),
    (PER_CLASS,),
    (METRICS_TABLE, CONFUSED),
    (0.335, 0.42, 0.235),
)
_RESIDUALS = Workspace(
    "residuals",
    "Residuals",
    (FIT,),
    (METRICS_TABLE,),
    (RESIDUALS, DISTRIBUTION),
    (0.31, 0.34, 0.3),
)
_SEGMENTS = Workspace("segments", "Segments", (SEGMENTS,), (WEAK,), (), (0.53, 0.42, 0))
_CALIBRATION = Workspace(
    "calibration",
    "Calibration",
    (RELIABILITY,),
    (BRIER,),
    (),
    (0.48, 0.32, 0),
)
_BUSINESS = Workspace(
    "business",
    "Business",
    (THRESHOLD,),
    (COST,),
    (GAINS, BENEFIT),
    (0.25, 0.58, 0.33),
)
_DATASETS = Workspace(
    "datasets",
    "Datasets",
    (RANKS,),
    (LUNCH,),
    (RANK_TESTS,),
    (0.35, 0.62, 0.31),
)
_THEOREM = Workspace("datasets", "Datasets", (RANKS,), (), (LUNCH,), (0.35, 0, 0.65))
_VARIANCE = Workspace(
    "bias-variance",
    "Bias-variance",
    (ERROR_TERMS,),
    (TERM_CURVES,),
    (),
    (0.55, 0.55, 0),
)
_LAB = Workspace("lab", "Lab", (LAB_FITS,), (), (LAB_ERRORS, DUEL), (0.54, 0, 0.46))


def _comparing(review: Review) -> Workspace:
    data = review.data
    bottom = (LEADERBOARD, ALL_PAIRS)[: 1 + (len(data.names) > 2)]
    bottom += (FOLDS,) * bool(data.roles.fold)
    right = (DOMINANCE,) * (data.task == "binary")
    shares = (0.35, 0.62 if data.roles.fold else min(0.62, 0.27 + 0.035 * len(data.names)), 0.29)
    return Workspace("compare", "Compare", (PAIR,), bottom, right, shares, tabbed=True)


def _choosing(review: Review) -> Workspace:
    left = (RAZOR,) * bool(review.predictions)
    left += (VALIDATION,) * bool(review.folds or not review.predictions)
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
    if review.settings.view.workspace in offered:
        return offered[review.settings.view.workspace or ""]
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


def rows_on_show(ask: Asker, review: Review) -> RowView:
    data = table_on_show(review)
    if isinstance(data, Rounds):
        return plain_rows(ask, point_table(ask, review), review.settings)
    if data is None or data is review.predictions or data.table is None:
        return prediction_rows(ask, review)
    return plain_rows(ask, data.table, review.settings)
