"""A plain table of numbers, which only the Lab uses."""

from msgspec import Struct

from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.roles import Input, NumberRoles
from modelacc_gui.data.table import Table
from modelacc_gui.errors import Caution, InputError


class NumberTable(Struct, frozen=True, eq=False):
    input: Input
    table: Table
    roles: NumberRoles
    warnings: tuple[Caution, ...]


def numeric_columns(table: Table) -> tuple[str, ...]:
    return tuple(name for name in table.columns if Profile(table, name).is_numeric)


def build_number_table(table: Table, roles: NumberRoles, origin: Input) -> NumberTable:
    for name in roles.columns:
        if not Profile(table, table.find(name)).is_numeric:
            raise InputError(f"'{name}' does not hold numbers.")
    if len(roles.columns) < 2:
        raise InputError("The Lab needs two columns of numbers, to fit one from the other.")
    return NumberTable(input=origin, table=table, roles=roles, warnings=table.notes)
