"""The frozen state of a review, and the hashable pieces of it that questions are made of."""

from functools import cached_property, lru_cache
from typing import Any

from msgspec import Struct, field

from modelacc_gui.data.kinds import DATASET_SCORES, KINDS, Data, kind_of
from modelacc_gui.data.tables.curves import Curves
from modelacc_gui.data.tables.datasets import DatasetScores
from modelacc_gui.data.tables.folds import FoldScores
from modelacc_gui.data.tables.number_table import NumberTable
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.data.tables.rounds import Rounds
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.binary.goals import Stakes
from modelacc_gui.metrics.catalogue import metric_named
from modelacc_gui.metrics.metric import Metric
from modelacc_gui.metrics.ranking.figures import at_depth
from modelacc_gui.metrics.repairs.fits import METHODS
from modelacc_gui.records import replace
from modelacc_gui.review.state.amended import Labels, amended, corrected_labels, recalibrated_names
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.fitted import Fitted
from modelacc_gui.review.state.models import Derived, Model, Units, model_from, settled
from modelacc_gui.review.state.records import Condition, RowNote, ScoreReading, ThresholdChoice
from modelacc_gui.review.state.repair_steps import ToFit
from modelacc_gui.review.state.requirements import Requirement
from modelacc_gui.review.state.settings import (
    Bookmark,
    DecisionSettings,
    Settings,
    ThresholdSettings,
)

AUTOMATIC_ROUNDS = 1000
_AUTOMATIC_UP_TO = 600_000
"""Rows times models. Past this a bootstrap takes long enough that it should be asked for."""
TOP_LABEL = "\0top label"
"""In the place of a positive class: "positive" is a right answer, and the score is the
confidence.
"""


class Scope(Struct, frozen=True):
    """Which rows: those in some parts of the split that meet every filter."""

    data: Predictions
    filters: tuple[Condition, ...] = ()
    parts: tuple[str, ...] = ()
    """Empty for all of them."""
    horizon: float | None = None
    """By when an event counts. None leaves that as the data has it."""

    @property
    def lacks_horizon(self) -> bool:
        censoring = self.data.sample.censoring
        return censoring is not None and self.horizon is None and not censoring.is_chosen

    @property
    def is_whole(self) -> bool:
        return not self.filters and not self.parts

    def in_parts(self, parts: tuple[str, ...]) -> "Scope":
        is_all = self.data.split is None or len(parts) == len(self.data.split.values)
        return replace(self, parts=() if is_all else parts)


class ModelOnRows(Struct, frozen=True, dict=True):
    """One model on some rows. With `positive`, it is judged on that class against the rest."""

    scope: Scope
    model: Model
    positive: str | None = None

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Remembered, because it is part of nearly every question."""
        return hash((self.scope, self.model, self.positive))

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def is_one_class(self) -> bool:
        """Whether it is judged on one class against the rest, whatever the data's own task."""
        return self.positive is not None

    @property
    def units(self) -> Units:
        return self.model.units

    @property
    def has_scores(self) -> bool:
        data = self.scope.data
        model = data.model(self.model.columns.name)
        if self.positive == TOP_LABEL:
            return model.confidence is not None or model.has_scores
        if len(data.classes) > 2 and model.class_scores and self.positive is not None:
            return model.class_scores[data.classes.index(self.positive)] is not None
        return model.has_scores

    def on_top_label(self) -> "ModelOnRows":
        return replace(self, positive=TOP_LABEL)

    def on(self, data: Predictions) -> "ModelOnRows":
        return replace(self, scope=Scope(data))

    def on_every_row(self) -> "ModelOnRows":
        """For what no filter may change. A whole scope keeps its horizon, and so its answers."""
        return self if self.scope.is_whole else self.on(self.scope.data)

    @property
    def negative(self) -> str:
        return self.scope.data.rest_of(self.positive or "")

    def within(self, scope: Scope) -> "ModelOnRows":
        return replace(self, scope=scope)


class Resampling(Struct, frozen=True):
    rounds: int = 0
    seed: int = 0

    @property
    def forced(self) -> "Resampling":
        """This resampling with rounds, for a figure that must be tested even if none were asked
        for.
        """
        return self if self.rounds > 1 else replace(self, rounds=AUTOMATIC_ROUNDS)


@lru_cache(maxsize=1_000)
def _metric(key: str, depth: int, beta: float) -> Metric:
    metric = replace(metric_named(at_depth(key, depth)), key=key)
    if not key.endswith("fbeta"):
        return metric
    return replace(metric, label=metric.label.replace("F-beta", f"F{beta:g}"))


class Review(Struct, frozen=True, eq=False, dict=True, weakref=True):
    predictions: Predictions | None = None
    folds: FoldScores | None = None
    curves: Curves | None = None
    datasets: DatasetScores | None = None
    dataset_files: tuple[Predictions, ...] = ()
    rounds: Rounds | None = None
    numbers: NumberTable | None = None
    settings: Settings = field(default_factory=Settings)
    bookmarks: tuple[Bookmark, ...] = ()
    row_notes: tuple[RowNote, ...] = ()
    notices: tuple[str, ...] = ()
    """What changed between the saved review and the data that it now stands on."""

    @cached_property
    def data(self) -> Predictions:
        """The predictions, with the further models and the corrections that are in use."""
        if self.predictions is None:
            raise Unavailable("Open a file of predictions to see this.")
        return amended(self.predictions, tuple(self.recalibrated.items()), self.corrections)

    @cached_property
    def recalibrated(self) -> dict[str, str]:
        """Each recalibrated model's name, with that of its base."""
        if self.predictions is None:
            return {}
        return recalibrated_names(self.predictions, self.settings.repairs.method)

    @cached_property
    def corrections(self) -> Labels:
        """The labels that take the place of the file's, by position in the table."""
        if self.predictions is None or not self.settings.repairs.uses_corrections:
            return ()
        return corrected_labels(self.row_notes, self.predictions)

    def base_of(self, model: str) -> str:
        """The file's own model that this one is, or comes from."""
        return self.recalibrated.get(model, model)

    def kept_for(self, model: str) -> Fitted:
        """What was fitted on earlier data, if it is still about this model's scores."""
        kept = self.settings.repairs.kept.get(model)
        if kept is None or (kept.reading, kept.positive) != self.terms_of(model):
            return Fitted()
        method = self.settings.repairs.method if model in self.recalibrated else None
        kept_method = kept.recalibration and METHODS[type(kept.recalibration.fit)]
        return kept if method == kept_method else Fitted()

    def terms_of(self, model: str) -> tuple[ScoreReading | None, str | None]:
        """What gives a model's scores their meaning: their reading, and their class."""
        outputs = self.data.model(self.base_of(model))
        if not self.data.traits.has_classes or not outputs.has_scores:
            return None, None
        positive = self.positive if self.data.traits.has_threshold else None
        return settled(self.reading_of(model), outputs), positive

    @property
    def tables(self) -> list[Data]:
        loaded = [getattr(self, kind.slot) for kind in KINDS]
        return [table for table in loaded if table is not None]

    @property
    def model(self) -> str:
        return self._model_or(self.settings.view.model, 0)

    def _model_or(self, name: str | None, place: int) -> str:
        return name if name is not None and name in self.data.names else self.data.names[place]

    @cached_property
    def positive(self) -> str:
        data = self.data
        if not data.traits.has_classes:
            raise Unavailable("This task has no classes, and so no threshold.")
        chosen = self.settings.view.positive
        if chosen is not None and chosen in data.classes and not data.traits.has_follow_up:
            return chosen
        return data.positive or data.classes[0]

    @property
    def negative(self) -> str:
        return self.data.rest_of(self.positive)

    @cached_property
    def judged_parts(self) -> tuple[str, ...]:
        if (split := self.data.split) is None:
            return ()
        chosen = self.settings.scope.judge_on
        return tuple(value for value in split.in_order if value in chosen) or split.usually_judged

    @cached_property
    def tuned_parts(self) -> tuple[str, ...]:
        if (split := self.data.split) is None:
            return ()
        chosen = tuple(value for value in split.in_order if value in self.settings.scope.tune_on)
        return chosen or split.usually_tuned(self.judged_parts)

    @property
    def horizon(self) -> float | None:
        """The one that was chosen, if the data has any use for one."""
        return self.settings.scope.horizon if self.data.traits.has_follow_up else None

    @cached_property
    def scope(self) -> Scope:
        """The rows that figures are computed on."""
        filtered = Scope(self.data, self.settings.scope.filters, horizon=self.horizon)
        return filtered.in_parts(self.judged_parts)

    @cached_property
    def tuning_scope(self) -> Scope:
        """The rows that goals are solved on. A filter shows the same rule at work on some rows."""
        return Scope(self.data, horizon=self.horizon).in_parts(self.tuned_parts)

    @property
    def is_tuned_on_judged(self) -> bool:
        return self.data.split is None or not set(self.tuned_parts).isdisjoint(self.judged_parts)

    @cached_property
    def stakes(self) -> Stakes:
        chosen = self.settings.threshold
        return Stakes(
            beta=chosen.beta,
            cost_fp=chosen.cost_fp,
            cost_fn=chosen.cost_fn,
            fp_column=chosen.fp_column or None,
            fn_column=chosen.fn_column or None,
        )

    @property
    def resampling(self) -> Resampling:
        rounds = 0 if self.data.traits.has_grades else self.settings.bootstrap.rounds
        if rounds is None:
            is_modest = self.data.work <= _AUTOMATIC_UP_TO
            rounds = AUTOMATIC_ROUNDS if is_modest else 0
        return Resampling(rounds, self.settings.bootstrap.seed)

    @property
    def depth(self) -> int:
        return self.settings.ranking.depth

    @cached_property
    def required_metrics(self) -> list[str]:
        return [Requirement.parse(rule).metric for rule in self.settings.report.requirements]

    def metric(self, key: str) -> Metric:
        """What a key stands for here, with the parameters that it or this review gives it."""
        return _metric(key, self.depth, self.settings.threshold.beta)

    def reading_of(self, model: str) -> ScoreReading:
        model = self.base_of(model)
        outputs = self.data.model(model)
        usual = ScoreReading(scale=outputs.scale, is_reversed=outputs.is_reversed)
        return self.settings.threshold.readings.get(model, usual)

    def model_named(self, name: str, reading: ScoreReading | None = None) -> Model:
        positive = self.positive if self.data.traits.has_classes else None
        base = model_from(self.data, self.base_of(name), reading or self.reading_of(name), positive)
        method = self.settings.repairs.method
        if method is None or name not in self.recalibrated:
            return base
        has_threshold = self.data.traits.has_threshold
        step = ToFit(
            method=method,
            positive=self.data.classes.index(self.positive) if has_threshold else None,
            seed=self.settings.bootstrap.seed,
            is_tuned_on_judged=self.is_tuned_on_judged,
            kept=self.kept_for(name).recalibration,
        )
        return Model(name, Derived(base, (step,), fitted_on=self.tuning_scope))

    def one_class(self, model: str) -> ModelOnRows:
        """The model on the positive class against the rest."""
        if model not in self._on_one_class:
            judged = ModelOnRows(self.scope, self.model_named(model), self.positive)
            self._on_one_class[model] = judged
        return self._on_one_class[model]

    @cached_property
    def _on_one_class(self) -> dict[str, ModelOnRows]:
        """Remembered, because each step of a drag asks some fifty times."""
        return {}

    def choice_of(self, model: str) -> ThresholdChoice:
        cuts = (
            c
            for c in self.settings.threshold.choices
            if (c.model, c.positive) == (model, self.positive)
        )
        return next(cuts, ThresholdChoice(model, self.positive))

    def with_choices(self, *cuts: ThresholdChoice) -> Change:
        new = {(cut.model, cut.positive) for cut in cuts}
        return ThresholdSettings.choices.to(
            (
                *(c for c in self.settings.threshold.choices if (c.model, c.positive) not in new),
                *cuts,
            )
        )

    def with_threshold(self, threshold: float) -> Change:
        return self.with_choices(ThresholdChoice.at(self.model, self.positive, threshold))

    def with_logits(self, model: str, are_logits: bool = True) -> Change:
        scale = self.data.model(self.base_of(model)).scale
        if are_logits:
            scale = "logit"
        elif scale == "logit":
            scale = None
        return self.with_reading(model, replace(self.reading_of(model), scale=scale))

    def with_reversal(self, model: str, is_reversed: bool = True) -> Change:
        return self.with_reading(model, replace(self.reading_of(model), is_reversed=is_reversed))

    def with_reading(self, model: str, reading: ScoreReading) -> Change:
        """A fixed threshold means nothing on the new scale, but a goal still does."""
        model = self.base_of(model)
        outputs = self.data.model(model)
        if settled(reading, outputs) == settled(self.reading_of(model), outputs):
            return Change()
        goals = [
            replace(c, threshold=None) for c in self.settings.threshold.choices if c.model == model
        ]
        queues = {
            name: start
            for name, start in self.settings.decision.review_from.items()
            if name != model
        }
        return (
            self.with_choices(*goals)
            | DecisionSettings.review_from.to(queues)
            | ThresholdSettings.readings.to(self.settings.threshold.readings | {model: reading})
        )

    def changed(self, change: Change) -> "Review":
        return replace(self, settings=self.settings.changed(change))

    def holding(self, data: Data) -> "Review":
        held: dict[str, Any] = {kind_of(data).slot: data}
        if kind_of(data) is DATASET_SCORES:  # They take the place of files that were ranked.
            held["dataset_files"] = ()
        return replace(self, **held)

    @property
    def notes_by_row(self) -> dict[int, str]:
        """A merge can leave a row with several notes."""
        texts: dict[int, list[str]] = {}
        for note in self.row_notes:
            if note.row is not None:
                texts.setdefault(note.row, []).append(note.text)
        return {row: "\n".join(own) for row, own in texts.items()}
