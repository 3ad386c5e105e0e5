"""Calling the user's function for the command, and showing how far a run is."""

import contextlib
import inspect
import json
import subprocess
import sys
import time
import traceback
import unicodedata
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ._choices import Choices
from ._link import Link, Message, plain

Function = Callable[..., Mapping[str, Any]]


def failure(error: BaseException) -> Message:
    log = "".join(traceback.format_exception(error))[-4000:]
    return {"error": f"{type(error).__name__}: {error}", "log": log, "exit": _exit_code(error)}


def _exit_code(error: BaseException | None) -> int:
    """That of the process whose end led to the error, by which the command tells an interruption from a failure."""
    while error:
        if isinstance(error, subprocess.CalledProcessError):
            return error.returncode
        error = error.__cause__ or error.__context__
    return 0


def success(outputs: Mapping[str, Any]) -> Message:
    if not isinstance(outputs, Mapping):
        raise TypeError(f"the outputs are a {type(outputs).__name__}; give a dict of them by name")
    return {"outputs": json.dumps(dict(outputs), default=_keep)}


def _keep(value: Any) -> Any:
    """An odd extra output must not cost a result."""
    try:
        return plain(value)
    except TypeError:
        return repr(value)


def _parameters(function: Function) -> dict[str, inspect.Parameter]:
    try:
        parameters = inspect.signature(function).parameters
    except ValueError:  # a compiled function may not say
        return {}
    return {name: p for name, p in parameters.items() if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}


class Calls:
    """Answers the command's calls: in the caller's own thread, unless the study has several workers."""

    def __init__(self, link: Link, function: Function, choices: Choices, progress: bool) -> None:
        self._link = link
        self._function = function
        self._parameters = _parameters(function)
        self._choices = choices
        self._progress = progress
        self._pool: ThreadPoolExecutor | None = None
        self._bar = ""
        self._shown = 0.0

    def hear(self, message: Message) -> None:
        if "calls" in message:
            self._show(message["calls"], message["budget"])
        elif message["workers"] == 1:
            self._call(message)
        else:
            self._pool = self._pool or ThreadPoolExecutor(message["workers"])
            self._pool.submit(self._call_apart, message)

    def _arguments(self, design: Message) -> Message:
        """An absent variable is None if the function needs it, and is otherwise left out."""
        arguments = {}
        for name, value in design.items():
            # Python stores the parameter µ as μ.
            spelt = unicodedata.normalize("NFKC", name)
            parameter = self._parameters.get(name) or self._parameters.get(spelt)
            if value is not None or parameter and parameter.default is parameter.empty:
                arguments[parameter.name if parameter else name] = self._choices.own(name, value)
        return arguments

    def _call(self, message: Message) -> None:
        try:
            reply = success(self._function(**self._arguments(message["design"])))
        except Exception as error:  # noqa: BLE001 - any fault of the function is a recorded failure
            reply = failure(error)
        self._link.send({"method": "return", "id": message["call"], **reply})

    def _call_apart(self, message: Message) -> None:
        try:
            self._call(message)
        except BaseException as error:  # noqa: BLE001 - in a thread, even an exit would only leave the call unanswered
            self._link.send({"method": "return", "id": message["call"], **failure(error)})

    def _show(self, calls: int, budget: int) -> None:
        width = 30
        self._bar = f"\r[{'#' * (width * min(calls, budget) // budget):{width}}] {calls}/{budget} evaluations"
        if self._progress and time.monotonic() - self._shown > 0.2:
            print(self._bar, end="", file=sys.stderr, flush=True)
            self._shown = time.monotonic()

    def finish(self) -> None:
        """Waits for the running calls, whose results are paid for. After Ctrl-C, their failures are no verdicts."""
        with contextlib.suppress(OSError, ValueError):  # the command has ended
            self._link.send({"method": "drain"})
        if self._pool:
            self._pool.shutdown()
        if self._progress and self._bar:
            print(self._bar, file=sys.stderr)
