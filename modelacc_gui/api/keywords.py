"""Giving a public function one keyword for each option."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from modelacc_gui.request.options import option_table, options_from

_Result = TypeVar("_Result")


def with_option_keywords(function: Callable[..., _Result]) -> Callable[..., _Result]:
    """Turn `f(first, options)` into `f(first, *, one keyword for each option)`."""
    own = inspect.signature(function)
    leading = list(own.parameters.values())[:-1]
    keywords = [
        inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=option.default)
        for option in option_table()
    ]
    signature = own.replace(parameters=[*leading, *keywords])

    @wraps(function)
    def call(*arguments: Any, **named: Any) -> _Result:
        given = signature.bind(*arguments, **named).arguments
        first = [given.pop(parameter.name) for parameter in leading]
        return function(*first, options_from(given))

    call.__signature__ = signature  # type: ignore[attr-defined]
    return call
