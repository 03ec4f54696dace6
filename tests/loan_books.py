"""A synthetic scorecard, with its development sample and three later months."""

import numpy as np
import polars as pl
from reviews import reviewing
from scipy.special import expit

from modelacc_gui.report.results import result_for
from modelacc_gui.review.questions.asking import Asker

ROLES = {"truth": "bad", "score": ["pd", "rival"], "split": "sample", "time": "day"}


def loan_book(size=1500, seed=0):
    """Shuffled. March's loans are riskier, and their scores say less."""
    random = np.random.default_rng(seed)
    month = random.choice([0, 1, 2, 3], size, p=[0.4, 0.25, 0.15, 0.2])
    points = np.round(550 - 35 * (random.normal(size=size) + 1.2 * (month == 3)))
    risk = (500 - points) * np.log(2) / 20
    true = np.where(month == 3, 0.1 * risk, risk)
    return pl.DataFrame(
        {
            "sample": np.where(month == 0, "development", "test"),
            "day": (np.datetime64("2024-12") + month).astype("datetime64[D]")
            + random.integers(0, 28, size),
            "bad": (random.random(size) < expit(true)).astype(int),
            "points": points,
            "pd": expit(risk),
            "rival": expit(true + 0.5 * random.normal(size=size)),
            "grade": np.array(list("KBXA"))[np.searchsorted([520, 550, 580], points, "right")],
            "channel": random.choice(["shop", "web"], size, p=[0.3, 0.7]),
            "n": random.integers(1, 4, size),
        }
    )


BOOK = loan_book()
DEVELOPED = BOOK.filter(sample="development")
JUDGED = BOOK.filter(sample="test")


def validating(frame=BOOK, **options):
    return reviewing(frame, **ROLES | options)


def json_for(review):
    return result_for(Asker(), review).as_json()
