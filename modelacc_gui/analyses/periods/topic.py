"""What time adds to the window, the report, the findings and the JSON."""

import math
from collections.abc import Callable, Iterable

from modelacc_gui.analyses.periods.calendar_periods import Periods, known_and_new, periods_of
from modelacc_gui.analyses.periods.checks import (
    arriving_labels,
    fall,
    late_labels,
    population_shift,
    shift,
)
from modelacc_gui.analyses.periods.drift_panels import (
    DRIFT,
    NEW_ROWS,
    columns_moved,
    moved_json,
    shown_period,
)
from modelacc_gui.analyses.periods.monitoring import Monitor, measured, monitor_of
from modelacc_gui.analyses.periods.reference import (
    can_have_reference,
    chosen_part,
    is_validation,
    reference_parts,
)
from modelacc_gui.analyses.periods.stability import distributions_of
from modelacc_gui.analyses.periods.stability_panel import STABILITY, instability, stability_json
from modelacc_gui.analyses.periods.timeline import TIMELINE
from modelacc_gui.analyses.segments.breakdown import Segment
from modelacc_gui.analyses.segments.results import models_json
from modelacc_gui.metrics.uncertainty.estimate import Scores, undefined
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.scoring import metrics_for, rules_of
from modelacc_gui.views.findings import Check, Finding, TooFewRows, each_model
from modelacc_gui.views.plain_data import Json, plain_count, plain_figures
from modelacc_gui.views.topic import TIME_TAB, Chapter, Stack, Topic, Workspace

_FEWEST_NEW_ROWS = 100
_DRIFT_PAGE = Workspace(key="drift", title="Drift", tab=TIME_TAB, left=(DRIFT,), left_share=0.55)
_STABILITY_PAGE = Workspace(
    key="stability", title="Stability", tab=TIME_TAB, left=(STABILITY,), left_share=0.55
)


def is_without_truth(review: Review) -> bool:
    """Whether the review was applied to a file that has no truth."""
    return review.predictions is not None and review.data.new_rows is not None


def _is_asked_for(review: Review) -> bool:
    return bool(review.data.roles.time) and (
        review.settings.time.period is not None or is_without_truth(review)
    )


def _analyses(review: Review) -> Stack:
    dated = (TIMELINE, DRIFT) if review.data.roles.time else ()
    return (NEW_ROWS, *dated) if is_without_truth(review) else dated


def _has_stability(review: Review) -> bool:
    """Whether there is a reference part, or parts that could be one."""
    split = review.data.split
    if split is None or is_without_truth(review):
        return False
    has_other_parts = len(split.values) > len(review.judged_parts)
    return bool(reference_parts(review)) or (has_other_parts and can_have_reference(review.data))


def _workspaces(review: Review) -> list[Workspace]:
    pages = []
    if analyses := tuple(each for each in _analyses(review) if each is not DRIFT):
        by_period = Workspace(
            key="time",
            title="By period",
            tab=TIME_TAB,
            left=analyses[:1],
            right=analyses[1:],
            left_share=0.42 if analyses[1:] else 0.55,
            right_share=0.4 if analyses[1:] else 0,
        )
        pages.append(by_period)
    if review.data.roles.time:
        pages.append(_DRIFT_PAGE)
    if _has_stability(review):
        pages.append(_STABILITY_PAGE)
    return pages


def _chapters(review: Review) -> list[Chapter]:
    is_usual = _is_asked_for(review) or is_without_truth(review)
    chapters = []
    if reference_parts(review) and not is_without_truth(review):
        chapters.append(
            Chapter(
                "stability",
                "Stability",
                (STABILITY,),
                is_usual=is_validation(review),
                for_each_model=True,
            )
        )
    if _analyses(review):
        chapters.append(Chapter("time", "Over time", _analyses(review), is_usual=is_usual))
    return chapters


def _monitors(ask: Asker, review: Review, periods: Periods) -> dict[str, Monitor]:
    """With the PSI against the reference part, if one is chosen."""
    return {
        model: replace(
            monitor_of(ask, review, periods, model),
            psi=distributions_of(ask, review, periods, model).psi,
        )
        for model in review.data.names
    }


def _period_json(
    periods: Periods,
    place: int,
    segment: Segment | None,
    monitors: dict[str, Monitor],
    blank: Scores,
) -> Json:
    models = (
        models_json(segment)
        if segment
        else [{"name": name, **plain_figures(blank)} for name in monitors]
    )
    for model, found in zip(models, monitors.values(), strict=True):
        model |= {"psi": found.psi[place], "estimated": found.estimated[place]}
        if segment is None and not math.isnan(found.flag_rate[place]):
            model["flag_rate"] = found.flag_rate[place]
            del model["undefined"]["flag_rate"]
    is_yes_or_no = periods.scope.data.traits.has_threshold
    return {
        "period": periods.names[place],
        "rows": plain_count(periods.labelled[place] + periods.unlabelled[place]),
        "unlabelled": plain_count(periods.unlabelled[place]),
        "share_positive": next(iter(monitors.values())).positives[place] if is_yes_or_no else None,
        "models": models,
    }


def _blank(review: Review) -> Scores:
    return dict.fromkeys(metrics_for(review.data), undefined("no row has its truth yet"))


def periods_json(ask: Asker, review: Review) -> Json:
    if not _is_asked_for(review):
        return {"periods": [], "moved_columns": []}
    periods = periods_of(ask, review)
    segments = ask(measured(periods, rules_of(ask, review), review.resampling))
    monitors = _monitors(ask, review, periods)
    moved = columns_moved(ask, review, periods, shown_period(periods, review))
    return {
        "periods": [
            _period_json(periods, n, each, monitors, _blank(review))
            for n, each in enumerate(segments)
        ],
        "moved_columns": moved_json(moved),
    }


def new_rows_json(ask: Asker, review: Review) -> Json:
    periods = ask(known_and_new(review.scope))
    return _period_json(periods, 1, None, _monitors(ask, review, periods), _blank(review))


def _new_rows_drift(ask: Asker, review: Review, model: str) -> Finding | None:
    periods = ask(known_and_new(review.scope))
    found = population_shift(ask, review, periods, model)
    if found is None and periods.by_period().min() < _FEWEST_NEW_ROWS:
        raise TooFewRows("even a large shift might not show")
    return found


def _is_followed(review: Review) -> bool:
    return bool(review.data.roles.time) and not is_without_truth(review)


def _over_time(name: str, run: Callable[[Asker, Review], Iterable[Finding]], *kinds: str) -> Check:
    return Check(name, run, order=58, applies=_is_followed, is_asked_for=_is_asked_for, kinds=kinds)


def _cautions(ask: Asker, review: Review) -> list[str]:
    return (
        list(filter(None, [late_labels(periods_of(ask, review))])) if _is_asked_for(review) else []
    )


PERIODS = Topic(
    workspaces=_workspaces,
    chapters=_chapters,
    checks=(
        _over_time("performance over time", each_model(fall), "drift"),
        _over_time("drift of the outputs", each_model(shift), "drift"),
        _over_time("late labels", arriving_labels, "late-labels"),
        Check(
            "drift of the outputs",
            each_model(_new_rows_drift),
            order=58,
            applies=is_without_truth,
            needs_truth=False,
        ),
        # Unasked, the training rows' overfitted scores would pass for a shift.
        Check(
            "stability",
            each_model(instability),
            order=58,
            applies=lambda review: chosen_part(review) is not None,
        ),
    ),
    json=periods_json,
    model_json=stability_json,
    cautions=_cautions,
)
