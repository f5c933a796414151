"""Versioned JSON in the browser's localStorage. What cannot be read is reported, and never written over."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

import js
from pyodide.ffi import JsException

from eternity2.model.text import Eternity2Error

T = TypeVar("T")
_PREFIX = "eternity2:"


class Stored(Generic[T]):
    """One saved value. Every method raises `Eternity2Error` if storage is blocked.

    `parse` gets the saved fields, whose `version` may be older than ours. It rejects them by raising `ValueError`,
    `TypeError` or `LookupError`.
    """

    def __init__(self, name: str, version: int, parse: Callable[[dict[str, Any]], T]) -> None:
        self._name, self._version, self._parse = name, version, parse
        self._checked = False  # that what is stored is ours to replace

    def load(self) -> T | None:
        """None if nothing is saved. Raises for a damaged value or one from a newer version."""
        with _storage() as storage:
            text = storage.getItem(_PREFIX + self._name)
        if not isinstance(text, str):
            return None
        try:
            fields = json.loads(text)
            if fields["version"] <= self._version:
                return self._parse(fields)
        except (ValueError, TypeError, LookupError, RecursionError) as error:
            raise Eternity2Error("storage.damaged", name=self._name) from error
        raise Eternity2Error("storage.newer", name=self._name)

    def save(self, **fields: Any) -> None:
        """Raises if storage is full, or if `load` would."""
        if not self._checked:
            self.load()
        with _storage() as storage:
            storage.setItem(_PREFIX + self._name, json.dumps(fields | {"version": self._version}))
        self._checked = True

    def remove(self) -> None:
        with _storage() as storage:
            storage.removeItem(_PREFIX + self._name)


@contextmanager
def _storage() -> Iterator[Any]:
    try:
        yield js.localStorage
    except (JsException, AttributeError) as error:
        raise Eternity2Error("storage.full" if "QuotaExceeded" in str(error) else "storage.blocked") from error
