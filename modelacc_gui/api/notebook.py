"""Results as a short table in Jupyter and IPython."""

import sys
from html import escape
from typing import Any

from modelacc_gui.metrics.catalogue import metric_named
from modelacc_gui.metrics.ranking.figures import USUAL_DEPTH, at_depth, depth_in
from modelacc_gui.tasks.scoring import TASKS
from modelacc_gui.views.formatting import NARROW, number, span
from modelacc_gui.views.plain_data import Json


def notebook_shell() -> Any:
    """The running shell, or None outside Jupyter and IPython."""
    ipython = sys.modules.get("IPython")
    return None if ipython is None else ipython.get_ipython()


def _figure(model: Json, metric: str) -> str:
    value = model.get(metric)
    if value is None:
        return "–"
    interval = model["intervals"].get(metric)
    if interval is None or None in interval:
        return number(value)
    caveat = NARROW if metric in model.get("too_narrow", ()) else ""
    return f"{number(value)} ({span(interval)}{caveat})"


def _row(tag: str, cells: list[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def _caption(result: Json) -> str:
    caption = f"{result['task'].capitalize()}, with 95% intervals."
    if result["positive"] is not None:
        caption += f" The positive class is '{result['positive']}'."
    return caption


def as_table(result: Json) -> str:
    models = result["models"]
    rows = [_row("th", ["", *(model["name"] for model in models)])]
    depth = next(filter(None, map(depth_in, models[0])), USUAL_DEPTH)
    for metric in (at_depth(key, depth) for key in TASKS[result["task"]].headline_metrics):
        if any(model.get(metric) is not None for model in models):
            figures = [_figure(model, metric) for model in models]
            rows.append(_row("td", [metric_named(metric).label, *figures]))
    findings = [each["text"] for each in result["findings"] if each["severity"] != "note"]
    said = "".join(f"<li>{escape(text)}</li>" for text in [*findings, *result["warnings"]])
    # The classes keep Jupyter from reading a name with dollar signs as maths.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(_caption(result))}</p>'
        f"<table>{''.join(rows)}</table><ul>{said}</ul></div>"
    )


class ShownResult(dict[str, Any]):
    """A result that displays as a table.

    Only a notebook gets one, since libraries such as YAML's refuse a subclass of dict.
    """

    def _repr_html_(self) -> str | None:
        try:
            return as_table(self)
        except (KeyError, TypeError):  # The user has edited it, so it shows as a dict.
            return None

    def __reduce__(self) -> tuple[type, tuple[Json]]:
        return dict, (dict(self),)
