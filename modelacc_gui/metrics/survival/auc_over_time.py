"""The AUC at several horizons, from one sort of the scores."""

import numpy as np

from modelacc_gui.metrics.arrays import Floats, Ints, dot, tally
from modelacc_gui.metrics.survival.censoring import Censoring
from modelacc_gui.metrics.survival.follow_up import COMPETING, FollowUp


def auc_over_time(follow_up: FollowUp, levels: Ints, times: Floats) -> Floats:
    """Events by each rising time against the rows with none, or NaN where either is lacking.

    `levels` are the scores' places among the distinct scores. From one time to the next, only the
    rows that end between them change their side.
    """
    size = int(levels.max()) + 1
    own = np.ones(len(levels)) if follow_up.weights is None else follow_up.weights
    lasting = tally(levels, size, own)
    events = np.zeros(size)
    competed = np.zeros(size)
    found = np.full(len(times), np.nan)
    passed = 0
    for place, reached in enumerate(follow_up.times.searchsorted(times, "right")):
        if not follow_up.uncensored[reached]:
            break
        rows = np.flatnonzero((follow_up.steps >= passed) & (follow_up.steps < reached))
        passed = reached
        weights = own[rows] * follow_up.stands_for[follow_up.steps[rows]]
        np.subtract.at(lasting, levels[rows], own[rows])
        np.add.at(events, levels[rows], weights * follow_up.is_event[rows])
        np.add.at(competed, levels[rows], weights * (follow_up.endings[rows] == COMPETING))
        if not events.any() or not (follow_up.at_risk[reached] or competed.any()):
            continue
        others = lasting * follow_up.stands_for[reached]
        others += competed
        up_to = np.cumsum(others)
        outscored = dot(events, up_to) - dot(events, others) / 2
        found[place] = outscored / (events.sum() * up_to[-1])
    return np.asarray(np.clip(found, 0, 1))


def auc_with_influence(censoring: Censoring, levels: Ints) -> tuple[float, Floats]:
    """At one horizon, with the influence of a unit of each row's weight. Both sides need rows."""
    cells = 2 * levels
    cells += censoring.has_event
    own = censoring.follow_up.weights
    weights = censoring.weights if own is None else censoring.weights * own
    table = tally(cells, 2 * int(levels.max()) + 2, weights).reshape(-1, 2)
    others, events = table.T
    all_others = others.sum()
    all_events = events.sum()
    outscored = (np.cumsum(others) - others / 2) / all_others
    outscoring = 1 - (np.cumsum(events) - events / 2) / all_events
    auc = min(1.0, dot(events, outscored) / all_events)
    table[:, 0] = (outscoring - auc) / all_others
    table[:, 1] = (outscored - auc) / all_events
    return auc, table.take(cells)
