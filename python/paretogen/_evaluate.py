"""One call of the user's function, in whatever process, and its result as the command takes it."""

import contextlib
import json
import os
import signal
import subprocess
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from concurrent.futures import BrokenExecutor, CancelledError
from typing import Any

from ._draws import Draws
from ._link import Message, plain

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
    if not hasattr(outputs, "items"):
        raise TypeError(f"the outputs are a {type(outputs).__name__}; give a dict of them by name")
    return {"outputs": json.dumps(_keyed(dict(outputs.items())), default=_keep)}


def _keyed(value: Any, outer: tuple[int, ...] = ()) -> Any:
    """Gives text for the keys that JSON refuses, and for a list or a dict within itself."""
    if not isinstance(value, (dict, list, tuple)):
        return value
    if id(value) in outer:
        return "..."
    outer = (*outer, id(value))
    if isinstance(value, dict):
        return {key if isinstance(key, (str, int, float, type(None))) else str(key): _keyed(item, outer) for key, item in value.items()}
    return [_keyed(item, outer) for item in value]


def _keep(value: Any) -> Any:
    """An odd extra output must not cost a result."""
    try:
        return _keyed(plain(value))
    except Exception:  # noqa: BLE001 - its tolist may raise anything
        return repr(value)


def unmade(error: BaseException) -> Message:
    """The reply that stops a run, since the error says nothing of the design."""
    if isinstance(error, BrokenExecutor):
        fix = "If the function can crash its process, give a timeout: each call then has a process of its own, and a crash is a failure of its design"
    elif isinstance(error, CancelledError) or isinstance(error, RuntimeError) and "shutdown" in str(error):
        fix = "The executor has been shut down; keep it open until the run ends, as within its `with` block"
    else:
        fix = "Another process can call only a function that is defined at the top of a module, and a script must start it under `if __name__ == '__main__':`"
    return {"error": f"{type(error).__name__}: {str(error).rstrip('.')}. {fix}", "unmade": True}


def evaluate(function: Function, arguments: Message, draws: Draws, timeout: float) -> Message:
    if timeout:
        return _evaluate_within(function, arguments, draws, timeout)
    draws.part()
    try:
        return success(function(**arguments))
    except Exception as error:  # noqa: BLE001 - any fault of the function is a recorded failure
        return failure(error)


def evaluate_apart(function: Function, arguments: Message, draws: Draws, timeout: float) -> Message:
    """Outside the caller's thread, even an exit is only the end of this call."""
    try:
        return evaluate(function, arguments, draws, timeout)
    except BaseException as error:  # noqa: BLE001
        return failure(error)


def _evaluate_within(function: Function, arguments: Message, draws: Draws, timeout: float) -> Message:
    """Only a process can be stopped whatever it is doing, so the call gets one."""
    import multiprocessing

    replies, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=_serve, args=(function, arguments, draws, sender))
    with replies:
        try:
            with sender:
                process.start()
        except Exception as error:  # noqa: BLE001 - pickling raises all kinds
            return unmade(error)
        try:
            # The time counts once the process has imported what it needs.
            if _receive(replies, process, float("inf")) is None:
                return unmade(RuntimeError("the call's process ended before it began"))
            reply = _receive(replies, process, time.monotonic() + timeout)
            process.join(1 if reply else 0)  # for it to write what it has printed
            if reply is None and process.is_alive():
                return {"error": f"it took longer than {timeout:g} s", "timed_out": True}
            return reply or {"error": f"its process {_ending(process.exitcode or 0)}", "exit": process.exitcode}
        finally:
            _kill_group(process.pid or 0)
            process.kill()
            process.join()


def _ending(code: int) -> str:
    return f"was ended by a signal: {signal.strsignal(-code)}" if code < 0 else f"exited with the status {code}"


def _receive(replies: Any, process: Any, deadline: float) -> Message | None:
    """Returns None at the deadline, or once the process has ended. The pipe would not show that, since other forks may hold it open."""
    while True:
        last = not process.is_alive() or time.monotonic() >= deadline
        try:
            if replies.poll(0 if last else 0.02):
                return dict(replies.recv())
        except (EOFError, OSError):
            process.join(1)
            return None
        if last:
            return None


def _kill_group(leader: int) -> None:
    """Ends the solvers that a call has started, where the system has groups of processes."""
    if hasattr(os, "killpg"):
        with contextlib.suppress(OSError):  # none is left
            os.killpg(leader, signal.SIGKILL)


def _serve(function: Function, arguments: Message, draws: Draws, sender: Any) -> None:
    if hasattr(os, "setsid"):
        os.setsid()
    threading.Thread(target=_follow_parent, daemon=True).start()
    draws.part()  # before the time counts
    sender.send({})
    sender.send(evaluate_apart(function, arguments, draws, 0))


def _follow_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        _kill_group(os.getpid())
        os._exit(1)
