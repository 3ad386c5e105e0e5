"""The command knows a choice as text, and the caller as the object that the study lists."""

import enum
import json
import math
import os
from collections.abc import Iterable, Mapping
from typing import Any

from ._link import Message, ParetogenError, plain

# The values that a run file can keep.
_LITERAL = (bool, int, float, type(None))


def _text(choice: Any) -> str:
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


class Choices:
    """The caller's objects, by variable and by the text that the command has for each."""

    def __init__(self, objects: Mapping[str, Mapping[str, Any]]) -> None:
        self._objects = objects

    def literals(self) -> Message:
        """Returns those that a run file can keep, for a caller who opens it without the study."""
        kept = {name: {text: o for text, o in objects.items() if type(o) in _LITERAL} for name, objects in self._objects.items()}
        return {name: objects for name, objects in kept.items() if objects}

    def own(self, name: str, value: Any) -> Any:
        """Returns the caller's form of a variable's value."""
        return self._objects.get(name, {}).get(value, value) if isinstance(value, str) else value

    def row(self, row: Message) -> Message:
        return {name: self.own(name, value) for name, value in row.items()}

    def written(self, values: Mapping[str, Any] | None) -> Message | None:
        """Returns the command's form of some values, with None for what is absent."""
        return None if values is None else {name: self._written(name, value) for name, value in values.items()}

    def _written(self, name: str, value: Any) -> Any:
        value = None if _missing(value) else value
        objects = self._objects.get(name, {})
        # True equals 1, and a data frame turns 16 into 16.0. So the same object is sought first, and then an equal one.
        for text, choice in objects.items():
            if choice is value or type(choice) is type(value) and choice == value:
                return text
        return next((text for text, choice in objects.items() if choice == value), value)


def split(study: Mapping[str, Any]) -> tuple[Message, Choices]:
    """Returns a copy of a study with text for each choice, and the objects behind the texts."""
    objects: dict[str, dict[str, Any]] = {}

    def variable(entry: Any) -> Any:
        listed = entry.get("choices") if isinstance(entry, Mapping) else None
        if isinstance(listed, (str, Mapping)) or not isinstance(listed, Iterable):
            return entry  # the command says what is wrong with it
        choices = list(listed)
        texts = [_text(choice) for choice in choices]
        objects[str(entry.get("name"))] = dict(zip(texts, choices, strict=True))
        earlier = {"was": _text(entry["was"])} if "was" in entry else {}
        return {**entry, "choices": texts, **earlier}

    def belief(entry: Any) -> Any:
        return {**entry, "choice": _text(entry["choice"])} if isinstance(entry, Mapping) and "choice" in entry else entry

    def prior(entry: Any) -> Any:
        if not isinstance(entry, Mapping) or not isinstance(entry.get("beliefs"), Mapping):
            return entry
        return {**entry, "beliefs": {name: belief(b) for name, b in entry["beliefs"].items()}}

    copy = dict(study)
    for key, convert in (("variables", variable), ("conditions", variable), ("priors", prior)):
        if isinstance(copy.get(key), (list, tuple)):
            copy[key] = [convert(entry) for entry in copy[key]]
    return copy, Choices(objects)
