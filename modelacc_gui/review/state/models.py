"""A model, described once. Every figure, the JSON, the engines and the exported rule read this."""

from collections.abc import Hashable

from msgspec import Struct

from modelacc_gui.data.tables.predictions import Outputs, Predictions
from modelacc_gui.records import replace
from modelacc_gui.review.state.records import ScoreReading
from modelacc_gui.review.state.steps import (
    Complement,
    Difference,
    Formula,
    Negate,
    OtherClass,
    Percent,
    ScoreMap,
    Sigmoid,
    Softmax,
    Step,
)


class Units(Struct, frozen=True):
    """A reversed score is ranked as its mirror image, but given and shown in its own units."""

    mirror: ScoreMap | None = None

    @property
    def is_reversed(self) -> bool:
        return self.mirror is not None

    def mirrored(self, value: float) -> float:
        """Turn a value from the score's own units to those of the ranking, or back."""
        return value if self.mirror is None else self.mirror.undone(value)

    @property
    def relation(self) -> str:
        return "at or below" if self.is_reversed else "at or above"


class Columns(Struct, frozen=True):
    """The outputs that the file holds under this name."""

    name: str


class Derived(Struct, frozen=True):
    base: "Model"
    steps: tuple[Step, ...]
    fitted_on: Hashable | None = None
    """The scope of the rows that the steps are still to be fitted on."""


class Model(Struct, frozen=True):
    """A named source of outputs.

    It holds no rows, so making one changes no data and keeps every cached answer.
    """

    name: str
    source: Columns | Derived
    units: Units = Units()

    @classmethod
    def as_read(cls, name: str) -> "Model":
        return cls(name=name, source=Columns(name))

    @property
    def columns(self) -> Columns:
        """The columns that the model comes from in the end."""
        if isinstance(self.source, Derived):
            return self.source.base.columns
        return self.source

    @property
    def steps(self) -> tuple[Step, ...]:
        """All that lie between the file and its scores, in order."""
        if isinstance(self.source, Derived):
            return (*self.source.base.steps, *self.source.steps)
        return ()

    @property
    def needs_fitting(self) -> bool:
        """Whether `scores.recalibrating` must fit its last step before that can be applied."""
        return isinstance(self.source, Derived) and self.source.fitted_on is not None

    def outputs_in(self, data: Predictions) -> Outputs:
        outputs = data.model(self.columns.name)
        for step in self.steps:
            outputs = step.applied(outputs)
        return outputs

    def formula_in(self, data: Predictions, label: str) -> Formula:
        """The model's score for this class, in terms of the file's columns."""
        formula = Formula(column=data.classes.index(label))
        for step in self.steps:
            formula = step.extended(formula, data.model(self.columns.name))
        return formula


def settled(reading: ScoreReading, outputs: Outputs) -> ScoreReading:
    """A reading with nothing left that other rows could change."""
    if reading.scale is not None:
        return reading
    return replace(reading, scale="probability" if outputs.are_probabilities else "plain")


def _mirror(reading: ScoreReading, outputs: Outputs) -> ScoreMap:
    is_chance = settled(reading, outputs).scale in ("probability", "percent")
    return Complement() if is_chance else Negate()


def model_from(data: Predictions, name: str, reading: ScoreReading, positive: str | None) -> Model:
    """The steps that a way of reading a model's scores comes to."""
    outputs = data.model(name)
    if not outputs.has_scores:
        return Model.as_read(name)
    are_joint = data.traits.has_one_label and len(outputs.score_columns) > 1
    steps: list[Step] = []
    units = Units()
    if reading.scale == "percent":
        steps.append(Percent())
    is_one_of_two = data.traits.has_one_label and len(outputs.class_scores) == 2
    if is_one_of_two and positive and outputs.class_scores[data.classes.index(positive)] is None:
        steps.append(OtherClass(_mirror(reading, outputs)))
    if reading.is_reversed:
        mirror = _mirror(reading, outputs)
        steps.append(mirror)
        units = Units(Complement() if reading.scale == "logit" else mirror)
    if reading.scale == "logit":
        steps.append(Softmax() if are_joint else Sigmoid())
    elif reading.scale == "margin" and are_joint and is_one_of_two:
        steps.append(Difference())
    if not steps:
        return Model.as_read(name)
    return Model(name=name, source=Derived(Model.as_read(name), tuple(steps)), units=units)
