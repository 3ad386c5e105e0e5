"""A run: its search and its results."""

import base64
import contextlib
import math
import numbers
import os
import shutil
import tempfile
import weakref
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, final

from ._answers import Answers, Model, Path, Study, Values
from ._calls import Callback, Calls
from ._choices import Choices
from ._evaluate import Function, failure, success
from ._identity import identify
from ._link import Link, Message, ParetogenError, warn
from ._shown import Explanation, Picture, Row, Rows
from ._study import split

if TYPE_CHECKING:
    import pandas

Decision = Literal["same", "changed"] | None
Result = Mapping[str, Any] | BaseException


@dataclass(frozen=True)
class Trial:
    """A design that awaits its outputs. If you make it otherwise, change `design` before you tell it.

    With cases or levels it is one call, and `design` also holds the case's values and the level.
    """

    id: int
    design: Row


@final
class Run(Answers):
    """The run in the file at `path`. Reading and asking it needs no study; `optimize` and `ask` do.

    A study is the path of a study file, or a dict with the same keys. Rows have the columns that the command prints.
    Without a path, the run is in a temporary file that lasts as long as this object.
    """

    def __init__(self, path: Path | None = None, study: Study | None = None) -> None:
        self._discard = None
        if path is None:
            folder = tempfile.mkdtemp(prefix="paretogen-")
            path = os.path.join(folder, "run.db")
            self._discard = weakref.finalize(self, _remove, folder, os.getpid())
        listed = None if study is None else Choices({})
        if isinstance(study, Mapping):
            study, listed = split(study)
        super().__init__(path, listed)
        self._study = study

    def _repr_html_(self) -> str | None:
        try:
            return self.front()._repr_html_()
        except ParetogenError:  # as before the first design, when the plain form is shown
            return None

    def _searching(self, method: str, simulator: Decision) -> Message:
        """Returns what every request for new designs holds."""
        if self._study is None:
            raise ParetogenError(f"{method} needs the study; give it as Run(path, study)")
        return {"study": self._study, "choices": self._choices().literals(), "simulator": simulator}

    def optimize(
        self,
        function: Function,
        budget: int | None = None,
        progress: bool = True,
        *,
        simulator: Decision = None,
        callback: Callback | None = None,
        workers: int | None = None,
        executor: Executor | None = None,
        timeout: float | None = None,
    ) -> None:
        """Spends what is left of the budget on the function. See `paretogen.optimize`."""
        if timeout is not None and not (isinstance(timeout, numbers.Real) and 0 < float(timeout) < math.inf):
            raise ParetogenError(f"timeout is {timeout!r}; give the seconds that one call may take")
        if executor is not None and not hasattr(executor, "submit"):
            raise ParetogenError(f"executor is a {type(executor).__name__}; give one of concurrent.futures, such as ProcessPoolExecutor(4)")
        before = identify(function)
        request = {
            "method": "optimize",
            "run": self.path,
            **self._searching("optimize", simulator),
            "function": before,
            "budget": budget,
            "workers": workers,
            "capacity": getattr(executor, "_max_workers", None),
            "timeout": timeout,
            "rows": callback is not None,
        }
        notes: list[str] = []
        link = Link(self._folder)  # of its own, so that the run can be read meanwhile
        calls = Calls(link, function, self._choices(), progress, callback, executor)
        try:
            link.request(request, notes, calls.hear)
        finally:
            try:
                calls.finish()
            finally:
                link.close()
                self._note_writing(before["objects"], identify(function)["objects"])
        warn(notes)

    def _note_writing(self, before: Mapping[str, str], after: Mapping[str, str]) -> None:
        """What a function changes itself, such as a count of its calls, is no part of it."""
        if written := [name for name in {**before, **after} if after.get(name) != before.get(name)]:
            with contextlib.suppress(ParetogenError):  # at worst, the next search asks whether the function is the same
                self._request("wrote", written=written)

    def _rescue(self) -> None:
        """Keeps a temporary file that holds results, since the caller will never get this object."""
        with contextlib.suppress(ParetogenError), self:
            if self._discard and any(row["status"] == "ok" for row in self.history()):
                self._discard.detach()
                warn([f"The results so far are kept in a temporary file. To go on from them, give out={self.path!r}."])

    def ask(self, n: int = 1, given: Values = None, *, simulator: Decision = None) -> list[Trial]:
        """Returns n designs to evaluate, or fewer once the budget is spent. Those that an earlier process left untold come first."""
        fields = self._searching("ask", simulator)
        choices = self._choices()
        return [Trial(trial["id"], choices.design(trial["design"])) for trial in self._request("ask", n=n, given=choices.written(given), **fields)]

    def tell(self, trial: Trial | int, outputs: Result, *, replace: bool = False) -> None:
        """Records a trial's design and outputs, or the exception that it failed with. With replace, they overrule an earlier result."""
        design = self._choices().written(trial.design) if isinstance(trial, Trial) else None
        self._request("tell", id=_id(trial), design=design, replace=replace, **_result(outputs))

    def add(self, design: Mapping[str, Any], outputs: Result, *, replace: bool = False) -> int:
        """Records the result of a design of your own, which costs none of the budget, and returns its id. Adding it again changes nothing."""
        fields = {} if self._study is None else self._searching("add", None)
        return int(self._request("add", design=self._choices().written(design), replace=replace, **fields, **_result(outputs)))

    def retract(self, *trials: Trial | int, undo: bool = False) -> None:
        """Sets results aside, or withdraws designs that await one. With undo, it takes that back."""
        self._request("retract", ids=[_id(trial) for trial in trials], undo=undo)

    def history(self) -> Rows:
        """Returns every evaluation in order, failures included. With cases or levels each is one call, and no result for its design."""
        return self._rows("history")

    def front(self, given: Values = None) -> Rows:
        """Returns the feasible designs that no other beats, and that have a result in every case at the last level. A notebook shows them with their picture."""
        rows = self._rows("front", given=given)
        rows._draw = None if given else self.plot
        return rows

    def to_pandas(self) -> "pandas.DataFrame":
        """Returns the history as a data frame."""
        return self.history().to_pandas()

    def explain(self) -> Explanation:
        """Says which variables matter to each output, and what the front's designs have in common."""
        return Explanation(**self._request("explain"))

    def plot(self, path: Path | None = None) -> Picture:
        """Draws the front among the other designs, for a notebook to show. With a path that ends in .png or .svg, it also writes that file."""
        kind = "png" if path is None else os.path.splitext(path)[1][1:].lower()
        if kind not in ("png", "svg"):
            raise ParetogenError(f"cannot draw into {path}; give a file that ends in .png or .svg")
        picture = Picture(base64.b64decode(self._request("plot", format=kind)), kind)
        if path is not None:
            with open(path, "wb") as file:
                file.write(picture.data)
        return picture

    def fit(self, path: Path) -> Model:
        """Saves the fitted models in a file that answers on its own, and returns them."""
        self._request("fit", out=os.path.abspath(path))
        model = Model(path)
        model._listed = self._listed
        return model

    def save(self, path: Path) -> None:
        """Copies the run as it is now into a new file, as to keep one that is temporary."""
        self._request("save", out=os.path.abspath(path))


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)


def _id(trial: Trial | int) -> int:
    return trial.id if isinstance(trial, Trial) else trial


def _result(outputs: Result) -> Message:
    return failure(outputs) if isinstance(outputs, BaseException) else success(outputs)


def optimize(
    function: Function,
    study: Study,
    *,
    out: Path | None = None,
    budget: int | None = None,
    progress: bool = True,
    simulator: Decision = None,
    callback: Callback | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    timeout: float | None = None,
) -> Run:
    """Finds the trade-offs of a function, which takes a design as keyword arguments and returns its outputs as a dict.

    Each result is saved in the run file `out` as it arrives, so after Ctrl-C the same call goes on. Without `out`, the file is temporary.
    An exception is a recorded failure. After an edit of the function, `simulator` says whether its results are the "same" or have "changed".

    `callback` is given the row of each evaluation, and ends the run by returning True. `workers` calls run at a time, in threads or
    else in the `executor`. With a `timeout` in seconds, each call has a process of its own, which is killed once it takes longer.
    """
    run = Run(out, study)
    try:
        run.optimize(function, budget, progress, simulator=simulator, callback=callback, workers=workers, executor=executor, timeout=timeout)
    except BaseException:
        run._rescue()
        raise
    return run
