"""In a table with several truths, telling by its name that an output is for another of them."""

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.agreement import decides
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.search_names import is_held_out, is_of_training, training_mate


def is_for_another(output: Profile, truth: str, columns: Columns) -> bool:
    """Whether an output belongs to another truth in the table."""
    if _is_twin_of_another(output.name, truth, columns):
        return True
    if names.is_about(output.name, truth):
        return False
    if _has_a_rivals_words(output.name, truth, columns):
        return True
    subjects = [name for name in columns if names.is_about(output.name, name)]
    subjects = [name for name in subjects if not names.says_output(name)]
    if not subjects:
        return False
    own = [name for name in columns if names.is_about(name, truth) and names.is_model_name(name)]
    if names.says_output(output.name) and set(subjects) & set(_twins(output.name, columns)):
        # The x of pred_x is a truth beside pred_y, though a bare y says nothing of its subject.
        own += filter(names.says_output, _twins(truth, columns))
    if output.is_share and any(decides(output, columns[name]) for name in own):
        return False
    return bool(own) or any(map(names.says_truth, subjects))


def is_of_another_part(output: str, truth: str, columns: Columns) -> bool:
    """Training and test rows may stand side by side, each with a truth of their own."""
    if is_held_out(truth) and is_of_training(output) and not is_held_out(output):
        return training_mate(truth, filter(is_of_training, columns)) is not None
    if is_of_training(truth) and is_held_out(output) and not is_of_training(output):
        return has_held_out_mate(truth, columns)
    return False


def has_held_out_mate(truth: str, columns: Columns) -> bool:
    """As y_train has, beside y_test."""
    mates = (training_mate(name, [truth]) for name in columns if is_held_out(name))
    return is_of_training(truth) and any(mates)


def _is_twin_of_another(output: str, truth: str, columns: Columns) -> bool:
    """Whether each of two truths has an output that is named just like it, as in y_a_true."""
    if not names.says_truth(truth) or names.twin_of(output) == names.twin_of(truth):
        return False
    if not any(map(names.says_truth, _twins(output, columns))):
        return False
    return any(map(names.says_output, _twins(truth, columns)))


def _twins(name: str, columns: Columns) -> list[str]:
    shared = names.twin_of(name)
    return [other for other in columns if names.twin_of(other) == shared]


def _has_a_rivals_words(output: str, truth: str, columns: Columns) -> bool:
    """Beside oil_actual_price and gas_actual_price, gas_arima_pred is for the second."""
    if not names.says_truth(truth):
        return False
    for rival in filter(names.says_truth, columns):
        own = _words_apart(truth, rival)
        theirs = _words_apart(rival, truth)
        if not _holds(output, theirs) or _holds(output, own):
            continue
        if any(_holds(name, own) and names.is_model_name(name) for name in columns):
            return True
    return False


def _words_apart(truth: str, rival: str) -> set[str]:
    """A number may as well count the models."""
    return {word for word in names.subject_of(truth) - names.subject_of(rival) if word.isalpha()}


def _holds(name: str, words: set[str]) -> bool:
    return bool(words) and words <= set(names.words(name))
