import pytest
from table_support import table_of

from modelacc_gui.data.roles import Input, NumberRoles
from modelacc_gui.data.table import Source
from modelacc_gui.data.tables.number_table import build_number_table, numeric_columns
from modelacc_gui.errors import InputError

TABLE = {
    "x": ["1.5", "2.5", "4.5"],
    "name": list("abc"),
    "z": [3.5, 1.5, 2.5],
    "w": [0.1, 0.7, 0.2],
}


def numbers(*columns):
    return build_number_table(table_of(TABLE), NumberRoles(columns=columns), Input(Source()))


def test_only_columns_of_numbers_are_offered():
    assert numeric_columns(table_of(TABLE)) == ("x", "z", "w")


@pytest.mark.parametrize("columns", [("x", "z"), ("x", "z", "w")])
def test_two_columns_are_enough(columns):
    assert numbers(*columns).roles.columns == columns


@pytest.mark.parametrize(
    ("columns", "cause"), [((), "two columns"), (("x",), "two columns"), (("x", "name"), "'name'")]
)
def test_a_table_that_cannot_be_fitted_is_refused(columns, cause):
    with pytest.raises(InputError, match=cause):
        numbers(*columns)
