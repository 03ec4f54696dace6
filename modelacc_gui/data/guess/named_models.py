"""The models that the user's own choice of columns describes."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace as changed

from modelacc_gui.data.class_names import ClassGroup, candidate_groups, with_siblings
from modelacc_gui.data.guess.evidence import holds_labels, is_confidence_in
from modelacc_gui.data.guess.model_assembly import model_of, stem_of, with_label
from modelacc_gui.data.guess.model_candidates import is_named_label
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import AS_BINARY, ModelColumns, Output, TaskName
from modelacc_gui.errors import InputError
from modelacc_gui.wording import listing


def _of_class_columns(
    outputs: Sequence[Output], truth: str, classes: Collection[str]
) -> list[ModelColumns]:
    scores = [output.name for output in outputs if output.kind == "score"]
    labels = [output.name for output in outputs if output.kind != "score"]
    group = next(iter(candidate_groups(scores, classes)), ClassGroup("", "", {}))
    group = with_siblings(group, scores)
    if unmatched := [name for name in scores if name not in group.columns.values()]:
        raise InputError(
            f"In a multiclass task each score column must name its class. {listing(unmatched)} "
            f"names none of {listing(classes)}.",
            AS_BINARY,
        )
    model = model_of(group, truth)
    if len(labels) == 1:
        return [changed(model, name=model.name or labels[0], prediction=labels[0])]
    others = [ModelColumns(name, prediction=name) for name in labels]
    return [changed(model, name=model.name or "model"), *others]


def _of_score(name: str, columns: Columns, truth: str, classes: Collection[str]) -> ModelColumns:
    model = ModelColumns(name, score=name)
    for label, column in columns.all.items():
        is_beside = (
            label != truth
            and is_named_label(label)
            and stem_of(label, truth) == stem_of(name, truth)
        )
        if is_beside and holds_labels(column, classes) and is_confidence_in(name, label, columns):
            model = with_label(model, label, columns)
    return model


def by_position(name: str, columns: Columns) -> ModelColumns | None:
    """The model that a column of lists, or an array, is."""
    if name in columns.table.arrays:
        return ModelColumns(name, by_position=columns.table.arrays[name])
    return (
        ModelColumns(name, by_position=(name,)) if columns.all[name].vectors is not None else None
    )


def named_models(
    outputs: Sequence[Output],
    task: TaskName,
    columns: Columns,
    truth: str,
    classes: Collection[str],
) -> list[ModelColumns]:
    listed = {output: model for output in outputs if (model := by_position(output.name, columns))}
    plain = [output for output in outputs if output not in listed]
    if task == "multiclass" and any(output.kind == "score" for output in plain):
        return [*listed.values(), *_of_class_columns(plain, truth, classes)]
    models = []
    for output in outputs:
        if output in listed:
            models.append(listed[output])
        elif output.kind == "score" and task == "binary":
            models.append(_of_score(output.name, columns, truth, classes))
        else:
            models.append(ModelColumns(output.name, prediction=output.name))
    return models
