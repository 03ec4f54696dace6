"""What the clues to the kind of a table weigh, and those that several kinds share."""

from collections.abc import Iterator

from modelacc_gui.data.profile import Columns
from modelacc_gui.data.search_names import metric_rank

REPEATED_TRUTH = 16.0
NAMED_TRUTH = 13.0
TOOLS_OWN_NAMES = 10.0
MODELS_ON_DATASETS = 9.0
NAMED_PREDICTION = 6.5
NAMED_OUTPUT = 5.5
NAMED_AXIS = 5.0
SCORES_BESIDE_SETTINGS = 4.0
SCORES_BESIDE_MODELS = 3.75
NAMED_SCORE = 3.5
ONLY_THE_SHAPE = 2.0
A_LAST_RESORT = -0.5
"""Close to the usual kind, so that it is taken only if the table has no predictions."""
MOST_NAMED_ROWS = 1_000
"""A table of scores by dataset is never longer than this."""
FILE_OF_A_GRID = r".*\b(grid|random) ?search\b.*"
FEWEST_RESULTS = 4
MOST_CANDIDATES = 100_000

Clues = Iterator[tuple[float, str]]

_OF_MANY_CASES = (
    r"accuracy|.*\b((test|val|best|mean) acc(uracy)?|val loss|au(ro)?c|f 1|mcc|r 2|rmse|[ab]ic)\b.*"
)
_MOST_FOLDS = 10


def has_metrics(columns: Columns) -> bool:
    return any(metric_rank(name) is not None for name in columns)


def has_summary_metrics(columns: Columns) -> bool:
    """Whether each row has its own accuracy or AUC, which no single case has."""
    if len(columns.table) < FEWEST_RESULTS or columns.first("f 2"):
        return False  # Features are numbered so.
    most_shared = min(_MOST_FOLDS, len(columns.table) / 2)
    metrics = [columns[name] for name in columns.matching(_OF_MANY_CASES)]
    return any(each.is_fractional and each.distinct > most_shared for each in metrics)
