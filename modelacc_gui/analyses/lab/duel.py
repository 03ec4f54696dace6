"""Occam's duel: a simple and a complex curve through the same few points."""

from modelacc_gui.metrics.teaching import lab
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import LabSettings
from modelacc_gui.views.formatting import number
from modelacc_gui.views.marks import Axis, Line, Mark, Plot, Points
from modelacc_gui.views.panel import Analysis, Control, Panel, button
from modelacc_gui.wording import counted


@question("Fitting the two curves", quick=True)
def _duel_panel(_: Asker, function: str, noise: float, new_points: int, seed: int) -> Panel:
    duel = lab.run_duel(function, noise, new_points, seed)
    names = [
        f"{kind} (degree {degree})"
        for kind, degree in zip(("Simple", "Complex"), duel.degrees, strict=True)
    ]
    marks: list[Mark] = [Line(duel.grid, curve, n, names[n]) for n, curve in enumerate(duel.curves)]
    marks.append(Points(duel.train_x, duel.train_y, "ink", "Training points"))
    finding = "The complex curve hits every point. Which predicts new ones better?"
    if new_points:
        marks.append(Points(duel.new_x, duel.new_y, "muted", "New points", 7, hollow=True))
        simple, complex_ = (int((a < b).sum()) for a, b in (duel.errors, duel.errors[::-1]))
        mse = (duel.errors**2).mean(axis=1)
        finding = (
            f"The simple curve is nearer on {counted(simple, 'new point')}, and the complex one on "
            f"{complex_}. Their mean squared errors are {number(mse[0])} and {number(mse[1])}."
        )
    y = Axis.around("y", duel.train_y, duel.curves[0], margin=0.45)
    return Panel(finding, (Plot(Axis.share("x"), y, tuple(marks)),))


def _duel(ask: Asker, review: Review) -> Panel:
    settings = review.settings
    function = "curved" if settings.lab.function == "file" else settings.lab.function
    return ask(
        _duel_panel(function, settings.lab.noise, settings.lab.duel_points, settings.lab.seed)
    )


def _duel_controls(ask: Asker, review: Review) -> list[Control]:
    shown = review.settings.lab.duel_points
    return [
        button("New point", LabSettings.duel_points.to(min(shown + 1, 10_000))),
        button("Ten more", LabSettings.duel_points.to(min(shown + 10, 10_000))),
        button("Start again", LabSettings.duel_points.to(0)),
    ]


DUEL = Analysis("duel", "Occam's duel", _duel, _duel_controls)
