"""The figures of each class, and the pairs that are most confused."""

from modelacc_gui.analyses.rows.selections import select
from modelacc_gui.analyses.threshold.matrix import shown_rows
from modelacc_gui.metrics.multiclass import class_rates
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.records import Selection
from modelacc_gui.review.state.review import ModelOnRows, Resampling, Review
from modelacc_gui.review.state.settings import TableSettings, ViewSettings
from modelacc_gui.tasks.class_figures import class_aucs, class_matrix, per_class_scores
from modelacc_gui.tasks.scoring import judged_model
from modelacc_gui.views.findings import showing
from modelacc_gui.views.formatting import amount_cell, figure_cell, number_cell, percent
from modelacc_gui.views.panel import Analysis, Cell, Grid, Panel


def _confused(ask: Asker, review: Review) -> Panel:
    matrix = ask(class_matrix(shown_rows(ask, review)))
    classes = review.data.classes
    rows = []
    selections = []
    for truth, predicted in class_rates.most_confused(matrix, 25):
        count = float(matrix[truth, predicted])
        share = count / float(matrix[truth].sum())
        names = (classes[truth], classes[predicted])
        rows.append([*map(Cell, names), amount_cell(count), Cell(percent(share), share)])
        selections.append(Selection("cell", names))
    if not rows:
        return Panel(f"'{review.model}' makes no mistake on these rows.")
    current = next(
        (n for n, s in enumerate(selections) if s == review.settings.table.selection), None
    )
    actions = [select(review, selection) for selection in selections]
    return Panel(
        grids=(Grid(("Actual", "Predicted", "Rows", "Of class"), rows, "", actions, current),)
    )


CONFUSED = Analysis("confused", "Most confused", _confused)


@question("Listing the classes")
def _class_rows(
    ask: Asker, judged: ModelOnRows, beta: float, resampling: Resampling
) -> list[list[Cell]]:
    aucs = ask(class_aucs(judged))
    rows = []
    for code, (confusion, scores) in enumerate(ask(per_class_scores(judged, beta, resampling))):
        row = [Cell(judged.scope.data.classes[code]), amount_cell(confusion.positives)]
        row += [figure_cell(scores[key]) for key in ("precision", "recall", "fbeta")]
        rows.append(row + ([number_cell(float(aucs.one_vs_rest[code]))] if aucs else []))
    return rows


def _per_class(ask: Asker, review: Review) -> Panel:
    beta = review.settings.threshold.beta
    rows = ask(_class_rows(judged_model(review, review.model), beta, review.resampling))
    columns = ("Class", "Rows", "Precision", "Recall", f"F{beta:g}", "AUC")[: len(rows[0])]
    return Panel(
        grids=(Grid(columns, rows, actions=list(map(opening_class, review.data.classes))),)
    )


PER_CLASS = Analysis("classes", "Each class against the rest", _per_class)


def opening_class(name: str) -> Change:
    return ViewSettings.positive.to(name) | showing("threshold") | TableSettings.selection.to(None)
