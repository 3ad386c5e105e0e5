"""The connection to the paretogen command, which does all the work."""

import contextlib
import functools
import inspect
import json
import numbers
import os
import shutil
import subprocess
import threading
import warnings
import weakref
from collections.abc import Callable
from typing import Any

VERSION = 4
INSTALL = "go install github.com/paretogen/paretogen/cmd/paretogen@latest"

Message = dict[str, Any]


class ParetogenError(Exception):
    """The command refused a request, or could not be started."""


class UnmetError(ParetogenError):
    """No design keeps a query's limits. `closest` is the one that comes nearest."""

    def __init__(self, message: str, closest: Message) -> None:
        super().__init__(message)
        self.closest = closest


def plain(value: Any) -> Any:
    """Lets JSON take paths, and NumPy's numbers and arrays."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        listed = value.tolist()
        if type(listed) is not type(value):
            return listed
        if isinstance(value, numbers.Real):  # a long double, for which Python has no type
            return float(value)
    raise TypeError(f"a {type(value).__name__} cannot be written as JSON")


@functools.cache
def _bundled() -> str | None:
    """Returns the command that was installed with this package, whose folder need not be on the PATH."""
    import importlib.metadata

    site = os.path.dirname(os.path.dirname(__file__))
    for distribution in importlib.metadata.distributions(name="paretogen", path=[site]):
        for file in distribution.files or ():
            if file.name in ("paretogen", "paretogen.exe") and os.path.isfile(str(file.locate())):
                return str(file.locate())
    return shutil.which("paretogen", path=os.path.join(site, "bin"))  # where `pip install --target` moves it


def warn(notes: list[str]) -> None:
    """Names the caller's own line, however deep in this package the request was made."""
    if not notes:
        return
    folders = [os.path.dirname(frame.filename) for frame in inspect.stack(0)]
    level = 1 + next((depth for depth, folder in enumerate(folders) if folder != os.path.dirname(__file__)), 0)
    for note in dict.fromkeys(notes):
        warnings.warn(note, stacklevel=level)


def _finish(process: subprocess.Popen[bytes], owner: int) -> None:
    # The command saves what it has and leaves. The end of its input would not do, since a forked child may hold that open.
    if os.getpid() == owner:
        with contextlib.suppress(OSError, ValueError):
            process.communicate(b'{"method": "quit"}\n')


class Link:
    """One process of the command. Any thread may send, and one at a time may make a request."""

    def __init__(self, folder: str) -> None:
        command = _bundled() or shutil.which("paretogen")
        if command is None:
            raise ParetogenError(f"this package came without the paretogen command, and none is on the PATH; install a wheel, or run `{INSTALL}`")
        # In a session or group of its own it does not get Ctrl-C, which is Python's to handle.
        self._process = subprocess.Popen(
            [os.path.abspath(command), "link"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._sending = threading.Lock()
        self._owner = os.getpid()
        self.close = weakref.finalize(self, _finish, self._process, self._owner)
        assert self._process.stdout
        if self._process.stdout.readline().strip() != b'{"version":%d}' % VERSION:
            self.close()
            raise ParetogenError(f"{command} is of another release than this package; install both anew, the command with `{INSTALL}`")

    @property
    def usable(self) -> bool:
        """A forked child must start a process of its own."""
        return self.close.alive and self._owner == os.getpid()

    def send(self, message: Message) -> None:
        try:
            line = json.dumps(message, default=plain, allow_nan=False, ensure_ascii=False).encode(errors="replace") + b"\n"
        except (TypeError, ValueError) as error:
            raise ParetogenError(f"{message['method']} takes finite numbers, texts, lists and dicts: {error}") from None
        assert self._process.stdin
        with self._sending:
            self._process.stdin.write(line)
            self._process.stdin.flush()

    def request(self, message: Message, notes: list[str], hear: Callable[[Message], None] | None = None) -> Any:
        """Returns the result. Of what comes before it, notes are added to `notes`, and the rest goes to `hear`."""
        try:
            return self._converse(message, notes, hear)
        except ParetogenError:
            raise
        except BaseException:  # as after Ctrl-C, when the reply is still to come
            if hear is None:  # whoever hears calls may have results to send first
                self.close()
            raise

    def _converse(self, message: Message, notes: list[str], hear: Callable[[Message], None] | None) -> Any:
        assert self._process.stdout
        self.send(message)
        while line := self._process.stdout.readline():
            reply = json.loads(line)
            if reply.get("unmet"):
                raise UnmetError(reply["error"], reply["result"])
            if "error" in reply:
                raise ParetogenError(reply["error"])
            if "result" in reply:
                return reply["result"]
            if "note" in reply:
                notes.append(reply["note"])
            elif hear:
                hear(reply)
        self.close()
        raise ParetogenError(f"the paretogen command ended with status {self._process.returncode}; the run file holds every result that it saved")
