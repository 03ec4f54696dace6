"""Telling which kind of table this is."""

from collections.abc import Sequence

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.agreement import holds_labels
from modelacc_gui.data.guess.curve_clues import for_curves
from modelacc_gui.data.guess.dataset_clues import for_datasets
from modelacc_gui.data.guess.evidence import Evidence, Reading, contenders
from modelacc_gui.data.guess.graded_roles import has_questions, named_grades
from modelacc_gui.data.guess.kind_clues import (
    MOST_NAMED_ROWS,
    NAMED_OUTPUT,
    NAMED_PREDICTION,
    NAMED_SCORE,
    NAMED_TRUTH,
    REPEATED_TRUTH,
    Clues,
    has_metrics,
    has_summary_metrics,
)
from modelacc_gui.data.guess.round_roles import round_columns
from modelacc_gui.data.guess.score_roles import is_score_name
from modelacc_gui.data.guess.search_clues import for_searches
from modelacc_gui.data.guess.settings import is_a_grid
from modelacc_gui.data.profile import MANY_CLASSES, Columns
from modelacc_gui.data.roles import AnyRoles, CurveRoles, DatasetRoles, FoldRoles, Roles, RoundRoles
from modelacc_gui.data.search_names import is_held_out, is_of_training, metric_rank
from modelacc_gui.data.table import Table

_OF_NO_ANSWER = r".*\b(au(ro)?c|mcc|r 2|rmse)\b.*"
_OF_A_TRAINERS_RUN = r"pred(ict)? (runtime|(samples|steps) per second)"
_A_PROBABILITY = r"(y )?(prob|proba|probability)( .*)?|y score"


def likely_kinds(table: Table) -> list[AnyRoles]:
    """Blank roles of the kind that this table seems to be, and then of any that come close."""
    columns = Columns(table)
    clues: list[tuple[AnyRoles, Clues]] = [
        (Roles(), _for_predictions(columns)),
        (RoundRoles(), _for_rounds(columns)),
        (DatasetRoles(), for_datasets(columns)),
        (FoldRoles(), for_searches(columns)),
        (CurveRoles(), for_curves(columns)),
    ]
    readings = []
    for roles, own in clues:
        # Clues to one kind restate each other, so only the weightiest counts.
        if best := max(own, default=None):
            readings.append(Reading(roles=roles, evidence=(Evidence("", "kind", *best),)))
    return [reading.roles for reading in contenders(readings)]


def _for_predictions(columns: Columns) -> Clues:
    yield 0.0, "the usual kind"
    if columns.table.log:
        yield NAMED_TRUTH, "a tool's log"
    if named_grades(columns) and not is_a_grid(columns):
        is_of_runs = any(columns[name].is_fractional for name in columns.matching(_OF_NO_ANSWER))
        yield NAMED_OUTPUT if is_of_runs else NAMED_TRUTH, "a column is named as a grade"
    if has_questions(columns):
        yield NAMED_TRUTH, "each row is a question"
    if truths := truths_among(columns, names.TRUTH[:3]):
        # A benchmark's results may record the name of the column that was predicted.
        is_a_record = has_metrics(columns) and not any(map(names.says_output, columns))
        is_a_record = is_a_record and all(columns[name].distinct == 1 for name in truths)
        yield NAMED_OUTPUT if is_a_record else NAMED_TRUTH, "a column is named as the truth"
    if _has_only_results(columns):
        return
    for name, column in columns.items():
        is_said = names.says_output(name) or names.says_truth(name)
        if is_said and not is_score_name(name) and column.distinct > 1:
            yield NAMED_OUTPUT, "a column is named as an output"
            is_varied = column.distinct > MANY_CLASSES
            is_varied = is_varied or (column.is_fractional and names.is_plain_prediction(name))
            if names.says(name, names.PREDICTION_WORDS) and is_varied:
                yield NAMED_PREDICTION, "a prediction has too many values for a setting"
    algorithms = [name for name in columns if names.is_algorithm(name) and columns[name].is_numeric]
    if _are_models(algorithms, columns) and len(columns.table) > MOST_NAMED_ROWS:
        yield NAMED_PREDICTION, "columns are named for algorithms, in too many rows for datasets"
    scores = [name for name in columns if names.is_model_name(name) and not _is_a_result(name)]
    if any(columns[name].distinct > 1 for name in scores):
        yield NAMED_SCORE, "a column is named as a score"
    if any(columns[name].distinct > 1 for name in truths_among(columns, names.TRUTH)):
        yield NAMED_OUTPUT, "a column is named like a truth"


def truths_among(columns: Columns, patterns: tuple[str, ...]) -> list[str]:
    """Where each row is a dataset, Class counts its classes. Beside an AUC, Target is a dataset."""
    if _has_only_results(columns):
        return [name for name in columns.best(names.TRUTH[:1]) if _may_be_predicted(name, columns)]
    dataset = columns.first(names.DATASET)
    if dataset is not None and columns[dataset].is_distinct and len(columns.table) > 2:
        return columns.best(names.TRUTH[:2])
    return columns.best(patterns)


def _may_be_predicted(truth: str, columns: Columns) -> bool:
    """Among results, it may only say which truth each model was judged by."""
    column = columns[truth]
    if column.vectors is not None:
        return False
    others = [each for each in columns.without(truth).values() if not _is_a_result(each.name)]
    return any(each.is_fractional or holds_labels(each, column.labels) for each in others)


def _has_only_results(columns: Columns) -> bool:
    if not has_summary_metrics(columns) or any(map(_holds_predictions, columns.values())):
        return False
    return not any(columns[name].labels == {"0", "1"} for name in columns.best(names.TRUTH))


def _holds_predictions(column: Profile) -> bool:
    """A list of them is a whole run's."""
    if names.named(column.name, _OF_A_TRAINERS_RUN):
        return False
    is_said = names.says(column.name, names.PREDICTION_WORDS) or names.named(
        column.name, _A_PROBABILITY
    )
    return is_said and not _is_a_result(column.name) and column.vectors is None


def _are_models(algorithms: Sequence[str], columns: Columns) -> bool:
    """A lone lr with only small values is a learning rate."""
    return len(algorithms) > 1 or any(not columns[name].is_share for name in algorithms)


def _is_a_result(name: str) -> bool:
    """f1_score and train_score are a model's results, and not its outputs."""
    return metric_rank(name) is not None or is_held_out(name) or is_of_training(name)


def _for_rounds(columns: Columns) -> Clues:
    if not columns.best(names.TRUTH) or named_grades(columns):
        return
    ids = columns.best(names.ID[:2])
    if columns.first(names.ROUND) and ids and not columns[ids[0]].is_distinct:
        yield REPEATED_TRUTH, "the points come again in each round"
    wide = round_columns(columns)
    if len(wide) > 2 and names.named(wide[0], rf".*\b({names.ROUND_WORDS})\b.*"):
        yield REPEATED_TRUTH, "a column for each round"
