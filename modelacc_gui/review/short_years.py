"""Before format 3, a date such as 05-01-25 always ended in its year. Such a review keeps that."""

from msgspec.structs import replace as changed

from modelacc_gui.data.dates import order_if_year_is_last
from modelacc_gui.data.loading import Data, interpret
from modelacc_gui.data.tables.predictions import Predictions

_FIRST_VERSION_WITH_YEAR_FIRST = 3


def with_saved_date_order(data: Data, version: int) -> Data:
    if version >= _FIRST_VERSION_WITH_YEAR_FIRST or not isinstance(data, Predictions):
        return data
    if data.roles.dates or data.input.roles is None:
        return data
    for name in sorted(data.table.columns, key=lambda name: name != data.roles.time):
        if order := order_if_year_is_last(data.table, name):
            roles = changed(data.input.roles, dates=order)
            return interpret(data.as_read, changed(data.input, roles=roles))
    return data
