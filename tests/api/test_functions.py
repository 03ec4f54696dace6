import copy
import inspect
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import transactions

from modelacc_gui import evaluate, evaluate_file
from modelacc_gui.api.keywords import Keywords
from modelacc_gui.api.notebook import ShownResult
from modelacc_gui.errors import InputError
from modelacc_gui.request.options import Options


def test_masked_entries_are_missing():
    truth = np.ma.masked_equal([1.5, 2.5, -9999], -9999)
    result = evaluate(truth, predictions=[1.0, 2.0, 3.0])
    assert (result["models"][0]["mae"], result["rows"]["dropped"]) == (0.5, 1)
    assert truth.data[2] == -9999


TRUTH = pd.Series([0, 0, 1, 1])
SCORES = pd.Series([0.1, 0.2, 0.8, 0.9])


def test_series_with_the_same_labels_in_another_order_are_refused():
    with pytest.raises(InputError, match="reindex"):
        evaluate(TRUTH, SCORES[::-1])


def test_reordered_weights_are_refused_whatever_comes_last():
    with pytest.raises(InputError, match="another order"):
        evaluate(TRUTH, SCORES[::-1], weights=pd.Series([1, 2, 1, 1], index=list("abcd")))


def test_series_with_other_labels_are_paired_by_position():
    result = evaluate(TRUTH.set_axis([9, 4, 7, 5]), SCORES)
    assert result["models"][0]["roc_auc"] == 1


def test_the_keywords_that_an_editor_shows_are_the_options():
    assert set(Keywords.__annotations__) == set(Options.__struct_fields__)


def test_help_lists_each_keyword_with_its_type():
    assert inspect.signature(evaluate_file).parameters["beta"].annotation == float | None


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(TypeError, match="Did you mean 'threshold'"):
        evaluate_file("any.csv", treshold=0.5)


def test_advice_names_keywords_not_flags(write):
    with pytest.raises(InputError, match=r"Use goal=\.$"):
        evaluate_file(write(transactions(100)), assured=True)


def test_a_notebooks_result_is_copied_as_a_plain_dict():
    assert type(copy.deepcopy(ShownResult({"task": "binary"}))) is dict


@pytest.mark.parametrize(
    "wrong",
    [{"bootstrap": 1e2}, {"threshold": "0.5"}, {"goal": 0.9}, {"task": "ordinal"}, {"seed": [1]}],
)
def test_a_wrong_type_is_an_input_error(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        evaluate([0, 1], [0.1, 0.9], **wrong)


def test_numpys_numbers_and_paths_are_welcome_and_a_frame_is_no_path(write):
    path = Path(write(transactions(100)))
    result = evaluate_file(
        path=path, threshold=np.float32(0.25), bootstrap=np.int64(3), segment=("region",)
    )
    assert result["models"][0]["threshold"] == 0.25
    with pytest.raises(InputError, match="evaluate_table"):
        evaluate_file(transactions(10))
