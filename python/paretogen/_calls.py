"""Calling the user's function for the command, and showing how far a run is."""

import contextlib
import inspect
import sys
import time
import unicodedata
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor

from ._choices import Choices
from ._draws import Draws
from ._evaluate import Function, evaluate, evaluate_apart, unmade
from ._link import Link, Message, plain
from ._shown import Row

Callback = Callable[[Row], object]


def _parameters(function: Function) -> tuple[dict[str, inspect.Parameter], bool]:
    """Returns the keywords that a function names, and whether it takes any other."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # a compiled function may not say
        return {}, True
    return {p.name: p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}, any(p.kind == p.VAR_KEYWORD for p in parameters)


def _is_true(value: object) -> bool:
    """NumPy's True counts too, but not what a callback merely passes on, such as the count that a write returns."""
    return value is True or str(getattr(value, "dtype", "")) == "bool" and plain(value) is True


class Calls:
    """Answers the command's calls: in the caller's own thread, unless there are several workers or an executor."""

    def __init__(self, link: Link, function: Function, choices: Choices, progress: bool, callback: Callback | None, executor: Executor | None) -> None:
        self._link = link
        self._function = function
        self._parameters, self._takes_any = _parameters(function)
        self._choices = choices
        self._progress = progress
        self._callback = callback
        self._executor = executor
        self._pool: ThreadPoolExecutor | None = None
        self._bar = ""
        self._shown = 0.0

    def hear(self, message: Message) -> None:
        if "calls" in message:
            self._show(message["calls"], message["spent"], message["budget"])
            if self._callback:
                if _is_true(self._callback(self._choices.rows(message["row"])[0])):
                    self._link.send({"method": "drain"})
                self._return(0, {})
        elif message["workers"] == 1 and not self._executor:
            self._return(message["call"], evaluate(*self._work(message)))
        else:
            self._pool = self._pool or ThreadPoolExecutor(message["workers"])
            self._pool.submit(self._call_apart, message)

    def _return(self, call: int, reply: Message) -> None:
        self._link.send({"method": "return", "id": call, **reply})

    def _work(self, call: Message) -> tuple[Function, Message, Draws, float]:
        return self._function, self._arguments(call), Draws(f"{call['call']} {call['design']}"), call["timeout"]

    def _arguments(self, call: Message) -> Message:
        """An absent variable is None if the function needs it, and is otherwise left out. So is an input that it does not take."""
        arguments = {}
        for name, value in (call["design"] | call["inputs"]).items():
            # Python stores the parameter µ as μ.
            spelt = unicodedata.normalize("NFKC", name)
            parameter = self._parameters.get(name) or self._parameters.get(spelt)
            if name in call["inputs"] and not (parameter or self._takes_any):
                continue
            if value is not None or parameter and parameter.default is parameter.empty:
                arguments[parameter.name if parameter else name] = self._choices.own(name, value)
        return arguments

    def _call_apart(self, message: Message) -> None:
        try:
            work = self._work(message)
            reply = self._executor.submit(evaluate_apart, *work).result() if self._executor else evaluate_apart(*work)
        except BaseException as error:  # noqa: BLE001 - in a thread, it would only leave the call unanswered
            reply = unmade(error)
        self._return(message["call"], reply)

    def _show(self, calls: int, spent: float, budget: int) -> None:
        width = 30
        count = f"{calls}/{budget} evaluations" if spent == calls else f"{spent:.1f}/{budget} spent on {calls} evaluations"
        self._bar = f"\r[{'#' * int(width * min(spent / budget, 1)):{width}}] {count}"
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
