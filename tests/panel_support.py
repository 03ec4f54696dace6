"""Synthetic reviews, and ways to read the panels that analyses make of them."""

import numpy as np
import polars as pl
from scipy import stats
from scipy.special import expit, logit
from statsmodels.stats.proportion import proportion_confint
from table_support import built, by_class, predicted, scored, table_of

from modelacc_gui.data.roles import Input, ModelColumns, RoundRoles
from modelacc_gui.data.tables.rounds import build_rounds
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved.codec import SAVED_KEYS
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.records import ScoreReading, ThresholdChoice
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import WITHOUT_BOOTSTRAP

ANIMALS = ("cat", "dog", "eel")


def loans(size=240, seed=0):
    """A lopsided binary truth. 'good' beats 'fair', which beats 'poor'."""
    random = np.random.default_rng(seed)
    truth = random.random(size) < 0.3
    columns = {
        "id": [f"L{n}" for n in random.permutation(size)],
        "region": random.choice(["south", "north", "east"], size, p=[0.5, 0.3, 0.2]),
        "amount": random.lognormal(3, 1, size).round(2),
        "y": truth.astype(int),
    }
    for name, gap in (("fair", 1.2), ("good", 2.6), ("poor", 0.3)):
        columns[name] = expit(gap * truth - 1.2 + random.normal(size=size)).round(5)
    return pl.DataFrame(columns)


def animals(size=120, seed=0):
    """Three classes of unlike sizes, with two models' scores and one column of labels."""
    random = np.random.default_rng(seed)
    codes = random.choice(3, size, p=[0.3, 0.55, 0.15])
    columns = {"y": np.array(ANIMALS)[codes]}
    for name, gap in (("net", 1.2), ("tree", 2.2)):
        odds = np.exp(gap * np.eye(3)[codes] + random.normal(size=(size, 3)))
        shares = odds / odds.sum(axis=1, keepdims=True)
        columns |= {f"{name}_{each}": shares[:, n] for n, each in enumerate(ANIMALS)}
        columns[f"{name}_says"] = np.array(ANIMALS)[shares.argmax(axis=1)]
    return pl.DataFrame(columns)


def prices(size=90, seed=0):
    """'near' misses by little. 'far' misses by much, and too high."""
    random = np.random.default_rng(seed)
    truth = random.uniform(20, 60, size)
    return pl.DataFrame(
        {
            "town": random.choice(["b", "a", "c"], size, p=[0.5, 0.3, 0.2]),
            "area": random.uniform(5, 9, size),
            "y": truth,
            "far": truth + random.uniform(-4, 12, size),
            "near": truth + random.uniform(-3, 2, size),
        }
    )


def tagged(size=60, seed=0, labels=("art", "law", "war")):
    """Several labels a row, with a truth column and a score for each."""
    random = np.random.default_rng(seed)
    columns = {}
    for n, label in enumerate(labels):
        truth = random.random(size) < 0.45
        columns[label] = truth.astype(int)
        columns[f"net_{label}"] = expit(
            (2, 0.2, 4)[n % 3] * (truth - 0.5) + random.normal(size=size)
        )
    return pl.DataFrame(columns)


def with_settings(review, **settings):
    """Settings go by their keys in a saved review."""
    return review.changed(Change({SAVED_KEYS[key]: value for key, value in settings.items()}))


def holding(data, **settings):
    return with_settings(Review(settings=WITHOUT_BOOTSTRAP).holding(data), **settings)


def binary(frame=None, models=("fair", "good"), roles=None, **settings):
    frame = loans() if frame is None else frame
    return holding(built(frame, "binary", scored(*models), **roles or {}), **settings)


def labels_alone(frame=None, **settings):
    """Two models that say only 0 or 1."""
    frame = loans() if frame is None else frame
    frame = frame.with_columns((pl.col("fair", "good") >= 0.5).cast(int))
    return holding(built(frame, "binary", predicted("fair", "good")), **settings)


def multiclass(frame=None, models=("net", "tree"), roles=None, **settings):
    frame = animals() if frame is None else frame
    columns = tuple(by_class(name, ANIMALS) for name in models)
    return holding(built(frame, "multiclass", columns, **roles or {}), **settings)


def regression(frame=None, models=("far", "near"), roles=None, **settings):
    frame = prices() if frame is None else frame
    return holding(built(frame, "regression", predicted(*models), **roles or {}), **settings)


def multilabel(frame=None, **settings):
    frame = tagged() if frame is None else frame
    labels = [name for name in frame.columns if not name.startswith("net_")]
    truths = tuple((label, label) for label in labels)
    data = built(frame, "multilabel", (by_class("net", labels),), labels[0], label_truths=truths)
    return holding(data, **settings)


def cut_at(threshold, model="fair"):
    return (ThresholdChoice(model, "1", threshold),)


def reversed_scores(model="fair"):
    return {model: ScoreReading(is_reversed=True)}


def arrays(frame, *names):
    return [frame[name].to_numpy() for name in names]


def shown(analysis, review):
    return analysis.show(Asker(), review)


def words(panel):
    return f"{panel.answer} {panel.detail}"


def controls_of(analysis, review):
    return {control.label: control for control in analysis.controls(Asker(), review)}


def offered(control):
    return [value for value, _ in control.options]


def changes(action):
    """What an action sets, by the settings' saved keys."""
    return {setting.key: value for setting, value in action.values.items()}


def column_of(grid, title):
    """Each cell's value, or else its text."""
    cells = [row[grid.columns.index(title)] for row in grid.rows]
    return [cell.text if cell.value is None else cell.value for cell in cells]


def rows_of(grid):
    return [[cell.text if cell.value is None else cell.value for cell in row] for row in grid.rows]


def drawn(plot, kind):
    return [mark for mark in (*plot.marks, *plot.live) if isinstance(mark, kind)]


def labelled(plot, start):
    return next(mark for mark in plot.legend if mark.label.startswith(start))


def tick_names(axis):
    return [name for _, name in axis.ticks]


def spans(axis, low, high):
    """Whether an axis holds this range, with a little room and no more."""
    room = (high - low) / 5
    return low - room <= axis.low <= low and high <= axis.high <= high + room


def chapters_of(topic, review):
    return {chapter.key: chapter for chapter in topic.chapters(review)}


def wilson(hits, trials):
    return proportion_confint(hits, trials, method="wilson")


def progress_of(asked):
    """The shares that a question reports while it is worked out."""
    shares = []
    Asker(progress=shares.append)(asked)
    return [share for share in shares if share >= 0]


def right_and_wrong(both=60, only_a=5, only_b=20, neither=15, **settings):
    """Two models of labels, which are right on just so many rows."""
    sizes = [both, only_a, only_b, neither]
    truth = (np.arange(sum(sizes)) % 3 == 0).astype(int)
    frame = pl.DataFrame(
        {
            "y": truth,
            "a": truth ^ np.repeat([0, 0, 1, 1], sizes),
            "b": truth ^ np.repeat([0, 1, 0, 1], sizes),
        }
    )
    frame = frame.sample(fraction=1, shuffle=True, seed=0)
    return holding(built(frame, "binary", predicted("a", "b")), **settings)


def in_folds(frame=None, folds=4, shock=0):
    """`shock` is added to the predictions of 'far' in one fold."""
    frame = prices() if frame is None else frame
    frame = frame.with_columns(pl.col("far") + shock * (np.arange(len(frame)) % folds == 0))
    return frame.with_columns(fold=np.resize([f"f{n}" for n in reversed(range(folds))], len(frame)))


def fold_errors(frame, model):
    """The mean squared error in each fold, in the order of their names."""
    errors = ((pl.col(model) - pl.col("y")) ** 2).mean().alias("mse")
    return frame.group_by("fold").agg(errors).sort("fold")["mse"].to_numpy()


def corrected_p(gaps, test_share):
    """Nadeau and Bengio's."""
    error = np.sqrt((1 / len(gaps) + test_share / (1 - test_share)) * gaps.var(ddof=1))
    return 2 * stats.t.sf(abs(gaps.mean()) / error, len(gaps) - 1)


def with_groups(cells, roles=None, **settings):
    """For each group: its hits, misses, false alarms and quiet rows."""
    rows = [
        (group, truth, score)
        for group, counts in cells.items()
        for (truth, score), count in zip(
            [(1, 0.9), (1, 0.2), (0, 0.7), (0, 0.1)], counts, strict=True
        )
        for _ in range(count)
    ]
    frame = pl.DataFrame(rows, ["group", "y", "fair"], orient="row").sample(
        fraction=1, shuffle=True, seed=0
    )
    frame = frame.with_columns(w=np.resize([1.0, 3.0], len(frame)))
    return binary(frame, ("fair",), roles, **{"fairness": "group"} | settings)


def backtest_rows():
    """Two shops, forecast one and two days ahead from two cutoffs. The 3rd is forecast twice."""
    rows = [
        ("b", 3, 2, 20.0, 26.0),
        ("a", 4, 2, 12.0, 9.0),
        ("b", 2, 1, 30.0, 28.0),
        ("a", 3, 1, 10.0, 12.0),
        ("b", 4, 2, 50.0, 42.0),
        ("a", 2, 1, 8.0, 9.0),
        ("b", 3, 1, 20.0, 30.0),
        ("a", 3, 2, 10.0, 10.0),
    ]
    return pl.DataFrame(rows, ["shop", "day", "made", "y", "far"], orient="row").with_columns(
        day=pl.date(2025, 3, "day"),
        made=pl.date(2025, 3, "made"),
        near=pl.col("y") + 1,
        low=pl.col("far") - 2,
        high=pl.col("far") + 3,
    )


def forecasts(frame=None, roles=("time", "series", "cutoff"), has_limits=True, **settings):
    named = {"time": "day", "series": "shop", "cutoff": "made"}
    limits = ((0.1, "low"), (0.9, "high")) if has_limits else ()
    models = (ModelColumns("far", prediction="far", quantiles=limits), *predicted("near"))
    frame = backtest_rows() if frame is None else frame
    return holding(
        built(frame, "regression", models, **{role: named[role] for role in roles}), **settings
    )


def repeated(levels, loss="squared", truth=(1.0, 3.0), true_value=None, **settings):
    """For each level of complexity, each round's predictions of two points."""
    rows = [
        (level, round_, point, truth[point], value, (true_value or truth)[point])
        for level, rounds in levels.items()
        for round_, values in enumerate(rounds)
        for point, value in enumerate(values)
    ]
    frame = pl.DataFrame(rows, ["depth", "round", "id", "y", "p", "f"], orient="row")
    table = table_of(frame.sample(fraction=1, shuffle=True, seed=0))
    roles = RoundRoles(
        truth="y",
        predictions=("p",),
        round="round",
        id="id",
        complexity="depth",
        loss=loss,
        true_value="f" if true_value else None,
    )
    return holding(build_rounds(table, roles, Input(table.source, roles)), **settings)


def by_month(size=300, late=0, shift=0.0):
    """Loans over three months. March may be scored higher, and lack some of its truths."""
    months = np.resize([3, 1, 2, 1, 3, 1], size)
    is_late = (months == 3) & ((months == 3).cumsum() <= late)
    frame = loans(size).drop("id", "poor")
    return frame.with_columns(
        day=pl.date(2025, pl.Series(months), pl.int_range(size) % 28 + 1),
        y=pl.when(pl.Series(~is_late)).then("y"),
        fair=expit(logit(frame["fair"].to_numpy()) + shift * (months == 3)),
    )


def dated(frame=None, **settings):
    return binary(
        by_month() if frame is None else frame,
        roles={"time": "day"},
        **{"period": "month"} | settings,
    )


def in_month(frame, month):
    return frame.filter(pl.col("day").dt.month() == month)


def with_new_rows(new, roles=None, **settings):
    return binary(
        replace(table_of(by_month()), later=table_of(new.drop("y"))), roles=roles, **settings
    )


def day_number(text):
    return int(np.datetime64(text).astype(int))


def decile_counts(reference, values):
    edges = np.quantile(reference, np.arange(1, 10) / 10, method="inverted_cdf")
    return np.bincount(edges.searchsorted(values), minlength=10)


def psi_of(before, after):
    """Of two lists of counts, with half a row added to each."""
    p, q = (np.add(each, 0.5) / np.add(each, 0.5).sum() for each in (before, after))
    return ((p - q) * np.log(p / q)).sum()


def pages_of(topic, review):
    return {page.key: page.analyses for page in topic.workspaces(review)}
