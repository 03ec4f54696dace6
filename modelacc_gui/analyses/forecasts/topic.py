"""What forecasts add to the window, the report and the JSON."""

from contextlib import suppress

from msgspec.structs import asdict

from modelacc_gui.analyses.forecasts.backtest import by_horizon, interval_figures, worst_series
from modelacc_gui.analyses.forecasts.baselines import (
    Benchmark,
    assumption_of,
    benchmark_of,
    season_of,
    seasons_of,
)
from modelacc_gui.analyses.forecasts.checks import FORECAST_CHECKS, has_quantiles, has_series_plot
from modelacc_gui.analyses.forecasts.naive_panels import (
    AGAINST_NAIVE,
    MOST_SERIES_LISTED,
    SERIES_BIAS,
    by_horizon_of,
    most_biased,
)
from modelacc_gui.analyses.forecasts.panels import HORIZONS, INTERVALS, SERIES, WORST_SERIES
from modelacc_gui.analyses.segments.breakdown import Segment
from modelacc_gui.analyses.segments.results import models_json
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.scoring import judged_model, rules_of
from modelacc_gui.views.panel import Analysis
from modelacc_gui.views.plain_data import Json, plain_count, plain_figures
from modelacc_gui.views.topic import TIME_TAB, Chapter, Stack, Topic, Workspace


def _analyses(review: Review) -> list[Analysis]:
    if not review.data.traits.has_quantities:
        return []
    roles = review.data.roles
    wanted = {
        SERIES: has_series_plot(review),
        HORIZONS: roles.time and roles.cutoff,
        INTERVALS: has_quantiles(review),
        WORST_SERIES: roles.series,
    }
    return [analysis for analysis, is_wanted in wanted.items() if is_wanted]


def _benchmarks(review: Review) -> Stack:
    if not review.data.traits.has_quantities:
        return ()
    wanted = {AGAINST_NAIVE: has_series_plot(review), SERIES_BIAS: review.data.roles.series}
    return tuple(analysis for analysis, is_wanted in wanted.items() if is_wanted)


def _workspaces(review: Review) -> list[Workspace]:
    analyses = _analyses(review)
    plots = tuple(each for each in analyses if each in (SERIES, HORIZONS))
    tables = tuple(each for each in analyses if each not in plots)
    if not analyses:
        return []
    forecast = Workspace(
        key="forecast",
        title="Forecast",
        tab=TIME_TAB,
        left=plots or tables,
        right=tables if plots else (),
        left_share=0.42,
        right_share=0.36 if plots and tables else 0,
    )
    rivals = _benchmarks(review)
    if not rivals:
        return [forecast]
    benchmarks = Workspace(
        key="naive",
        title="Naive and bias",
        tab=TIME_TAB,
        left=rivals[:1],
        right=rivals[1:],
        left_share=0.42,
        right_share=0.42 if rivals[1:] else 0,
    )
    return [forecast, benchmarks]


def _chapters(review: Review) -> list[Chapter]:
    chapters = [
        Chapter("forecast", "Forecasts", tuple(_analyses(review))),
        Chapter("naive", "Naive forecasts and bias", _benchmarks(review)),
    ]
    return [chapter for chapter in chapters if chapter.analyses]


def _horizon_models(ask: Asker, review: Review, horizon: float, segment: Segment) -> list[Json]:
    models = models_json(segment)
    for model in models:
        naive = {}
        for season in seasons_of(review):
            if found := by_horizon_of(ask, review, model["name"], season).get(horizon):
                naive[season] = found
        model |= _benchmarks_json(review, naive)
    return models


def _benchmarks_json(review: Review, by_season: dict[int, Benchmark]) -> Json:
    chosen = by_season.get(season_of(review))
    listed = [
        {
            "season": season,
            "rows": plain_count(each.rows),
            "mae": each.mae,
            "naive_mae": each.naive_mae,
            **plain_figures({"relative_mae": each.relative}),
        }
        for season, each in by_season.items()
    ]
    return {"relative_mae": chosen and chosen.relative.value, "naive": listed}


def _naive_json(ask: Asker, review: Review, model: str) -> Json:
    by_season = {}
    for season in seasons_of(review):
        with suppress(Unavailable):
            by_season[season] = ask(benchmark_of(judged_model(review, model), season))
    result = _benchmarks_json(review, by_season)
    for each in result["naive"]:
        each["assumes"] = assumption_of(ask, review.data, each["season"])
    return result


def _json(ask: Asker, review: Review) -> Json:
    found: dict[float, Segment] = {}
    if HORIZONS in _analyses(review):
        with suppress(Unavailable):
            found = ask(by_horizon(rules_of(ask, review)))
    return {
        "horizons": [
            {
                "horizon": plain_count(horizon),
                "rows": plain_count(each.rows),
                "models": _horizon_models(ask, review, horizon, each),
            }
            for horizon, each in found.items()
        ]
    }


def _model_json(ask: Asker, review: Review, model: str) -> Json:
    if not review.data.traits.has_quantities:
        return {}
    judged = judged_model(review, model)
    covered, losses = ask(interval_figures(judged))
    return {
        "coverage": [
            {
                "level": each.level,
                **plain_figures({"covered": each.covered}),
                "mean_width": each.mean_width,
            }
            for each in covered
        ],
        "pinball": [{"quantile": share, "loss": loss} for share, loss in losses.items()],
        "worst_series": [asdict(each) for each in ask(worst_series(judged))[:_SERIES_LISTED]],
        "series_bias": [
            asdict(each) for each in most_biased(ask, review, model)[:MOST_SERIES_LISTED]
        ],
        **_naive_json(ask, review, model),
    }


_SERIES_LISTED = 20
FORECASTS = Topic(
    needs=("has_quantities",),
    workspaces=_workspaces,
    chapters=_chapters,
    checks=FORECAST_CHECKS,
    json=_json,
    model_json=_model_json,
)
