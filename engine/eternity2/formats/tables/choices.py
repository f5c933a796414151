"""What the user overrode, and the record of what was assumed or found wrong."""

import re
from collections.abc import Mapping, Sequence

from ...model.checks import check_choice
from ...model.text import Eternity2Error, Message
from ..document import Assumption, Problem

OPTIONS = ("as", "size", "columns", "grey", "rows", "colors", "skip", "first_column")


class Choices:
    def __init__(self, overrides: Mapping[str, str]) -> None:
        if unknown := sorted(set(overrides) - {"format", *OPTIONS}):
            raise Eternity2Error("model.choice", name="option", found=unknown[0][:40], choices=", ".join(OPTIONS))
        self.overrides = {option: value.strip() for option, value in overrides.items()}
        self.assumptions: list[Assumption] = []
        self.problems: list[Problem] = []

    def one_of(self, option: str, values: Sequence[str]) -> str | None:
        if (value := self.overrides.get(option)) is None:
            return None
        check_choice(option, value.lower(), values)
        return value.lower()

    def number(self, option: str, least: int, most: int) -> int | None:
        if (value := self.overrides.get(option)) is None:
            return None
        if not (re.fullmatch("[0-9]{1,9}", value) and least <= int(value) <= most):
            raise Eternity2Error("model.range", name=option, least=least, most=most, found=value[:40])
        return int(value)

    def assume(self, option: str, value: object, message: Message, choices: Sequence[str] = ()) -> None:
        """An overridden choice is listed too, so that it can be changed again."""
        if option in self.overrides:
            message = Message("tables.as_asked", option=option, value=str(value))
        self.assumptions.append(Assumption(option=option, value=str(value), choices=tuple(choices), message=message))

    def report(self, message: Message) -> None:
        self.problems.append(Problem(message=message))
