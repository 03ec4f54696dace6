"""What the product's records need besides msgspec's `Struct`.

Every record is a Struct, since defining as many dataclasses would take a fifth of a short run.
"""

from abc import ABCMeta
from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct, StructMeta, structs

if TYPE_CHECKING:
    # mypy checks the fields' names and types only in a call of this one.
    from dataclasses import replace
else:
    from msgspec.structs import replace

__all__ = ["AbstractRecord", "replace", "with_fields"]

_Record = TypeVar("_Record", bound=Struct)


class AbstractRecord(StructMeta, ABCMeta):
    """The metaclass of a Struct with abstract methods."""


def with_fields(record: _Record, values: Mapping[str, object]) -> _Record:
    """As `replace`, for fields whose names are known only when the program runs."""
    return structs.replace(record, **values)
