"""A review made from options, as the command line and the Python API give them."""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from modelacc_gui.data.conventions import DATASET, TRUTH
from modelacc_gui.data.guess.models import Output
from modelacc_gui.data.loading import interpret, load, load_predictions, read_input
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import DatasetRoles, Input, Roles
from modelacc_gui.data.table import Source
from modelacc_gui.data.tables.classes import find_class
from modelacc_gui.errors import InputError
from modelacc_gui.metrics.goals import Goal
from modelacc_gui.review import saved
from modelacc_gui.review.glossary import METRICS, metrics_for
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.review import Change, Review
from modelacc_gui.review.settings import MOST_ROUNDS, Settings, ThresholdChoice
from modelacc_gui.wording import listing


@dataclass(frozen=True)
class Request:
    """None leaves a setting as it is."""

    threshold: float | None = None
    goal: str | None = None
    beta: float | None = None
    cost_fp: float | None = None
    cost_fn: float | None = None
    bootstrap: int | None = None
    seed: int | None = None
    segment: Sequence[str] = ()
    find_weak: bool = False
    logits: bool = False
    positive: str | None = None

    def __post_init__(self) -> None:
        if self.threshold is not None and self.goal is not None:
            raise InputError("Give a threshold or a goal, not both.")
        if self.threshold is not None and math.isnan(self.threshold):
            raise InputError("The threshold must be a number.")
        if self.goal is not None:
            Goal.parse(self.goal)
        if len(self.segment) > 2:
            raise InputError("Segments can be made from one column or two, not more.")
        for name, value, low, high in (
            ("beta", self.beta, 1e-6, 1e6),
            ("The cost of a false alarm", self.cost_fp, 0, 1e15),
            ("The cost of a miss", self.cost_fn, 0, 1e15),
            ("The number of bootstrap rounds", self.bootstrap, 0, MOST_ROUNDS),
            ("The seed", self.seed, 0, 2**63),
        ):
            if value is not None and not low <= value <= high:
                raise InputError(f"{name} must be from {low:g} to {high:g}, not {value}.")

    def applied(self, review: Review) -> Review:
        data = review.data
        given = {"beta": self.beta, "cost_fp": self.cost_fp, "cost_fn": self.cost_fn}
        given |= {"rounds": self.bootstrap, "seed": self.seed}
        change: Change = {field: value for field, value in given.items() if value is not None}
        change |= {"find_weak": True} if self.find_weak else {}
        if self.segment:
            columns = [*map(data.table.find, self.segment), None]
            change |= {"segment_by": columns[0], "segment_also_by": columns[1]}
        if self.positive is not None:
            change["positive"] = find_class(self.positive, data.classes)
            if change["positive"] is None:
                raise InputError(
                    f"The positive class '{self.positive}' is not among {listing(data.classes)}."
                )
        if self.threshold is None and self.goal is None and not self.logits:
            return review.changed(change)
        if data.task != "binary" or not any(model.has_scores for model in data.models):
            raise InputError(
                "A threshold, a goal or logits need a binary task with scores. For one "
                "class against "
                "the rest, use --task binary with --positive."
            )
        review = review.changed(change)
        for name in data.names if self.logits else ():
            review = review.changed(review.with_transform(name, "sigmoid"))
        if self.threshold is not None:
            cuts = [
                ThresholdChoice.at(name, review.positive, self.threshold) for name in data.names
            ]
        else:
            cuts = [
                ThresholdChoice(name, review.positive, goal=self.goal)
                for name in data.names
                if self.goal
            ]
        return review.changed(review.with_choices(*cuts))


def opened(
    ask: Asker, wanted: Input, outputs: Sequence[Output] = (), apply: str | None = None
) -> Review:
    """A saved review, a saved review applied to this file, or the file as a new review."""
    path = wanted.source.path
    if apply is None and not saved.is_saved_review(path):
        return Review(settings=Settings(rounds=0)).holding(load(wanted, outputs, ask.progress))
    roles = wanted.roles
    roles = replace(roles, positive=None) if isinstance(roles, Roles) else roles
    if outputs or wanted.joins or (roles is not None and roles != type(roles)()):
        raise InputError(
            "A saved review has its own columns. Leave out the options that name columns."
        )
    document = saved.read_document(Path(apply or path))
    return saved.restore(
        ask, document if apply is None else saved.applied_to(document, wanted.source)
    )


def opened_for_ranking(
    ask: Asker, sources: list[Source], roles: DatasetRoles, metric: str | None
) -> Review:
    """A table of scores, several prediction files, or one that a column splits into datasets."""
    if saved.is_saved_review(sources[0].path):
        return opened(ask, Input(sources[0], roles))
    review = Review(settings=Settings(rounds=0, dataset_metric=metric))
    if len(sources) > 1:
        files = load_predictions(sources, ask.progress)
        review, data = dataclasses.replace(review, dataset_files=files), files[0]
    else:
        table, wanted = read_input(Input(sources[0], roles), ask.progress)
        has_truth = bool(Columns(table).best(TRUTH[:3]))
        if metric is None and (roles.values or not has_truth):
            return review.holding(interpret(table, wanted))
        column = roles.dataset or Columns(table).first(DATASET)
        if column is None:
            raise InputError(
                "These are predictions. Name the column that splits them with --dataset."
            )
        review = review.holding(
            interpret(table, replace(wanted, roles=Roles(model_column=roles.model_column)))
        )
        review, data = review.changed({"dataset_column": table.find(column)}), review.data
    known = [key for key in metrics_for(data) if METRICS[key].direction]
    if metric is not None and metric not in known:
        raise InputError(f"The metric must be one of {', '.join(known)}, not '{metric}'.")
    return review
