from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from modelacc_gui.report.axis_labels import told_apart
from modelacc_gui.report.drawing import figure_of
from modelacc_gui.report.plot_frame import HALF, WIDE
from modelacc_gui.views.marks import Axis, Heat, Line, Plot, Points, complexity_axis

NAMES = [f"gradient_boosting_challenger_depth_{n:02}_with_bureau_features_v2" for n in range(20)]
MONTHS = [f"{2022 + n // 12}-{n % 12 + 1:02}" for n in range(36)]
X = np.arange(36.0)
LONG_TITLE = "The mean absolute error of the forecast of the weekly demand, in cases " * 2
PLOTS = {
    "periods": Plot(
        Axis.of_names(MONTHS, flipped=False),
        Axis.share(LONG_TITLE),
        tuple(Line(X, X / 36, n, name) for n, name in enumerate(NAMES)),
    ),
    "models": Plot(Axis(LONG_TITLE, -8e9, 9e9), Axis.of_names(NAMES), (Points(X, X, 0),)),
    "classes": Plot(
        Axis.of_names(NAMES, "Predicted", flipped=False),
        Axis.of_names(NAMES, "Actual"),
        (Heat(np.eye(20), (-0.5, 19.5, -0.5, 19.5), lambda *_: "12,345"),),
    ),
    "few classes": Plot(
        Axis.of_names(NAMES[:4], "Predicted", flipped=False),
        Axis.of_names(NAMES[:4], "Actual"),
        (Heat(np.eye(4), (-0.5, 3.5, -0.5, 3.5), lambda *_: "1,234,567"),),
    ),
    "hundreds": Plot(Axis("x", 0.99991, 0.99999), Axis.of_names(list(map(str, range(300)))), ()),
    "uneven": Plot(complexity_axis("depth", np.array([1, 1.1, 1.2, 2, 30]))[1], Axis.share(""), ()),
}


def boxes_of(figure):
    renderer = FigureCanvasAgg(figure).get_renderer()
    figure.draw(renderer)
    (axes,) = figure.axes
    texts = [axes.xaxis.label, axes.yaxis.label, *axes.texts]
    texts += [text for legend in figure.legends for text in legend.get_texts()]
    for axis in (axes.xaxis, axes.yaxis):
        low, high = sorted(axis.get_view_interval())
        ticks = zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=True)
        texts += [label for place, label in ticks if low <= place <= high]
    return [
        (t.get_text(), t.get_window_extent(renderer).padded(-0.5)) for t in texts if t.get_text()
    ]


@pytest.mark.parametrize("size", [HALF, WIDE], ids=["half", "wide"])
@pytest.mark.parametrize("name", PLOTS)
def test_every_label_has_room_of_its_own(name, size):
    figure = figure_of(PLOTS[name], size=size)
    boxes = boxes_of(figure)
    assert len(boxes) > 5
    assert [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)] == []
    assert [text for text, box in boxes if figure.bbox.count_contains(box.corners()) < 4] == []


def test_each_of_twenty_models_is_named():
    labels = figure_of(PLOTS["models"], size=HALF).axes[0].get_yticklabels()
    assert [f"{n:02}" in label.get_text() for n, label in enumerate(labels)] == [True] * 20


def test_a_legend_keeps_the_words_that_tell_models_apart():
    labels = [f"{name}  AUC 0.7{n}" for n, name in enumerate(NAMES[4:7])]
    assert told_apart([*labels, "chance"], 40)[2:] == ["…depth_06_…AUC 0.72", "chance"]


def test_names_with_no_joints_are_told_apart():
    names = [f"{'x' * 40}{n}{'y' * 40}" for n in range(3)]
    short = told_apart(names, 20)
    assert len(set(short)) == 3
    assert max(map(len, short)) <= 20


def test_a_name_of_narrow_letters_is_not_shortened_while_it_fits():
    names = ["People, on all items (estimated)", "The judge"]
    plot = Plot(Axis.share("x"), Axis.of_names(names), ())
    labels = figure_of(plot, size=HALF).axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == names
