"""The command knows a choice as text and an array as a list. The caller has the object that the study lists, and a NumPy array."""

import enum
import functools
import json
import math
import os
from collections.abc import Callable, Mapping
from typing import Any

from ._link import Message, ParetogenError, plain
from ._shown import Rows


def _literal(choice: Any) -> bool:
    """Whether a run file can keep a value, which it does as JSON."""
    return type(choice) in (bool, int, type(None)) or type(choice) is float and math.isfinite(choice)


def text_of(choice: Any) -> str:
    if isinstance(choice, enum.Enum) and not isinstance(choice, (str, int, float)):
        return choice.name
    if isinstance(choice, os.PathLike):
        choice = os.fspath(choice)
    if isinstance(choice, str):
        return str.__str__(choice)
    if callable(choice) and hasattr(choice, "__name__"):
        return str(choice.__name__)
    try:
        return json.dumps(choice, default=plain, ensure_ascii=False)
    except TypeError:
        if " at 0x" in repr(choice):
            raise ParetogenError(f"the choice {choice!r} has no name that lasts; give its class a __repr__") from None
        return repr(choice)


def _missing(value: Any) -> bool:
    """Whether a value is one of the ways in which pandas leaves a cell empty."""
    return value is None or isinstance(value, float) and math.isnan(value) or type(value).__name__ == "NAType"


@functools.cache
def _array_type() -> Callable[[list[Any]], Any]:
    try:
        import numpy
    except ImportError:
        return list
    return numpy.array


def array(values: list[Any]) -> Any:
    """Returns a NumPy array, or a list where NumPy is not installed."""
    return _array_type()(values)


class Choices:
    """The caller's objects, by variable and by the text that the command has for each."""

    def __init__(self, objects: Mapping[str, Mapping[str, Any]]) -> None:
        self._objects = objects

    def literals(self) -> Message:
        """Returns those that a run file can keep, for a caller who opens it without the study."""
        kept = {name: {text: o for text, o in objects.items() if _literal(o)} for name, objects in self._objects.items()}
        return {name: objects for name, objects in kept.items() if objects}

    def own(self, name: str, value: Any) -> Any:
        """Returns the caller's form of a variable's value. That of several numbers is an array."""
        if not isinstance(value, list):
            return self._objects.get(name, {}).get(value, value) if isinstance(value, str) else value
        if not all(isinstance(element, (int, float)) for element in value):
            return [self.own(name, element) for element in value]
        return array(value)

    def design(self, design: Message) -> Message:
        """Returns the caller's form of the variables that are present."""
        return {name: self.own(name, value) for name, value in design.items() if value is not None}

    def rows(self, table: Message) -> Rows:
        sized, reals = table["sized"], table["reals"]

        def cell(name: str, value: Any) -> Any:
            if not isinstance(value, list):
                return self.own(name, value)
            if name in sized and all(element is None for element in value):
                return None
            if name in reals:
                return array([math.nan if number is None else float(number) for number in value])
            return self.own(name, value) if name in sized else value

        return Rows([{name: cell(name, value) for name, value in row.items()} for row in table["rows"]], list(sized), table["units"], table["kind"])

    def written(self, values: Mapping[str, Any] | None) -> Message | None:
        """Returns the command's form of some values, with None for what is absent."""
        return None if values is None else {name: self._written(name, value) for name, value in values.items()}

    def _written(self, name: str, value: Any) -> Any:
        if getattr(value, "ndim", 0):
            value = value.tolist()
        objects = self._objects.get(name) or self._objects.get(name.rpartition("[")[0], {})
        if _missing(value):  # NaN may be a choice, and does not equal itself
            value = next((choice for choice in objects.values() if value is not None and choice is not None and _missing(choice)), None)
        # True equals 1, and a data frame turns 16 into 16.0. So the same object is sought first, and then an equal one.
        for text, choice in objects.items():
            if choice is value or type(choice) is type(value) and choice == value:
                return text
        for text, choice in objects.items():
            if choice == value:
                return text
        return [self._written(name, element) for element in value] if isinstance(value, (list, tuple)) else value
