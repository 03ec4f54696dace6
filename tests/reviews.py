"""Small reviews made in memory, for the tests of what lies between the data and the analyses."""

import polars as pl

from modelacc_gui.data.loading import interpret
from modelacc_gui.data.table import Source, Table
from modelacc_gui.request.opening import with_options
from modelacc_gui.request.options import Options
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import WITHOUT_BOOTSTRAP

CASES = {
    "case_id": ["k7", "k2", "k9", "k4", "k1", "k8", "k3", "k6"],
    "region": ["south", "north", "south", "", "north", "south", "east", "south"],
    "amount": [40.0, 5.5, 12.0, 80.0, 3.0, 22.34, 7.0, 61.0],
    "y_true": [1, 0, 0, 1, 0, 1, 0, 0],
    "score_a": [0.91, 0.15, 0.62, 0.35, 0.08, 0.77, 0.48, 0.21],
    "score_b": [0.55, 0.05, 0.12, 0.83, 0.66, 0.29, 0.18, 0.41],
}


def reviewing(columns=CASES, **options):
    """The options are the keywords of `evaluate_table`."""
    chosen = Options(**options)
    data = interpret(
        Table(pl.DataFrame(columns, strict=False)), chosen.input_for(Source()), chosen.outputs()
    )
    return with_options(Asker(), Review(settings=WITHOUT_BOOTSTRAP).holding(data), chosen)


def having(review, *changes):
    for change in changes:
        review = review.changed(change)
    return review
