"""What a function is made of, for the command to fingerprint as it does a simulator's files.

The script that defines a function also sets the budget and prints the answers, so the file as a whole says too much.
Its parts are the function's code, and the helpers and values that this reaches by name.
"""

import ast
import collections
import contextlib
import copyreg
import dataclasses
import dis
import enum
import functools
import hashlib
import inspect
import itertools
import linecache
import os
import pickle
import random
import sys
import sysconfig
import tempfile
import types
from collections.abc import Callable, Iterator, Mapping
from pathlib import PurePath
from typing import Any

from ._link import Message

_PLAIN = (str, bytes, int, float, complex, type(None), range, PurePath, enum.Enum)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
# What these hold differs from one process to the next, and is no setting.
_INCIDENTAL = (random.Random, tempfile.TemporaryDirectory, type(os.environ))

# The run file keeps a hash of each part, so only so many keys, items and levels of a value are parts of their own.
_KEYS = 100
_ITEMS = 8
_LEVELS = 3
# Objects that are nested further would exhaust the stack.
_DEPTH = 100


def identify(function: Any) -> Message:
    """Returns the hashes of a function's parts, and where its source lies."""
    parts = _Parts()
    code = _hash(parts.describe(function))
    parts.finish()
    home = parts.files[0] if parts.files else ""
    callers = [frame.frame.f_code.co_filename for frame in inspect.stack(0)]
    folder = os.path.dirname(home) if os.path.isfile(home) else ""
    drivers = sorted({os.path.abspath(file) for file in [home, *callers] if os.path.isfile(file)})
    return {"code": code, "objects": parts.hashes, "folder": os.path.abspath(folder), "drivers": drivers}


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _installed(file: str) -> bool:
    """Whether a file is Python's own or a package's. Like an interpreter, those are no part of a simulator."""
    packages = {"site-packages", "dist-packages"}.intersection(PurePath(file).parts)
    return bool(packages) or file.startswith(("<frozen", sysconfig.get_path("stdlib") + os.sep, os.path.dirname(__file__) + os.sep))


def _own(module: Any) -> bool:
    file = getattr(module, "__file__", None)
    return not _installed(file) if file else getattr(module, "__name__", "") == "__main__"


def _extends_package(owner: Any) -> bool:
    """Whether a class, or an object's, has a base from a package. That may use any attribute, in code that is not read."""
    modules = [str(base.__module__) for base in inspect.getmro(owner if isinstance(owner, type) else type(owner))]
    return any(module.partition(".")[0] not in sys.stdlib_module_names and not _own(sys.modules.get(module)) for module in modules)


def _reduced(value: Any) -> list[Any] | None:
    """Returns what a copy of an object would be made from, with its state third. An open file, a pool or a source of random numbers has none."""
    kind = type(value)
    if isinstance(value, (type, types.ModuleType, *_INCIDENTAL)) or str(kind.__module__).startswith("numpy.random"):
        return None
    try:
        if hasattr(kind, "__exit__"):
            pickle.dumps(value)
        reduced = copyreg.dispatch_table[kind](value) if kind in copyreg.dispatch_table else value.__reduce_ex__(4)
        return None if isinstance(reduced, str) else [list(piece) if isinstance(piece, Iterator) else piece for piece in reduced]
    except Exception:  # noqa: BLE001 - pickling raises all kinds
        return None


def _split(value: Any) -> tuple[dict[str, Any], Any]:
    """Returns a value's first entries, by what follows its name in theirs, and the rest of it."""
    if isinstance(value, (list, tuple)):
        return {f"[{i}]": item for i, item in enumerate(value[:_ITEMS])}, [len(value), value[_ITEMS:]]
    if isinstance(value, dict):
        first = {key: item for key, item in itertools.islice(value.items(), _KEYS) if isinstance(key, _PLAIN)}
        return {f"[{key!r}]": item for key, item in first.items()}, [list(value), [item for key, item in value.items() if key not in first]]
    foreign = hasattr(value, "__dict__") and not isinstance(value, _PLAIN) and not _own(sys.modules.get(type(value).__module__))
    match _reduced(value) if foreign and "__wrapped__" not in vars(value) else None:
        case [maker, arguments, dict(state), *others]:
            entries, rest = _split(state)
            return entries, [maker, arguments, rest, others]
    return {}, value


def _codes(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _codes(constant)


def _assignments(node: ast.AST) -> Iterator[ast.Assign | ast.AnnAssign]:
    """Yields those that a module makes itself, outside its functions and classes."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.Assign, ast.AnnAssign)):
            yield child
        elif not isinstance(child, (*_DEFINITIONS, ast.expr)):
            yield from _assignments(child)


def _names(node: ast.AST) -> list[str]:
    return [n.id for n in ast.walk(node) if isinstance(n, ast.Name)]


def _computed(file: str) -> dict[str, list[ast.stmt]]:
    """Returns the assignments to each of a module's names that is not given by literals and other names alone."""
    try:
        module = ast.parse("".join(linecache.getlines(file)))
    except SyntaxError:  # it is being edited
        return {}
    statements: dict[str, list[ast.stmt]] = {}
    computed = set()
    for statement in _assignments(module):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        for name in [name for target in targets for name in _names(target)]:
            statements.setdefault(name, []).append(statement)
            if statement.value and any(isinstance(n, (ast.Call, ast.Subscript)) for n in ast.walk(statement.value)):
                computed.add(name)
    return {name: statements[name] for name in computed}


class _Parts:
    """Describes objects in text that is the same in every process, and hashes each named one apart."""

    def __init__(self) -> None:
        self.hashes: dict[str, str] = {}
        self.files: list[str] = []
        self._queue: collections.deque[tuple[str, Any]] = collections.deque()
        self._reached: set[tuple[int, str]] = set()
        self._open: set[int] = set()
        # Each object is kept with its description, or another might get its id.
        self._copies: dict[int, tuple[Any, str]] = {}
        self._computed = functools.cache(_computed)
        # An attribute is a part once some code names it.
        self._named: set[str] = set()
        self._unnamed: dict[str, list[Callable[[], object]]] = collections.defaultdict(list)

    def finish(self) -> None:
        """Hashes the parts that have been reached, and those that they reach."""
        while self._queue:
            name, value = self._queue.popleft()
            kind = "the function" if inspect.isroutine(value) else "the class" if inspect.isclass(value) else "the value of"
            label = f"{kind} {name}"
            while label in self.hashes:
                label += "'"
            self._record(label, value, _LEVELS)

    def _record(self, label: str, value: Any, levels: int) -> None:
        """Each entry is hashed apart, so that a count which the function keeps does not hide the settings beside it."""
        entries, rest = _split(value) if levels and id(value) not in self._open else ({}, value)
        with self._inside(value) if entries else contextlib.nullcontext():
            self.hashes[label] = _hash(self.describe(rest))
            for key, entry in entries.items():
                self._record(label + key, entry, levels - 1)

    @contextlib.contextmanager
    def _inside(self, value: Any) -> Iterator[None]:
        self._open.add(id(value))
        try:
            yield
        finally:
            self._open.remove(id(value))

    def _add(self, owner: Any, name: str, value: Any) -> bool:
        """Makes a value a part of its own, and says whether it is new."""
        if (id(owner), name) in self._reached:
            return False
        self._reached.add((id(owner), name))
        self._queue.append((name, value))
        return True

    def _add_all(self, owner: Any, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            self._add(owner, name, value)

    def _add_global(self, namespace: dict[str, Any], name: str) -> None:
        """A value that its module computes, such as the time or a temporary folder, counts by the statements that do so."""
        if name not in namespace or name.startswith("__"):
            return
        value = namespace[name]
        statements = [] if inspect.isfunction(value) else self._computed(namespace.get("__file__") or "").get(name, [])
        if self._add(namespace, name, "\n".join(ast.unparse(s) for s in statements) or value):
            for used in [used for statement in statements for used in _names(statement)]:
                self._add_global(namespace, used)

    def _add_attributes(self, owner: Any) -> None:
        unread = _extends_package(owner)
        for name, value in list(getattr(owner, "__dict__", {}).items()):
            add: Callable[[], object] = functools.partial(self._add, owner, name, value)
            if isinstance(owner, types.ModuleType):
                add = functools.partial(self._add_global, vars(owner), name)
            if name in self._named or (inspect.isfunction(value) if name.startswith("__") else unread):
                add()
            elif not name.startswith("__"):
                self._unnamed[name].append(add)

    def _name(self, attribute: str) -> None:
        self._named.add(attribute)
        for add in self._unnamed.pop(attribute, []):
            add()

    def describe(self, value: Any) -> str:
        if isinstance(value, _PLAIN):
            return repr(value)
        if id(value) in self._open or len(self._open) > _DEPTH:
            return "itself"
        with self._inside(value):
            return self._describe_object(value)

    def _describe_object(self, value: Any) -> str:
        match value:
            case list() | tuple():
                return "[" + ",".join(self.describe(item) for item in value) + "]"
            case set() | frozenset():
                return "{" + ",".join(sorted(self.describe(item) for item in value)) + "}"
            case dict() | types.MappingProxyType():
                return self.describe(list(value.items()))
            case types.CodeType():
                return self._describe_code(value)
            case types.FunctionType() if not _installed(value.__code__.co_filename):
                return self._describe_function(value)
            case types.MethodType():
                return self.describe([value.__func__, value.__self__])
            case functools.partial():
                self._add_all(value, value.keywords)
                return self.describe([value.func, value.args, sorted(value.keywords)])
            case property():
                return self.describe(value.fget)
            case types.ModuleType() if _own(value):
                self._add_attributes(value)
            case type() if _own(sys.modules.get(value.__module__)):
                self._add_attributes(value)
                return self.describe(value.__bases__)
            case _ if "__wrapped__" in getattr(value, "__dict__", ()) or isinstance(value, (staticmethod, classmethod)):
                return self.describe(value.__wrapped__)
            case _ if dataclasses.is_dataclass(value) or isinstance(value, types.SimpleNamespace):
                self._add_all(value, getattr(value, "__dict__", {}))
                return self.describe(type(value))
            case _ if _own(sys.modules.get(type(value).__module__)):
                self._add_attributes(value)
                return self.describe(type(value))
            case _ if type(value).__module__ == "numpy" and hasattr(value, "tobytes"):
                return self.describe(value.tolist()) if value.dtype.hasobject else hashlib.sha256(value.tobytes()).hexdigest()
            case _ if hasattr(type(value), "__dlpack__") and hasattr(value, "tolist"):  # a tensor, whose copy may name its address
                return self.describe(value.tolist())
        return self._describe_copy(value)

    def _describe_copy(self, value: Any) -> str:
        """A library's object counts by what it holds. It is read once, however many others refer to it."""
        if id(value) not in self._copies:
            reduced = _reduced(value)
            text = _hash(self.describe(reduced)) if reduced else str(getattr(value, "__name__", type(value).__name__))
            self._copies[id(value)] = (value, text)
        return self._copies[id(value)][1]

    def _describe_code(self, code: types.CodeType) -> str:
        """The instructions hold neither comments, nor docstrings, nor line numbers."""
        steps = [(i.opname, code.co_consts[i.arg or 0] if i.opcode in dis.hasconst else i.argval) for i in dis.get_instructions(code)]
        return self.describe([code.co_varnames[: code.co_argcount + code.co_kwonlyargcount], steps])

    def _describe_function(self, function: types.FunctionType) -> str:
        code = function.__code__
        self.files.append(code.co_filename)
        for inner in _codes(code):
            for step in dis.get_instructions(inner):
                if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                    self._add_global(function.__globals__, step.argval)
            for name in inner.co_names:
                self._name(name)
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with contextlib.suppress(ValueError):  # it has no value yet
                self._add(cell, name, cell.cell_contents)
        named = reversed(code.co_varnames[: code.co_argcount])
        self._add_all(function, dict(zip(named, reversed(function.__defaults__ or ()), strict=False)))
        self._add_all(function, function.__kwdefaults__ or {})
        return self.describe(code)
