"""What a follow-up adds to the window, the report and the JSON."""

from msgspec.structs import asdict

from modelacc_gui.analyses.survival.over_time import AUC_OVER_TIME, over_time_json
from modelacc_gui.analyses.survival.risk_bands import BAND_RISKS, KAPLAN_MEIER, bands_json
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.survival import horizon_of
from modelacc_gui.tasks.survival_figures import ended_by_horizon, observed_risk
from modelacc_gui.views.plain_data import Json, plain_count
from modelacc_gui.views.topic import TASK_TAB, Chapter, Topic, Workspace

_PAGE = Workspace(
    key="follow-up",
    title="Follow-up",
    tab=TASK_TAB,
    left=(KAPLAN_MEIER,),
    right=(AUC_OVER_TIME, BAND_RISKS),
    left_share=0.42,
    right_share=0.4,
)
_CHAPTERS = (
    Chapter(
        "risk_bands", "Events by band of risk", (KAPLAN_MEIER, BAND_RISKS), for_each_model=True
    ),
    Chapter("auc_over_time", "AUC over time", (AUC_OVER_TIME,)),
)
_KEYS = ("horizon", "events", "censored", "observed_risk", "observed_risk_interval", "coding")


def _json(ask: Asker, review: Review) -> Json:
    coding = review.data.coding
    if coding is None:
        return dict.fromkeys(_KEYS)
    events, censored = ask(ended_by_horizon(review.scope))
    risk = ask(observed_risk(review.scope))
    return {
        "horizon": horizon_of(review),
        "events": plain_count(events),
        "censored": plain_count(censored),
        "observed_risk": risk.value,
        "observed_risk_interval": risk.interval,
        "coding": asdict(coding),
    }


def _model_json(ask: Asker, review: Review, model: str) -> Json:
    if not review.data.traits.has_follow_up:
        return {"auc_over_time": [], "risk_bands": []}
    return {
        "auc_over_time": over_time_json(ask, review, model),
        "risk_bands": bands_json(ask, review, model),
    }


FOLLOW_UP = Topic(
    needs=("has_follow_up",),
    workspaces=lambda _: [_PAGE],
    chapters=lambda _: list(_CHAPTERS),
    json=_json,
    model_json=_model_json,
)
