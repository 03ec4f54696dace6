"""What repairs add to the window, the report and the JSON."""

from modelacc_gui.analyses.calibration.panels import BINS, RELIABILITY
from modelacc_gui.analyses.calibration.topic import is_scored
from modelacc_gui.analyses.repairs.conformal import CONFORMAL
from modelacc_gui.analyses.repairs.coverage import conformal_json, time_warning
from modelacc_gui.analyses.repairs.recalibration import RECALIBRATION, derived_json
from modelacc_gui.analyses.rows.suspect_labels import before_and_after
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.conformal import conformal_models
from modelacc_gui.review.state.repairing import recalibrated_of
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ViewSettings
from modelacc_gui.views.plain_data import Json
from modelacc_gui.views.topic import TASK_TAB, Chapter, Topic, Workspace

_PAGE = Workspace(
    key="calibration",
    title="Calibration",
    tab=TASK_TAB,
    left=(RELIABILITY,),
    right=(RECALIBRATION, BINS),
    left_share=0.42,
    right_share=0.44,
)


def _has_conformal(review: Review) -> bool:
    return review.settings.repairs.level is not None and bool(conformal_models(review.data))


def _workspaces(review: Review) -> list[Workspace]:
    can_promise = bool(conformal_models(review.data))
    if not is_scored(review):
        return [replace(_PAGE, left=(CONFORMAL,), right=(), right_share=0)] if can_promise else []
    if _has_conformal(review):
        return [replace(_PAGE, left=(RELIABILITY, RECALIBRATION), right=(CONFORMAL,))]
    return [replace(_PAGE, right=(*_PAGE.right, CONFORMAL)) if can_promise else _PAGE]


def _chapters(review: Review) -> list[Chapter]:
    chapters = []
    if review.recalibrated:
        shown = recalibrated_of(review, review.model) or next(iter(review.recalibrated))
        view = ViewSettings.model.to(shown)
        analysis = replace(RECALIBRATION, title="Recalibration")
        chapters.append(Chapter("recalibration", "Recalibration", (analysis,), view=view))
    if _has_conformal(review):
        chapters.append(Chapter("conformal", CONFORMAL.title, (CONFORMAL,), for_each_model=True))
    return chapters


def _model_json(ask: Asker, review: Review, model: str) -> Json:
    return derived_json(ask, review, model) | conformal_json(ask, review, model)


def _cautions(ask: Asker, review: Review) -> list[str]:
    found = [time_warning(ask, review)]
    if review.corrections:
        found.append(before_and_after(ask, review))
    return list(filter(None, found))


REPAIRS = Topic(
    workspaces=_workspaces, chapters=_chapters, model_json=_model_json, cautions=_cautions
)
