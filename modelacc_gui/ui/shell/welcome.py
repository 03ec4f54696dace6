"""What the window shows before anything is open."""

import math
from collections.abc import Callable
from functools import partial
from importlib.resources import files

from PySide6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from modelacc_gui.engine.session import Session
from modelacc_gui.review.state.settings import ViewSettings
from modelacc_gui.ui.panel.states import Scroller
from modelacc_gui.ui.widgets import theme
from modelacc_gui.ui.widgets.safe_text import Elided, Label

SAMPLES = (
    (
        "legal_review.csv",
        "Legal document review",
        "Three models look for relevant documents. A miss costs most.",
    ),
    (
        "readmissions.csv",
        "Readmissions",
        "Training and test rows, several a patient. Which model is overfitted?",
    ),
    ("loans.csv", "Loans", "Amounts, bands, a review queue and fairness, under Decide."),
    ("loan_book.csv", "Loan book", "A scorecard's year against its development sample."),
    ("monthly_churn.csv", "Monthly churn", "A year of scores, with late labels. Is it still good?"),
    (
        "stroke_cohort.csv",
        "Stroke cohort",
        "Risks by year 5, where many patients leave before then.",
    ),
    ("support_tickets.csv", "Support tickets", "Six classes. Which are mistaken for which?"),
    ("shapes.csv", "Shapes", "Small pictures. Which labels are wrong?"),
    ("product_reviews.csv", "Product reviews", "Texts with several labels each."),
    (
        "assistant_answers.csv",
        "Assistants' answers",
        "Three language models, graded. Which is worth its price?",
    ),
    ("product_search.csv", "Product search", "Two rankings of each query. Which wins where?"),
    ("house_prices.csv", "House prices", "A regression with folds. Where are the errors?"),
    ("demand_backtest.csv", "Demand backtest", "Forecasts with intervals, by horizon and series."),
    ("tree_depth_folds.csv", "Tree depth", "Fold scores by complexity. How simple can it be?"),
    (
        "forest_search.csv",
        "Grid search",
        "72 forests from scikit-learn. Which is the simplest good one?",
    ),
    ("learning_curve.csv", "Learning curve", "Would more data help?"),
    ("benchmark_scores.csv", "Benchmark", "Six models on 16 datasets. Does the winner always win?"),
    ("repeated_predictions.csv", "Repeated predictions", "Is the error bias or variance?"),
)
_SAMPLE_COLUMNS = 2


def sample_path(name: str) -> str:
    return str(files("modelacc_gui.resources") / "samples" / name)


def _button(text: str, act: Callable[[], object]) -> QPushButton:
    button = QPushButton(text, autoDefault=True)
    button.setStyleSheet("padding: 7px 16px")
    button.clicked.connect(lambda: act())
    return button


class Welcome(Scroller):
    def __init__(
        self, session: Session, open_file: Callable[[], None], paste: Callable[[], None]
    ) -> None:
        page = QWidget()
        icon = Label()
        icon.setPixmap(theme.app_icon().pixmap(72))
        heading = QHBoxLayout()
        starts = QHBoxLayout()
        samples = QGridLayout()
        heading.addWidget(icon)
        heading.addWidget(Label("ModelAcc", "hero"), 1)
        starts.addWidget(_button("Open a File…", open_file))
        starts.addWidget(_button("Paste a Table", paste))
        starts.addWidget(
            _button(
                "Explore the Lab", partial(session.engine.change, ViewSettings.workspace.to("lab"))
            )
        )
        starts.addStretch()
        rows = math.ceil(len(SAMPLES) / _SAMPLE_COLUMNS)
        for place, (name, title, about) in enumerate(SAMPLES):
            side, row = divmod(place, rows)
            button = _button(title, partial(session.open_path, sample_path(name)))
            samples.addWidget(button, row, 2 * side)
            words = Elided(look="muted")
            words.say(about)
            samples.addWidget(words, row, 2 * side + 1)
        column = QVBoxLayout()
        column.setSpacing(10)
        column.addStretch(2)
        column.addLayout(heading)
        column.addWidget(
            Label("How good is this model, really? Open a file of predictions, or drop one here.")
        )
        column.addLayout(starts)
        column.addSpacing(22)
        column.addWidget(Label("Or try a sample (all are synthetic)", "title"))
        column.addLayout(samples)
        column.addStretch(3)
        centred = QHBoxLayout(page)
        centred.addStretch()
        centred.addLayout(column)
        centred.addStretch()
        super().__init__(page)
