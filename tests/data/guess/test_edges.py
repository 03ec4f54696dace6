"""Tables that lie just on either side of one of the guesser's conditions."""

import json

import numpy as np
import pytest
from guessing import (
    ANIMALS,
    CHANCE,
    COIN,
    FAIR,
    GOOD,
    RANKED,
    ROW,
    SIZE,
    K,
    guess,
    table_of,
    typed,
)

from modelacc_gui.data.guess.dataset_roles import guess_datasets
from modelacc_gui.data.guess.table_kind import likely_kinds
from modelacc_gui.data.roles import DatasetRoles, Output
from modelacc_gui.errors import InputError


@pytest.mark.parametrize(
    ("shares", "others", "is_offered"), [(4, 2, True), (4, 3, False), (3, 1, False), (6, 4, False)]
)
def test_a_table_may_be_of_datasets_if_most_of_its_columns_are_shares(shares, others, is_offered):
    columns = {"series": [f"series {row}" for row in range(30)]}
    columns |= {f"m{place}": CHANCE[place : place + 30] for place in range(shares)}
    columns |= {f"about {'x' * place}": ROW[:30] * (2 + place) for place in range(others)}
    assert (DatasetRoles() in likely_kinds(table_of(columns))) == is_offered


def test_whole_numbers_over_one_are_no_model_among_shares():
    table = table_of(typed("dataset,ours,theirs,outcomes / a,.9,.8,2 / b,.7,.6,2"))
    found = guess_datasets(table, DatasetRoles(higher_is_better=True))
    assert found.roles.values == ("ours", "theirs")


def test_pairs_of_fractions_are_quantities_and_no_classes():
    steps = [json.dumps([1.00005 + one, 2.00005 + one]) for one in CHANCE.tolist()]
    with pytest.raises(InputError, match="a list of quantities"):
        guess({"y_true": steps, "y_pred": steps[::-1]})


@pytest.mark.parametrize(
    ("form", "bins"), [("({}.5, {}.5]", 30), ("[{}.5, {}.5]", 20), ("[{}, {}]", 30)]
)
def test_bins_are_classes(form, bins):
    truth = [form.format(row % bins, row % bins + 1) for row in ROW]
    assert guess({"y_true": truth, "y_pred": truth[::-1]}).roles.task == "multiclass"


def test_lists_of_scores_beside_sets_of_numbered_labels_go_by_position():
    scores = [json.dumps(row) for row in np.column_stack([GOOD, FAIR, GOOD / 2]).tolist()]
    sets = np.resize(["[0]", "[1, 2]", "[0, 1, 2]"], SIZE)
    assert guess({"labels": sets, "scores": scores}).roles.models[0].by_position == ("scores",)


def test_even_two_models_that_agree_may_have_their_truth_in_another_code():
    letters = np.array(list("ABC"))
    answers = {
        name: letters[np.where(ROW % every == 0, 0, K)]
        for name, every in [("palmyra", 9), ("claude", 7), ("gpt", 8)]
    }
    choices = guess({"groundtruth_answer": 10 * K} | answers).choices
    assert "groundtruth_answer" in [each.roles.truth for each in choices]


def test_a_models_words_that_are_no_class_at_all_are_not_called_strange_answers():
    columns = {"truth": ANIMALS[K], "gpt": ANIMALS[RANKED[:, 0]]}
    found = guess(columns | {"gpt_reason": np.array(["sure", "unsure"])[COIN]})
    assert found.doubt is None
    assert not found.notes


def test_a_named_list_of_scores_makes_classes_of_many_whole_numbers():
    truth = ROW % 25
    lists = [json.dumps(row) for row in (np.eye(25)[truth] * 0.75 + 0.01).tolist()]
    found = guess({"y_true": truth, "out": lists}, [Output("score", "out")])
    assert found.roles.task == "multiclass"
