"""The one list of analyses, and the workspaces that they make for the open data."""

from weakref import WeakKeyDictionary

from modelacc_gui.analyses.binned.topic import BINNED_SCORES
from modelacc_gui.analyses.calibration.topic import ABSTAINING, CALIBRATION
from modelacc_gui.analyses.choose.topic import CHOOSING
from modelacc_gui.analyses.classes.topic import CLASSES
from modelacc_gui.analyses.clinical.topic import FOR_A_PAPER
from modelacc_gui.analyses.compare.topic import COMPARISONS
from modelacc_gui.analyses.datasets.topic import DATASETS
from modelacc_gui.analyses.decision.topic import DECISIONS
from modelacc_gui.analyses.fairness.topic import GROUP_RATIOS
from modelacc_gui.analyses.forecasts.topic import FORECASTS
from modelacc_gui.analyses.graded.topic import GRADED
from modelacc_gui.analyses.lab.topic import LAB
from modelacc_gui.analyses.labels.topic import LABELS
from modelacc_gui.analyses.learning.topic import LEARNING
from modelacc_gui.analyses.overview.checkup import Checkup, Examined, checkup
from modelacc_gui.analyses.overview.file_checks import FILE_CHECKS
from modelacc_gui.analyses.overview.gate import REQUIREMENTS, requirements_json
from modelacc_gui.analyses.overview.limits import LIMITS
from modelacc_gui.analyses.overview.panels import (
    HEADLINE,
    RANKED,
    attention_panel,
    requirement_controls,
)
from modelacc_gui.analyses.overview.skill import SKILL_CHECKS
from modelacc_gui.analyses.overview.unnamed_groups import UNNAMED_GROUPS
from modelacc_gui.analyses.periods.topic import PERIODS
from modelacc_gui.analyses.ranking.topic import RANKING
from modelacc_gui.analyses.repairs.topic import REPAIRS
from modelacc_gui.analyses.residuals.topic import ERRORS
from modelacc_gui.analyses.rows.inspector import INSPECTOR
from modelacc_gui.analyses.rows.row_view import RowView, plain_rows, prediction_rows
from modelacc_gui.analyses.rows.topic import INSPECTOR_SHARE, ROWS
from modelacc_gui.analyses.segments.topic import BREAKDOWNS
from modelacc_gui.analyses.splits.topic import SPLITS
from modelacc_gui.analyses.survival.topic import FOLLOW_UP
from modelacc_gui.analyses.threshold.topic import THRESHOLDS
from modelacc_gui.analyses.variance.error_split import point_table
from modelacc_gui.analyses.variance.topic import VARIANCE
from modelacc_gui.data.kinds import Data, kind_of
from modelacc_gui.data.tables.folds import FoldScores
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.data.tables.rounds import Rounds
from modelacc_gui.errors import Caution, as_cautions
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.scoring import cautions, task_of
from modelacc_gui.views.panel import Analysis
from modelacc_gui.views.plain_data import Json
from modelacc_gui.views.topic import OVERVIEW_TAB, REVIEW_TABS, Tab, Topic, Workspace


def checks_of(ask: Asker, review: Review, is_thorough: bool) -> Checkup:
    """Run the checks of every topic that applies.

    `is_thorough` also runs the checks that need a search.
    """
    checks = tuple(check for topic in topics_for(review) for check in topic.checks)
    return ask(checkup(Examined(review), checks, is_thorough))


def findings_json(ask: Asker, review: Review) -> Json:
    found = checks_of(ask, review, is_thorough=False)
    listed = [
        {"kind": f.kind, "severity": f.severity, "model": f.model, "of": f.of, "text": f.text}
        for f in found.findings
    ]
    return {"findings": listed, "unchecked": found.unchecked} | requirements_json(ask, review)


ATTENTION = Analysis(
    "attention",
    "What needs attention",
    lambda ask, review: attention_panel(ask, review, checks_of(ask, review, is_thorough=True)),
    requirement_controls,
    method="A finding is a problem only if it is both statistically sure and large enough "
    "to matter.",
)
_OVERVIEW = Workspace(
    key="overview",
    title="Overview",
    tab=OVERVIEW_TAB,
    top=((HEADLINE,), (ATTENTION, RANKED)),
    top_shares=(0.3, 0.42),
)

TOPICS: tuple[Topic, ...] = (
    Topic(
        workspaces=lambda _: [_OVERVIEW],
        checks=(*SKILL_CHECKS, *FILE_CHECKS, UNNAMED_GROUPS, REQUIREMENTS),
        json=findings_json,
    ),
    CLASSES,
    LABELS,
    ERRORS,
    FORECASTS,
    THRESHOLDS,
    FOLLOW_UP,
    BINNED_SCORES,
    COMPARISONS,
    GRADED,
    RANKING,
    SPLITS,
    BREAKDOWNS,
    ROWS,
    PERIODS,
    LIMITS,
    CALIBRATION,
    FOR_A_PAPER,
    REPAIRS,
    DECISIONS,
    ABSTAINING,
    GROUP_RATIOS,
    CHOOSING,
    LEARNING,
    DATASETS,
    VARIANCE,
    LAB,
)
_OFFERED: WeakKeyDictionary[Review, list[Workspace]] = WeakKeyDictionary()
_CURRENT: WeakKeyDictionary[Review, Workspace | None] = WeakKeyDictionary()
"""Both are remembered, because every menu entry and bar asks on each step of a drag."""


def topics_for(review: Review) -> list[Topic]:
    """The topics whose needs the open data meets."""
    if review.predictions is None:
        return [topic for topic in TOPICS if not topic.needs_predictions]
    return [topic for topic in TOPICS if review.data.traits.include(topic.needs)]


def workspaces_for(review: Review) -> list[Workspace]:
    """Every page that the data can fill, and those of the Lab."""
    if review not in _OFFERED:
        offered = [page for topic in topics_for(review) for page in topic.workspaces(review)]
        _OFFERED[review] = [_with_inspector(page, review) for page in offered]
    return _OFFERED[review]


def tabs_for(review: Review) -> dict[Tab, list[Workspace]]:
    """The tabs on show, in order, with their pages. The Lab's take the place of the review's."""
    current = current_workspace(review)
    is_in_lab = current is not None and current.is_in_lab
    tabs: dict[Tab, list[Workspace]] = {tab: [] for tab in REVIEW_TABS}
    for page in workspaces_for(review):
        if page.is_in_lab == is_in_lab:
            tabs.setdefault(page.tab, []).append(page)
    return {tab: pages for tab, pages in tabs.items() if pages}


def are_rows_shown(review: Review) -> bool:
    workspace = current_workspace(review)
    if workspace is None or table_on_show(review) is None:
        return False
    return workspace.rows == "shown" or review.settings.table.selection is not None


def current_workspace(review: Review) -> Workspace | None:
    """The page on show, or None when there is nothing to show yet."""
    if review not in _CURRENT:
        _CURRENT[review] = _chosen_or_home(review)
    return _CURRENT[review]


def _chosen_or_home(review: Review) -> Workspace | None:
    offered = {workspace.key: workspace for workspace in workspaces_for(review)}
    keys = [review.settings.view.workspace or ""]
    if review.predictions:
        keys.append(task_of(review.data).home)
    if review.dataset_files:
        keys.append("datasets")
    keys += [kind_of(table).home or "" for table in review.tables]
    return next((offered[key] for key in keys if key in offered), None)


def table_on_show(review: Review) -> Data | None:
    """The table that belongs in the middle of the current workspace."""
    workspace = current_workspace(review)
    if workspace is None or workspace.rows == "none":
        return None
    own = (table for table in review.tables if kind_of(table).home == workspace.key)
    return next(own, review.predictions)


def rows_on_show(ask: Asker, review: Review) -> RowView:
    data = table_on_show(review)
    if isinstance(data, Rounds):
        return plain_rows(ask, point_table(ask, review), review.settings)
    workspace = current_workspace(review)
    if isinstance(data, Predictions) and data.new_rows and workspace and workspace.key == "time":
        return plain_rows(ask, data.new_rows.table, review.settings)
    if data is None or data is review.predictions or data.table is None:
        return prediction_rows(ask, review)
    view = plain_rows(ask, data.table, review.settings)
    if isinstance(data, FoldScores):
        means = [name for name in data.table.columns if name.startswith("mean_test_")]
        return replace(view, leading=tuple(dict.fromkeys([*data.roles.parameters, *means])))
    return view


def _with_inspector(workspace: Workspace, review: Review) -> Workspace:
    """The inspector stands beside the rows, and is folded away with them."""
    if not review.settings.view.inspector or not review.predictions:
        return workspace
    is_folded = workspace.rows == "folded" and review.settings.table.selection is None
    if workspace.is_general or workspace.rows == "none" or is_folded:
        return workspace
    left_share = min(workspace.left_share, INSPECTOR_SHARE)
    return replace(
        workspace,
        right=(INSPECTOR,),
        right_share=max(workspace.right_share, 0.26),
        left_share=left_share,
    )


def all_cautions(ask: Asker, review: Review) -> tuple[Caution, ...]:
    return as_cautions(
        [
            *cautions(ask, review),
            *(each for topic in TOPICS for each in topic.cautions(ask, review)),
        ]
    )
