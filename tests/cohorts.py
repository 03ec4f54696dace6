"""Synthetic cohorts, whose true risks are known."""

import numpy as np
import polars as pl
from msgspec import Struct
from reviews import reviewing

from modelacc_gui import evaluate_table
from modelacc_gui.metrics.survival.follow_up import CENSORED, COMPETING, EVENT, FollowUp

HORIZON = 5.0


class Cohort(Struct, frozen=True):
    durations: np.ndarray
    endings: np.ndarray
    risk: np.ndarray
    """The true chance of the event by `HORIZON`."""
    noisy: np.ndarray

    def follow_up(self, weights=None):
        return FollowUp.of(self.durations, self.endings, weights)

    def columns(self, **others):
        return {"time": self.durations, "event": self.endings, "risk": self.risk, **others}


def cohort(rows=300, seed=0, competing=0.0, censoring=0.12, is_tied=False):
    """Every hazard is constant. With ties, times are whole and scores have one decimal."""
    random = np.random.default_rng(seed)
    frailty = random.normal(size=rows)
    hazard = 0.07 * np.exp(frailty)
    waits = np.empty((3, rows))
    waits[CENSORED] = np.minimum(12, random.exponential(size=rows) / max(censoring, 1e-12))
    waits[EVENT] = random.exponential(size=rows) / hazard
    waits[COMPETING] = random.exponential(size=rows) / max(competing, 1e-12)
    both = hazard + competing
    risk = hazard / both * (1 - np.exp(-both * HORIZON))
    noisy = frailty + random.normal(size=rows)
    durations = waits.min(axis=0)
    if is_tied:
        return Cohort(np.ceil(durations), waits.argmin(axis=0), risk.round(1), noisy.round(1))
    return Cohort(durations, waits.argmin(axis=0), risk, noisy)


def named(horizon=HORIZON, **options):
    """The keywords of `evaluate_table`, with the roles of a cohort's columns."""
    roles = {"truth": "event", "duration": "time", "positive": "1", "score": "risk"}
    return roles | {"horizon": horizon} | options


def evaluated(columns, **options):
    return evaluate_table(pl.DataFrame(columns), **named(**options))


def reviewed(columns, **options):
    return reviewing(columns, **named(**options))
