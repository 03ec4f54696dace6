"""The columns that known tools write, matched exactly."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from modelacc_gui.data import conventions as names
from modelacc_gui.data.guess.agreement import (
    high_side,
    holds_labels,
    is_confidence_in,
    skill,
)
from modelacc_gui.data.profile import Columns


class Layout(Struct, frozen=True, kw_only=True):
    """Each pattern must match a whole name, as it is written."""

    tool: str
    source: str
    """What writes it."""
    needs: tuple[str, ...]
    """Each must match a column. A group in one holds the name of the truth."""
    truth: str = ""
    outputs: str = ""
    by_products: str = ""
    """Columns that would pass for a model's output or for the truth, and are neither."""
    confidence: str = ""
    """A score that belongs to whichever label was predicted."""

    @property
    def why(self) -> str:
        return f"as {self.tool} writes it"


LAYOUTS = (
    Layout(
        tool="Weka",
        source="weka.classifiers.evaluation.output.prediction.CSV",
        needs=("actual", "predicted", "prediction"),
        truth="actual",
        confidence="prediction",
    ),
    Layout(
        tool="PyCaret",
        source="pycaret.classification.predict_model, from version 3",
        needs=("prediction_label", "prediction_score"),
        confidence="prediction_score",
    ),
    Layout(
        tool="KNIME",
        source="org.knime.base.node.mine.util.PredictorHelper",
        needs=(r"P \((.+?)=.+\).*|Prediction \((.+)\)",),
    ),
    Layout(
        tool="RapidMiner",
        source="com.rapidminer.operator.learner.PredictionModel",
        needs=(r"prediction\((.+)\)",),
    ),
    Layout(
        tool="OpenML",
        source="openml.runs.OpenMLRun._generate_arff_dict",
        needs=("row_id", "prediction", "correct"),
        truth="correct",
    ),
    Layout(
        tool="SPSS Modeler",
        source="a model nugget, as others describe its fields: its source is closed",
        # $A- is an association rule, and $T- a cluster.
        needs=(r"\$(?:[B-SU-Z]|X[FSR]|TS)\d?-(.+)",),
        outputs=r"\$([B-SU-Z]|X[FSR]|TS|[A-Z]RP)\d?-.+",
        by_products=r"\$.+",
    ),
    Layout(
        tool="ML.NET",
        source="Microsoft.ML.Data.BinaryPerInstanceEvaluator",
        needs=("Label", "Score", "Assigned"),
        truth="Label",
    ),
    Layout(
        tool="broom",
        source="broom::augment_columns",
        needs=(r"\.fitted",),
        outputs=r"\.fitted",
        by_products=r"\.(hat|sigma|cooksd|se\.fit)",
    ),
    Layout(
        tool="Prophet",
        source="prophet.forecaster.Prophet.predict",
        needs=("ds", "yhat", "trend"),
        by_products=r"(trend|daily|weekly|yearly|holidays)(_lower|_upper)?|yhat_.+|cap|floor"
        r"|(additive_terms|multiplicative_terms|extra_regressors_).*",
    ),
    Layout(
        tool="Nixtla",
        source="statsforecast.core.StatsForecast.cross_validation",
        needs=("unique_id", "ds", "cutoff", "y"),
        truth="y",
        outputs="[^_ ]+",  # The names of classes. An alias is weighed like any other column.
    ),
)
APPENDED_LABEL = Layout(
    tool="PyCaret 2",
    source="pycaret.classification.predict_model and pycaret.regression.predict_model",
    needs=("Label",),
    outputs=r"Label|Score(_.+)?",
    confidence="Score",
)
"""Its names are everybody's, so they must end the header, and the values must bear them out."""


def layout_of(columns: Columns) -> Layout | None:
    if layout := _layout_of_header(tuple(columns.all)):
        return layout
    return APPENDED_LABEL if _truths_before_label(columns) else None


@lru_cache(maxsize=4)
def _layout_of_header(header: tuple[str, ...]) -> Layout | None:
    for layout in LAYOUTS:
        if all(_matches(pattern, header) for pattern in layout.needs):
            return layout
    return None


def is_by_product(name: str, layout: Layout | None) -> bool:
    return layout is not None and bool(re.fullmatch(layout.by_products, name))


def declared_truths(columns: Columns) -> list[str]:
    """The truths that the file or its layout names.

    Several are rivals that no evidence can part.
    """
    layout = layout_of(columns)
    if layout is APPENDED_LABEL and not columns.table.marked_truth:
        return _truths_before_label(columns)
    declared = {columns.table.marked_truth}
    if layout is not None:
        declared.add(layout.truth)
        for pattern in layout.needs:
            for found in _matches(pattern, list(columns.all)):
                declared.update(name.strip() for name in found.groups() if name)
    return [name for name in columns if name in declared]


def _matches(pattern: str, header: Sequence[str]) -> list[re.Match[str]]:
    return [found for name in header if (found := re.fullmatch(pattern, name))]


def _truths_before_label(columns: Columns) -> list[str]:
    """The columns that a closing Label could predict, and Label too if it may be the truth."""
    header = list(columns.all)
    if "Label" not in header:
        return []
    place = header.index("Label")
    scores = header[place + 1 :]
    label = columns.all["Label"]
    if scores[:1] == ["Score"] and is_confidence_in(columns.all["Score"], label):
        scores = ["Score"]  # The values leave no doubt, whatever was added after them.
    if len(_matches(APPENDED_LABEL.outputs, scores)) < len(scores):
        return []
    mates = [name for name in header[:place] if _is_predicted_by_label(name, columns)]
    mates = [name for name in mates if names.rank_of(name, names.TRUTH) is not None] or mates
    if not mates:
        return []
    if not scores:
        return [*mates, "Label"]
    if scores != ["Score"] or len(label.labels) > 2:
        return mates
    if is_confidence_in(columns.all["Score"], label, is_usual=True):
        return mates
    return [*mates, "Label"] if high_side(columns.all["Score"], label) else []


def _is_predicted_by_label(name: str, columns: Columns) -> bool:
    label = columns.all["Label"]
    other = columns.all[name]
    if names.is_model_name(name) or names.named(name, names.ALGORITHM):
        return False
    if label.is_fractional:
        return skill(label, other) > 0
    return holds_labels(other, label.labels) and holds_labels(label, other.labels)
