"""A column, such as the site, whose rows share their errors although it is not the group."""

from collections.abc import Iterator

from modelacc_gui.data import conventions
from modelacc_gui.data.roles import Recast, Roles
from modelacc_gui.data.tables.dependence import error_signals
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.diagnosis.clustering import clustering
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.column_values import column_kind, column_levels
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.review import Review, Scope
from modelacc_gui.views.findings import SURE, Check, Finding

_SITE = (
    r"(.* )?(site|hospital|cent(er|re)|clinic|practice|ward|facility|institution|lab|laboratory"
    r"|school|class ?room|branch|store|plant|factory|farm|village|scanner|device|batch|study"
    r"|annotator|rater|doctor|physician|cluster)( (id|no|number|name|code))?"
)
_FEWEST_SITES = 3
_FEWEST_OTHER_VALUES = 8
"""With fewer, a column that is not named like a site is more likely a category."""
_MOST_ROWS_FOR_OTHER_COLUMNS = 100_000
_MOST_COLUMNS = 12
_LARGE_EFFECT = 2.0
"""Intervals are then at least 1.4 times too narrow."""


def _candidates(ask: Asker, data: Predictions) -> list[str]:
    roles = data.roles
    taken = (roles.time, roles.cutoff, roles.fold, *roles.columns_of("series"))
    names = [name for name in data.features if name not in taken]
    sites = [name for name in names if conventions.named(name, _SITE)]
    if len(data) > _MOST_ROWS_FOR_OTHER_COLUMNS:
        return sites
    kinds = {name: ask(column_kind(data.table, name)) for name in names[:_MOST_COLUMNS]}
    others = [
        name
        for name, kind in kinds.items()
        if kind.levels >= _FEWEST_OTHER_VALUES
        and not (kind.is_number or kind.is_date or kind.is_free_text or name in sites)
    ]
    return sites + others


@question("Seeing whether errors go together")
def _design_effect(ask: Asker, scope: Scope, column: str) -> float:
    """The largest that is sure, over the models, or else 1."""
    rows = restricted(ask, scope)
    levels = ask(column_levels(rows, column))
    if len(levels.names) < _FEWEST_SITES:
        return 1.0
    tests = [
        clustering(signal, levels.codes + 1, rows.sample)
        for model in rows.models
        for signal in error_signals(rows, model)
    ]
    return max((each.design_effect for each in tests if each.p * len(tests) < SURE), default=1.0)


def _unnamed_group(ask: Asker, review: Review) -> Iterator[Finding]:
    candidates = _candidates(ask, review.data)
    if not candidates:
        raise Unavailable("no column could be a group")
    roles = review.data.input.roles
    for column in candidates:
        effect = ask(_design_effect(review.scope, column))
        if effect < _LARGE_EFFECT:
            continue
        yield Finding(
            kind="unnamed-group",
            severity="caution" if conventions.named(column, _SITE) else "note",
            title=f"Rows with the same '{column}' share their errors",
            evidence=f"If the model will meet other values of '{column}' than these, the intervals "
            f"should be about {effect**0.5:.1f} times as wide. In that case, make it the group.",
            button="Make it the group",
            action=Recast(replace(roles, group=column)) if isinstance(roles, Roles) else None,
        )
        return


UNNAMED_GROUPS = Check(
    "independent rows",
    _unnamed_group,
    order=87,
    applies=lambda review: review.data.features and not review.data.roles.group,
)
