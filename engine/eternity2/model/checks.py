"""Refusals of an argument that several modules share."""

import operator
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from .text import Eternity2Error

T = TypeVar("T")
_MOST_LISTED = 40


def check_choice(name: str, found: object, choices: Sequence[str]) -> None:
    if found not in choices:
        raise Eternity2Error(
            "model.choice", name=name, found=str(found)[:40], choices=", ".join(choices[:_MOST_LISTED])
        )


def check_limit(name: str, limit: float | None) -> None:
    """None is no limit. NaN is refused, as it would pass for one."""
    try:
        if limit is None or limit >= 0:
            return
    except TypeError:
        pass
    raise Eternity2Error("model.negative", name=name, found=repr(limit)[:40])


def whole_number(name: str, value: Any) -> int:
    """Takes numpy's integers too, but never rounds."""
    try:
        return operator.index(value)
    except TypeError:
        raise Eternity2Error("model.not_whole", name=name, found=repr(value)[:40]) from None


def items_of(name: str, values: Iterable[T]) -> Iterator[T]:
    try:
        return iter(values)
    except TypeError:
        raise Eternity2Error("model.not_list", name=name, found=repr(values)[:40]) from None
