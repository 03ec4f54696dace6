import math

import numpy as np
import pytest
from table_support import same, table_of

from modelacc_gui.data.roles import FoldRoles
from modelacc_gui.data.tables.parameters import read_parameter
from modelacc_gui.errors import InputError


def parameter(name, cells, others=(), **roles):
    return read_parameter(
        table_of({name: cells}),
        name,
        FoldRoles(complexity=name, more_parameters=others, **roles),
        np.array([2, 0]),
    )


def test_an_empty_maximum_is_no_limit():
    found = parameter("param_max_depth", ["3", "9", "None"])
    assert (found.name, found.numbers.tolist(), found.text(0), found.text(1)) == (
        "max_depth",
        [math.inf, 3],
        "no limit",
        "3",
    )


@pytest.mark.parametrize("cells", [["rbf", "x", "0.5"], [True, True, False]])
def test_words_have_no_order(cells):
    found = parameter("param_kind", cells)
    assert (found.numbers, found.larger_is_simpler, found.text(1)) == (
        None,
        None,
        str(cells[0]).lower(),
    )


def test_a_parameter_may_not_apply_beside_others():
    assert same(parameter("param_degree", ["3", "9", ""], ("param_c",)).numbers, [np.nan, 3])


@pytest.mark.parametrize(
    ("name", "cells", "cause"),
    [
        ("param_degree", ["3", "9", ""], "row 3.*no complexity"),
        ("degree", ["3", "x", "1"], "row 2.*not a number"),
    ],
)
def test_a_lone_complexity_must_be_a_number(name, cells, cause):
    with pytest.raises(InputError, match=cause):
        parameter(name, cells)


@pytest.mark.parametrize(
    ("name", "stated", "larger"),
    [("alpha", None, True), ("depth", None, False), ("alpha", False, False), ("depth", True, True)],
)
def test_a_stated_direction_beats_the_names(name, stated, larger):
    assert parameter(name, [1, 2, 3], larger_is_simpler=stated).larger_is_simpler is larger
