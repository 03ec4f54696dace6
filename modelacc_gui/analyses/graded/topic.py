"""What grades add to the window, the report, the findings and the JSON."""

from modelacc_gui.analyses.graded.cost import COST, cheapest_json, prices_offered
from modelacc_gui.analyses.graded.judge import BIASED_JUDGE, JUDGE, has_judge, judge_json
from modelacc_gui.analyses.graded.panels import GRADES, TRIES, chances_by_tries
from modelacc_gui.analyses.lead import lead_sentence
from modelacc_gui.analyses.threshold.metrics_table import METRICS_TABLE, REPORTED_METRICS
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.graded import fewest_tries, key_of_measure, measures_of
from modelacc_gui.tasks.scoring import judged_model, model_scores
from modelacc_gui.views.plain_data import Json, plain_count
from modelacc_gui.views.topic import COMPARE_TAB, TASK_TAB, Chapter, Stack, Topic, Workspace

_JUDGE = Workspace(key="judge", title="The judge", tab=TASK_TAB, left=(JUDGE,), left_share=0.55)
_COST = Workspace(key="cost", title="Against cost", tab=COMPARE_TAB, left=(COST,), left_share=0.55)


def _tries(review: Review) -> Stack:
    has_tries = any(fewest_tries(review.data, name) > 1 for name in review.data.names)
    return (TRIES,) if has_tries else ()


def _workspaces(review: Review) -> list[Workspace]:
    grades = Workspace(
        key="grades",
        title="Grades",
        tab=TASK_TAB,
        lead=lead_sentence,
        rows="shown",
        left=(GRADES, METRICS_TABLE),
        right=_tries(review),
        left_share=0.33,
        right_share=0.27 if _tries(review) else 0,
    )
    pages = [grades]
    if has_judge(review):
        pages.append(_JUDGE)
    if prices_offered(review):
        pages.append(_COST)
    return pages


def _chapters(review: Review) -> list[Chapter]:
    analyses = (REPORTED_METRICS, GRADES, *_tries(review))
    chapters = [Chapter("grades", "Grades", analyses, for_each_model=True)]
    if has_judge(review):
        chapters.append(Chapter("judge", "The judge", (JUDGE,), for_each_model=True))
    if prices_offered(review):
        chapters.append(Chapter("cost", "Quality against cost", (COST,)))
    return chapters


def _json(ask: Asker, review: Review) -> Json:
    if not review.data.traits.has_measures:
        return {"items": None, "measures": [], "cheapest": None}
    return {
        "items": plain_count(restricted(ask, review.scope).sample.cases),
        "measures": measures_of(review.data),
        "cheapest": cheapest_json(ask, review),
    }


def _model_json(ask: Asker, review: Review, model: str) -> Json:
    data = review.data
    if not data.traits.has_measures:
        return {}
    scores = model_scores(ask, review, model)
    any_passes, all_pass = ask(chances_by_tries(judged_model(review, model)))
    absent = [key for key in ("mean_cost", "mean_latency", "human_mean") if key not in scores]
    return dict.fromkeys(absent) | {
        "measures": {name: scores[key_of_measure(data, name)].value for name in measures_of(data)},
        "pass_at": {str(k): chance for k, chance in enumerate(any_passes, 1)} or None,
        "pass_all": {str(k): chance for k, chance in enumerate(all_pass, 1)} or None,
        "judge": judge_json(ask, review, model),
    }


GRADED = Topic(
    needs=("has_measures",),
    workspaces=_workspaces,
    chapters=_chapters,
    checks=(BIASED_JUDGE,),
    json=_json,
    model_json=_model_json,
)
