"""Write the bundled samples. All are synthetic, and the same on every run."""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from matplotlib.image import imsave
from numpy.random import Generator

from modelacc_gui.metrics.calibration.probabilities import logit, sigmoid
from modelacc_gui.metrics.teaching.smoothers import fit_polynomials


def legal_review(random: Generator, size: int = 12_000) -> pl.DataFrame:
    """The keyword model is overconfident, and the neural one cannot read scanned pages."""
    kind = random.choice(
        ["email", "contract", "memo", "chat", "scan"], size, p=[0.45, 0.12, 0.15, 0.16, 0.12]
    )
    is_relevant = random.random(size) < np.where(kind == "contract", 0.16, 0.07)
    shared, prior = random.normal(size=size), np.log(0.08 / 0.92)

    def log_odds(separation: float | np.ndarray, assumed: float) -> np.ndarray:
        evidence = separation * is_relevant + 0.8 * shared + 0.6 * random.normal(size=size)
        return prior + assumed * (evidence - assumed / 2)

    scores = {
        "score_keywords": sigmoid(1.7 * log_odds(1.55, 1.55) + 2.5),
        "score_linear": sigmoid(log_odds(2.3, 2.3)),
        "score_neural": sigmoid(log_odds(np.where(kind == "scan", 0.9, 2.7), 2.6)),
    }
    return pl.DataFrame(
        {
            "doc_id": [f"DOC-{number:05}" for number in random.permutation(size)],
            "truth": np.where(is_relevant, "relevant", "other"),
            **{name: values.round(6).clip(1e-6, 0.999999) for name, values in scores.items()},
            "kind": kind,
            "department": random.choice(["Finance", "Legal", "R&D", "Sales"], size),
            "pages": np.ceil(random.lognormal(1, 1, size)).astype(int),
            "sent": np.datetime64("2023-01-01") + random.integers(0, 730, size),
        }
    )


def support_tickets(random: Generator, size: int = 3_000) -> pl.DataFrame:
    """Billing is mistaken for refund, and login for account."""
    classes = np.array(["account", "billing", "bug", "delivery", "login", "refund"])
    truth = random.choice(len(classes), size, p=[0.12, 0.28, 0.2, 0.22, 0.13, 0.05])
    alike = np.eye(len(classes))
    alike[[1, 5, 0, 4], [5, 1, 4, 0]] = 0.62
    shared = random.normal(size=(size, len(classes)))
    columns = {"ticket_id": [f"T{n:04}" for n in range(size)], "truth": classes[truth]}
    for model, skill in (("bayes", 2.3), ("boosted", 2.9)):
        odds = np.exp(
            1.8 * (skill * alike[truth] + 0.8 * shared + 0.6 * random.normal(size=shared.shape))
        )
        shares = (odds / odds.sum(axis=1, keepdims=True)).round(5).clip(1e-5)
        columns |= {f"{model}_p_{name}": shares[:, code] for code, name in enumerate(classes)}
    return pl.DataFrame(columns | {"channel": random.choice(["chat", "email", "phone"], size)})


def house_prices(random: Generator, size: int = 2_500) -> pl.DataFrame:
    """The linear model misses the curve in size, and the premium on the coast."""
    area, age = random.lognormal(4.6, 0.35, size).round(), random.integers(0, 90, size)
    district = random.choice(["centre", "coast", "north", "suburb"], size, p=[0.25, 0.1, 0.3, 0.35])
    worth = 60 + 0.9 * area + 0.009 * area**2 - 0.5 * age + 70 * (district == "coast")
    price = worth * random.lognormal(0, 0.09, size)
    design = np.column_stack([np.ones(size), area, age])
    return pl.DataFrame(
        {
            "house_id": [f"H{n:04}" for n in range(size)],
            "actual": price.round(1),
            "pred_linear": (design @ np.linalg.lstsq(design, price)[0]).round(1),
            "pred_forest": (worth * random.lognormal(0, 0.05, size)).round(1),
            "area": area.astype(int),
            "age": age,
            "district": district,
            "fold": np.arange(size) % 5 + 1,
        }
    )


def tree_depth_folds(random: Generator) -> pl.DataFrame:
    depth, fold = np.repeat(np.arange(1, 13), 10), np.tile(np.arange(1, 11), 12)
    error = 0.15 + 0.3 * np.exp(-0.6 * depth) + 0.00022 * depth**2
    error += random.normal(0, 0.018, 10)[fold - 1] + random.normal(0, 0.007, len(depth))
    return pl.DataFrame({"depth": depth, "fold": fold, "error": error.round(4)})


def benchmark_scores(random: Generator) -> pl.DataFrame:
    skills = {
        "boosting": 0.75,
        "forest": 0.6,
        "network": 0.45,
        "linear": 0.25,
        "knn": 0.05,
        "tree": 0.0,
    }
    ease = random.normal(1.2, 0.6, 16)
    rows = [
        (
            f"dataset {number + 1:02}",
            model,
            round(float(sigmoid(level + skill + random.normal(0, 0.25))), 3),
        )
        for number, level in enumerate(ease)
        for model, skill in skills.items()
    ]
    return pl.DataFrame(rows, ["dataset", "model", "accuracy"], orient="row")


def repeated_predictions(random: Generator, rounds: int = 20, points: int = 50) -> pl.DataFrame:
    """Polynomials of each degree, really fitted to noisy samples of a sine."""
    x, train_x, degrees = np.linspace(0.02, 0.98, points), np.linspace(0, 1, 25), np.arange(1.0, 11)
    true_value, frames = np.sin(2 * np.pi * x), []
    for number in range(rounds):
        train_y = np.sin(2 * np.pi * train_x) + random.normal(0, 0.4, len(train_x))
        known = {"round": number + 1, "id": np.arange(points) + 1, "f": true_value.round(4)}
        known["y"] = (true_value + random.normal(0, 0.4, points)).round(4)
        for degree, fit in zip(degrees, fit_polynomials(train_x, train_y, x, degrees), strict=True):
            frames.append(pl.DataFrame({"degree": int(degree), **known, "pred": fit.round(4)}))
    return pl.concat(frames)


def readmissions(random: Generator, patients: int = 900) -> pl.DataFrame:
    """Several stays a patient, in three parts. The forest has learnt its training rows by heart."""
    patient = np.repeat(np.arange(patients), 1 + random.poisson(3, patients))
    size = len(patient)
    split = random.choice(["train", "validation", "test"], patients, p=[0.5, 0.25, 0.25])[patient]
    frailty = random.normal(size=patients)[patient]
    seen = 1.3 * frailty + 0.6 * random.normal(size=size) - 1.6
    is_back = random.random(size) < sigmoid(seen + 0.6 * random.normal(size=patients)[patient])
    by_heart = np.where(split == "train", 2.5 * (2 * is_back - 1), 0)
    forest = 0.75 * seen - 0.3 + 0.8 * random.normal(size=size) + by_heart
    return pl.DataFrame(
        {
            "patient_id": [f"P{number:04}" for number in patient],
            "split": split,
            "outcome": np.where(is_back, "readmitted", "stayed home"),
            "prob_logistic": sigmoid(0.93 * seen + 0.2 * random.normal(size=size)).round(4),
            "prob_forest": sigmoid(forest).round(4),
            "ward": random.choice(["cardiac", "general", "surgical"], size),
            "age": np.clip(
                66 + 9 * frailty + random.normal(0, 8, patients)[patient], 18, 99
            ).astype(int),
        }
    )


def product_reviews(random: Generator, size: int = 1_500) -> pl.DataFrame:
    """A review can be about several things. Both models find remarks on packaging hardest."""
    remarks = {
        "delivery": [
            "It came four days late.",
            "The courier left it at the wrong door.",
            "Shipping was quick.",
        ],
        "price": [
            "It costs too much for what it is.",
            "Good value.",
            "I found it cheaper elsewhere a week later.",
        ],
        "quality": [
            "The seam split on the second day.",
            "Solid and well made.",
            "The colour faded after one wash.",
        ],
        "service": ["Nobody answered my messages.", "The help desk sorted it out at once."],
        "packaging": ["The box was crushed.", "Far too much plastic around it."],
    }
    truth = random.random((size, len(remarks))) < [0.35, 0.3, 0.45, 0.15, 0.07]
    texts = [
        " ".join(
            random.choice(own)
            for own, is_said in zip(remarks.values(), row, strict=True)
            if is_said
        )
        or "Nothing to add."
        for row in truth
    ]
    columns = {"review_id": [f"R{n:04}" for n in range(size)], "text": texts}
    columns |= {f"true_{label}": truth[:, code].astype(int) for code, label in enumerate(remarks)}
    for model, skill in (("linear", 1.0), ("neural", 1.25)):
        apart = skill * np.array([2.8, 2.4, 2.2, 2.5, 1.5])
        evidence = apart * truth + random.normal(size=truth.shape)
        shares = sigmoid(logit(truth.mean(axis=0)) + apart * (evidence - apart / 2)).round(4)
        columns |= {f"{model}_prob_{label}": shares[:, code] for code, label in enumerate(remarks)}
    return pl.DataFrame(columns | {"shop": random.choice(["app", "phone", "web"], size)})


def loans(random: Generator, size: int = 8_000) -> pl.DataFrame:
    """A default loses most of the amount, and a refusal the margin. The young are riskier."""
    age_band = random.choice(["18-29", "30-49", "50+"], size, p=[0.25, 0.5, 0.25])
    amount = random.lognormal(8.8, 0.6, size).round(-1)
    known = random.normal(size=size) + 0.5 * (age_band == "18-29") - 2.6
    subtle = 0.9 * random.normal(size=size)
    return pl.DataFrame(
        {
            "loan_id": [f"L{n:04}" for n in range(size)],
            "outcome": np.where(random.random(size) < sigmoid(known + subtle), "default", "repaid"),
            "pd_scorecard": sigmoid(0.9 * known).round(5),
            "pd_boosted": sigmoid(known + subtle + 0.3 * random.normal(size=size)).round(5),
            "amount": amount,
            "margin": (amount * random.uniform(0.1, 0.22, size)).round(),
            "age_band": age_band,
            "region": random.choice(
                ["east", "island", "north", "west"], size, p=[0.3, 0.01, 0.39, 0.3]
            ),
        }
    )


def loan_book(random: Generator, developed: int = 3_000, size: int = 12_000) -> pl.DataFrame:
    """A scorecard's development sample, and the year after it.

    From September, brokers bring more loans, and riskier ones than their points say.
    """
    is_new = np.arange(size) >= developed
    days = np.where(is_new, 365, 0) + random.integers(0, 365, size)
    opened = np.datetime64("2024-01-02") + np.sort(days)
    is_late = opened >= np.datetime64("2025-09-01")
    is_broker = random.random(size) < np.where(is_late, 0.6, 0.15)
    age_band = random.choice(["18-29", "30-49", "50+"], size, p=[0.25, 0.5, 0.25])
    risk = 1.3 * random.normal(size=size) + 0.5 * (age_band == "18-29") - 2.7
    risk += 0.15 * is_new + 1.8 * (is_broker & is_late)
    points = np.round(500 - 20 / np.log(2) * risk).astype(int)
    known = (500 - points) * np.log(2) / 20
    true = np.where(is_broker & is_late, 0.25 * known, known)
    grades = np.array(list("GFEDCBA"))[np.searchsorted(range(520, 621, 20), points, "right")]
    return pl.DataFrame(
        {
            "loan_id": [f"B{n:05}" for n in range(size)],
            "sample": np.where(is_new, "out of time", "development"),
            "opened": opened,
            "outcome": np.where(random.random(size) < sigmoid(true), "default", "repaid"),
            "points": points,
            "pd": sigmoid(known).round(5),
            "grade": grades,
            "pd_challenger": sigmoid(true + 0.5 * random.normal(size=size)).round(5),
            "channel": np.where(is_broker, "broker", "branch"),
            "age_band": age_band,
        }
    )


def monthly_churn(random: Generator, size: int = 18_000) -> pl.DataFrame:
    """From September new customers come whom the model misjudges. The last labels are not in."""
    days = np.sort(random.integers(0, 365, size))
    is_new = random.random(size) < np.clip((days - 235) / 150, 0, 0.6)
    seen = 1.4 * random.normal(size=size) - 1.8 + 0.9 * is_new
    has_left = random.random(size) < sigmoid(np.where(is_new, -1.0, seen))
    is_known = random.random(size) < np.clip((335 - days) / 40, 0, 1)
    frame = pl.DataFrame(
        {
            "date": np.datetime64("2025-01-01") + days,
            "outcome": np.where(has_left, "left", "stayed"),
            "score": sigmoid(seen).round(4),
            "plan": np.where(is_new, "trial", random.choice(["annual", "monthly"], size)),
            "age": random.integers(18, 80, size),
        }
    )
    return frame.with_columns(pl.when(pl.Series(is_known)).then("outcome"))


def demand_backtest(random: Generator, windows: int = 12, ahead: int = 14) -> pl.DataFrame:
    """In the layout of Nixtla's cross-validation. The trend model's intervals are too narrow."""
    days = np.arange(windows * ahead)
    horizon = days % ahead + 1
    frames = []
    for number, size in enumerate(random.lognormal(4.5, 0.5, 8)):
        weekly = 1 + 0.2 * np.sin(2 * np.pi * days / 7)
        level = np.cumsum(random.normal(0, 0.02 * size, len(days) + 1)) + size
        last_seen = level[days - horizon + 1]
        actual = level[1:] * weekly + random.normal(0, 0.03 * size, len(days))
        columns = {
            "unique_id": f"store_{number + 1}",
            "ds": np.datetime64("2025-01-06") + days,
            "cutoff": np.datetime64("2025-01-06") + days - horizon,
            "y": actual.round(1),
        }
        reach = 1.28 * size * np.sqrt(0.02**2 * horizon + 0.03**2)
        for model, forecast in (("Seasonal", last_seen * weekly), ("Trend", last_seen)):
            columns |= {
                model: forecast.round(1),
                f"{model}-lo-80": (forecast - reach).round(1),
                f"{model}-hi-80": (forecast + reach).round(1),
            }
        frames.append(pl.DataFrame(columns))
    return pl.concat(frames)


def stroke_cohort(random: Generator, size: int = 2_000) -> pl.DataFrame:
    """Two risks of a stroke within five years. The older knows only age, and runs too high."""
    age = random.normal(66, 9, size).clip(40, 92).round()
    by_age = 0.055 * (age - 66)
    by_markers = random.normal(0, 0.8, size)
    hazard = 0.035 * np.exp(by_age + by_markers)
    until_stroke = random.exponential(size=size) / hazard
    until_leaving = np.minimum(random.exponential(14, size), random.uniform(3, 10, size))

    def within_five_years(rate: np.ndarray) -> np.ndarray:
        return np.asarray(1 - np.exp(-5 * rate)).round(4)

    return pl.DataFrame(
        {
            "followup_years": np.minimum(until_stroke, until_leaving).round(2),
            "event": (until_stroke <= until_leaving).astype(int),
            "risk_5y_markers": within_five_years(hazard),
            "risk_5y_age": within_five_years(0.065 * np.exp(by_age + random.normal(0, 0.1, size))),
            "age": age.astype(int),
            "sex": random.choice(["female", "male"], size),
        }
    )


def shapes(random: Generator, folder: Path, size: int = 150) -> pl.DataFrame:
    """Small pictures, of which the noisier are harder. A few have the wrong label."""
    classes = np.array(["circle", "cross", "ring", "square"])
    drawn = random.integers(0, len(classes), size)
    noise = random.uniform(0, 0.3, size)
    (folder / "shapes").mkdir(exist_ok=True)
    for number, code in enumerate(drawn):
        x, y = np.abs(np.mgrid[-16:16, -16:16] + random.uniform(-3, 3, (2, 1, 1))) / random.uniform(
            8, 12
        )
        radius = np.hypot(x, y)
        inside = [
            radius < 1,
            (np.minimum(x, y) < 0.3) & (np.maximum(x, y) < 1),
            (radius < 1) & (radius > 0.6),
            np.maximum(x, y) < 0.85,
        ][code]
        imsave(
            folder / "shapes" / f"{number:03}.png",
            inside ^ (random.random(inside.shape) < noise[number]),
            cmap="Blues",
            metadata={"Software": None},
        )
    apart = 5.5 - 14 * noise[:, None]
    odds = np.exp(
        apart
        * (apart * np.eye(len(classes))[drawn] + random.normal(size=(size, len(classes))))
        / 1.5
    )
    shares = (odds / odds.sum(axis=1, keepdims=True)).round(5).clip(1e-5)
    given = np.where(random.random(size) < 0.08, (drawn + 1) % len(classes), drawn)
    columns = {
        "image": [f"shapes/{number:03}.png" for number in range(size)],
        "label": classes[given],
    }
    return pl.DataFrame(
        columns | {f"p_{name}": shares[:, code] for code, name in enumerate(classes)}
    )


def assistant_answers(random: Generator, size: int = 400, tries: int = 3) -> pl.DataFrame:
    """The judge is lenient, the small model is weak on dates, and the medium one is a bargain."""
    kinds = {
        "sums": "What is {} plus {}?",
        "products": "What is {} times {}?",
        "remainders": "What is left when {} is divided by {}?",
        "dates": "How many days are there in {} weeks and {} days?",
    }
    kind = random.integers(0, len(kinds), size)
    a = random.integers(120, 990, size)
    b = random.integers(11, 99, size)
    solution = np.choose(kind, [a + b, a * b, a % b, 7 * a + b])
    wording = np.array(list(kinds.values()))[kind]
    ease = np.array([1.2, -0.3, 0.1, 0.3])[kind] + 1.3 * random.normal(size=size)
    items = {
        "item_id": [f"Q{number:03}" for number in range(1, size + 1)],
        "topic": np.array(list(kinds))[kind],
        "question": list(map(str.format, wording, a, b)),
    }
    is_checked = random.random(size) < 0.4
    parts = []
    for model, skill, price in (("small", 0.5, 0.4), ("medium", 1.35, 1.5), ("large", 1.5, 9.0)):
        odds = ease + skill + 0.6 * random.normal(size=size)
        if model == "small":
            odds -= 2.2 * (items["topic"] == "dates")
        for attempt in range(1, tries + 1):
            is_right = random.random(size) < sigmoid(odds)
            answer = np.where(is_right, solution, solution + random.choice([-10, 1, 10], size))
            columns = {
                "model": model,
                "attempt": attempt,
                "answer": [f"The answer is {value}." for value in answer],
                "passed": (is_right | (random.random(size) < 0.18)).astype(int),
                "human_grade": pl.Series(np.where(is_checked, is_right, np.nan), nan_to_null=True),
                "cost": (price / 1000 * random.lognormal(0, 0.2, size)).round(6),
            }
            parts.append(pl.DataFrame(items | columns).cast({"human_grade": pl.Int8}))
    return pl.concat(parts)


def product_search(random: Generator, queries: int = 240, depth: int = 30) -> pl.DataFrame:
    """Keywords fail on questions, and meaning fails on part numbers."""
    style = np.repeat(
        random.choice(["name", "question", "part number"], queries, p=[0.45, 0.35, 0.2]), depth
    )
    size = queries * depth
    relevance = random.choice(4, size, p=[0.82, 0.09, 0.06, 0.03])
    skills = {
        "score_keywords": np.where(style == "question", 0.3, 0.8),
        "score_semantic": np.where(style == "part number", 0.25, 1.0),
    }
    scores = {
        name: (skill * relevance + random.normal(size=size)).round(3)
        for name, skill in skills.items()
    }
    return pl.DataFrame(
        {
            "query_id": np.repeat([f"Q{number:03}" for number in range(1, queries + 1)], depth),
            "query_style": style,
            "product_id": [f"P{number:05}" for number in random.permutation(size)],
            "relevance": relevance,
            **scores,
        }
    )


def main(folder: Path) -> None:
    seeds = {
        legal_review: 0,
        support_tickets: 1,
        house_prices: 2,
        tree_depth_folds: 3,
        benchmark_scores: 4,
        repeated_predictions: 5,
        readmissions: 6,
        product_reviews: 7,
        loans: 8,
        monthly_churn: 9,
        demand_backtest: 10,
        stroke_cohort: 11,
        loan_book: 11,
        assistant_answers: 0,
        product_search: 1,
    }
    shapes(np.random.default_rng(0), folder).write_csv(
        folder / "shapes.csv", float_scientific=False
    )
    for make, seed in seeds.items():
        make(np.random.default_rng(seed)).write_csv(
            folder / f"{make.__name__}.csv", float_scientific=False
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "resources" / "samples")
