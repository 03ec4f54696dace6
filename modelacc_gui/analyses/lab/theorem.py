"""The No Free Lunch theorem itself, on three bits."""

import numpy as np

from modelacc_gui.metrics.teaching import free_lunch
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import DatasetSettings
from modelacc_gui.views.formatting import number_cell
from modelacc_gui.views.marks import Axis, Bars, Mark, Plot, Text, floats
from modelacc_gui.views.panel import Analysis, Cell, Choice, Control, Grid, Panel, Slider
from modelacc_gui.wording import and_list

_FAMILIES = {
    "all": "every possible target",
    "one-input": "targets that copy one input",
    "mostly-constant": "nearly constant targets",
    "parity": "parity targets",
    "balanced": "targets that are half ones",
}


@question("Counting every target")
def _accuracies(ask: Asker, family: str, size: int) -> list[float]:
    found = []
    for done, learner in enumerate(free_lunch.LEARNERS.values()):
        ask.progress(done / len(free_lunch.LEARNERS))
        found.append(
            float(
                free_lunch.off_training_accuracy(learner, free_lunch.TARGET_FAMILIES[family], size)
            )
        )
    return found


def _lunch(ask: Asker, review: Review) -> Panel:
    family = review.settings.datasets.lunch_family
    size = review.settings.datasets.lunch_size
    everywhere, here = map(floats, ask.each(_accuracies(each, size) for each in ("all", family)))
    learners = list(free_lunch.LEARNERS)
    y = np.arange(len(here), dtype=float)
    count = len(free_lunch.TARGET_FAMILIES[family])
    marks: list[Mark] = [
        Bars(
            left=0 * y,
            right=everywhere,
            bottom=y - 0.38,
            top=y - 0.02,
            color="negative",
            label="All 256 targets",
        ),
        Bars(
            left=0 * y,
            right=here,
            bottom=y + 0.02,
            top=y + 0.38,
            color="accent",
            label=f"These {count}",
        ),
        *(
            Text(value, place + 0.2, f"{value:.3f}", "ink", "right")
            for value, place in zip(here, y, strict=True)
        ),
    ]
    shown = and_list(sorted({f"{value:g}" for value in everywhere}))
    detail = (
        "A target is one way to label the 8 inputs of three bits. Averaged over them all, every "
        f"learner scores exactly {shown} on unseen inputs."
    )
    if np.ptp(here):
        detail += f" On {_FAMILIES[family]} they differ: '{learners[int(here.argmax())]}' leads."
    rows = [
        [Cell(name), number_cell(a), number_cell(b)]
        for name, a, b in zip(learners, everywhere, here, strict=True)
    ]
    # The axis runs on past 1 to leave room for the figures, and its ticks do not.
    ticks = tuple((at, f"{at:g}") for at in (0, 0.25, 0.5, 0.75, 1))
    across = Axis("Accuracy outside the training set", 0, 1.15, ticks)
    plot = Plot(across, Axis.of_names(learners), tuple(marks))
    return Panel(
        answer="Over all 256 targets, no learner wins.",
        detail=detail,
        plots=(plot,),
        behind=Grid(("Learner", "All targets", _FAMILIES[family]), rows),
    )


def _lunch_controls(ask: Asker, review: Review) -> list[Control]:
    settings = review.settings
    return [
        Choice(
            "Judge on",
            DatasetSettings.lunch_family,
            settings.datasets.lunch_family,
            tuple(_FAMILIES.items()),
        ),
        Slider(
            label="Training inputs",
            sets=DatasetSettings.lunch_size,
            value=settings.datasets.lunch_size,
            low=1,
            high=7,
            text=f"{settings.datasets.lunch_size} of 8",
        ),
    ]


LUNCH = Analysis("lunch", "The No Free Lunch theorem", _lunch, _lunch_controls)
