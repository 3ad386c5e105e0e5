"""A study's dict as the command takes it: with text for each choice, case and level that is some other object."""

import numbers
from collections.abc import Iterable, Mapping
from typing import Any

from ._choices import Choices, text_of
from ._link import Message


def _listed(values: Any) -> list[Any]:
    """The command takes a single value as a list of one."""
    values = values.tolist() if hasattr(values, "tolist") else values
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]


def _context(study: Mapping[str, Any]) -> dict[str, list[Any]]:
    """Returns the values of each key of the cases, and of the fidelity. It passes over what the command will refuse."""
    keys: dict[str, list[Any]] = {}
    cases, fidelity = study.get("cases"), study.get("fidelity")
    if isinstance(cases, Mapping):
        keys = {key: _listed(values) for key, values in cases.items() if not (values is None or isinstance(values, Mapping))}
    elif isinstance(cases, (list, tuple)):
        for case in cases:
            for key, value in case.items() if isinstance(case, Mapping) else ():
                if key not in ("name", "was"):
                    keys.setdefault(key, []).append(value)
    if isinstance(fidelity, Mapping) and fidelity.get("values") is not None:
        keys[str(fidelity.get("name"))] = _listed(fidelity["values"])
    return keys


def _split_context(study: Message) -> dict[str, dict[str, Any]]:
    """Gives text to each key of the cases and the fidelity that has other values than numbers, and returns the objects behind the texts."""
    keys = _context(study)
    texts = {key for key, values in keys.items() if any(isinstance(value, bool) or not isinstance(value, numbers.Real) for value in values)}

    def one(key: str, value: Any) -> Any:
        return text_of(value) if key in texts else value

    def case(entry: Any) -> Any:
        return {key: case(value) if key == "was" else one(key, value) for key, value in entry.items()} if isinstance(entry, Mapping) else entry

    cases, fidelity = study.get("cases"), study.get("fidelity")
    if isinstance(cases, Mapping):
        study["cases"] = {key: [one(key, value) for value in _listed(values)] if key in keys else case(values) for key, values in cases.items()}
    elif isinstance(cases, (list, tuple)):
        study["cases"] = [case(entry) for entry in cases]
    if isinstance(fidelity, Mapping) and (name := str(fidelity.get("name"))) in keys:
        study["fidelity"] = {**fidelity, "values": [one(name, value) for value in keys[name]]}
        if "was" in fidelity:
            study["fidelity"]["was"] = one(name, fidelity["was"])
    return {key: {text_of(value): value for value in values} for key, values in keys.items() if key in texts}


def split(study: Mapping[str, Any]) -> tuple[Message, Choices]:
    """Returns a copy of a study with text for each choice, and the objects behind the texts."""
    objects: dict[str, dict[str, Any]] = {}

    def variable(entry: Any) -> Any:
        listed = entry.get("choices") if isinstance(entry, Mapping) else None
        if isinstance(listed, (str, Mapping)) or not isinstance(listed, Iterable):
            return entry  # the command says what is wrong with it
        choices = list(listed)
        texts = [text_of(choice) for choice in choices]
        objects[str(entry.get("name"))] = dict(zip(texts, choices, strict=True))
        converted = {**entry, "choices": texts}
        if "was" in entry:
            was = entry["was"]
            converted["was"] = [text_of(one) for one in was] if "size" in entry and isinstance(was, list) else text_of(was)
        return converted

    def belief(entry: Any) -> Any:
        return {**entry, "choice": text_of(entry["choice"])} if isinstance(entry, Mapping) and "choice" in entry else entry

    def prior(entry: Any) -> Any:
        if not isinstance(entry, Mapping) or not isinstance(entry.get("beliefs"), Mapping):
            return entry
        return {**entry, "beliefs": {name: belief(b) for name, b in entry["beliefs"].items()}}

    copy = dict(study)
    for key, convert in (("variables", variable), ("conditions", variable), ("priors", prior)):
        if isinstance(copy.get(key), (list, tuple)):
            copy[key] = [convert(entry) for entry in copy[key]]
    choices = Choices(objects | _split_context(copy))
    if isinstance(copy.get("baseline"), Mapping):
        copy["baseline"] = choices.written(copy["baseline"])
    return copy, choices
