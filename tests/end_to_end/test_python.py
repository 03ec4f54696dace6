from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import transactions

from modelacc_gui import evaluate, evaluate_file
from modelacc_gui.errors import InputError


def test_masked_entries_are_missing():
    truth = np.ma.masked_equal([1.5, 2.5, -9999], -9999)
    result = evaluate(truth, predictions=[1.0, 2.0, 3.0])
    assert (result["models"][0]["mae"], result["rows"]["dropped"]) == (0.5, 1)
    assert truth.data[2] == -9999


def test_series_are_paired_by_position_with_a_warning_if_their_order_differs():
    truth = pd.Series([0, 0, 1, 1])
    scores = pd.Series([0.1, 0.2, 0.8, 0.9])
    assert evaluate(truth, scores)["warnings"] == []
    with pytest.warns(UserWarning, match="paired by position"):
        result = evaluate(truth, scores[::-1])
    assert result["models"][0]["roc_auc"] == 0 and "another order" in result["warnings"][0]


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
