"""A run: its search, its results and its answers."""

import contextlib
import inspect
import os
import threading
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, final

from ._calls import Calls, Function, failure, success
from ._choices import Choices, split
from ._identity import identify
from ._link import Link, Message, ParetogenError, UnmetError

if TYPE_CHECKING:
    import pandas

Path = str | os.PathLike[str]
Study = Mapping[str, Any] | Path
Numbers = Mapping[str, float] | None
Values = Mapping[str, Any] | None
Decision = Literal["same", "changed"] | None
Row = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    """A design that awaits its outputs. If you make it otherwise, change `design` before you tell it."""

    id: int
    design: Row


@final
class Run:
    """The run in the file at `path`. Reading and asking it needs no study; `optimize` and `ask` do.

    A study is the path of a study file, or a dict with the same keys. Rows have the columns that the command prints.
    """

    def __init__(self, path: Path, study: Study | None = None) -> None:
        self.path = os.path.abspath(path)
        self._folder = os.getcwd()
        self._study: Study | None = study
        self._listed = None if study is None else Choices({})
        if isinstance(study, Mapping):
            self._study, self._listed = split(study)
        self._link: Link | None = None
        self._turn = threading.Lock()

    def __repr__(self) -> str:
        return f"paretogen.Run({self.path!r})"

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the command. Any later request starts it again."""
        if self._link:
            self._link.close()

    def _request(self, method: str, **fields: Any) -> Any:
        notes: list[str] = []
        with self._turn:
            if self._link is None or not self._link.close.alive:
                self._link = Link(self._folder)
            try:
                result = self._link.request({"method": method, "run": self.path, **fields}, notes)
            except ParetogenError:
                raise
            except BaseException:  # as after Ctrl-C, when the reply is still to come
                self._link.close()
                raise
        _warn(notes)
        return result

    def _searching(self, method: str, simulator: Decision) -> Message:
        """Returns what every request for new designs holds."""
        if self._listed is None:
            raise ParetogenError(f"{method} needs the study; give it as Run(path, study)")
        return {"study": self._study, "choices": self._listed.literals(), "simulator": simulator}

    def _choices(self) -> Choices:
        return self._listed or Choices(self._request("choices"))

    def _rows(self, method: str, design: Values = None, given: Values = None, **fields: Any) -> list[Row]:
        choices = self._choices()
        try:
            rows = self._request(method, design=choices.written(design), given=choices.written(given), **fields)
        except UnmetError as error:
            error.closest = choices.row(error.closest)
            raise
        return [choices.row(row) for row in rows]

    def optimize(self, function: Function, budget: int | None = None, progress: bool = True, *, simulator: Decision = None) -> None:
        """Spends what is left of the budget on the function. See `paretogen.optimize`."""
        request = {"method": "optimize", "run": self.path, "budget": budget, **self._searching("optimize", simulator)}
        before = identify(function)
        notes: list[str] = []
        link = Link(self._folder)  # of its own, so that the run can be read meanwhile
        calls = Calls(link, function, self._choices(), progress)
        try:
            link.request({**request, "function": before}, notes, calls.hear)
        finally:
            try:
                calls.finish()
            finally:
                link.close()
                self._note_writing(before["objects"], identify(function)["objects"])
        _warn(notes)

    def _note_writing(self, before: Mapping[str, str], after: Mapping[str, str]) -> None:
        """What a function changes itself, such as a count of its calls, is no part of it."""
        if written := [name for name in before if after.get(name) != before[name]]:
            with contextlib.suppress(ParetogenError):  # at worst, the next search asks whether the function is the same
                self._request("wrote", written=written)

    def ask(self, n: int = 1, given: Values = None, *, simulator: Decision = None) -> list[Trial]:
        """Returns n designs to evaluate, or fewer once the budget is spent. Those that an earlier process left untold come first."""
        fields = self._searching("ask", simulator)
        choices = self._choices()
        trials = []
        for trial in self._request("ask", n=n, given=choices.written(given), **fields):
            present = {name: value for name, value in trial["design"].items() if value is not None}
            trials.append(Trial(trial["id"], choices.row(present)))
        return trials

    def tell(self, trial: Trial | int, outputs: Mapping[str, Any] | BaseException, *, replace: bool = False) -> None:
        """Records a trial's design and outputs, or the exception that it failed with. With replace, they overrule an earlier result."""
        result = failure(outputs) if isinstance(outputs, BaseException) else success(outputs)
        design = self._choices().written(trial.design) if isinstance(trial, Trial) else None
        self._request("tell", id=_id(trial), design=design, replace=replace, **result)

    def retract(self, *trials: Trial | int, undo: bool = False) -> None:
        """Sets results aside, or withdraws designs that await one. With undo, it takes that back."""
        self._request("retract", ids=[_id(trial) for trial in trials], undo=undo)

    def history(self) -> list[Row]:
        """Returns every evaluation in order, failures included."""
        return self._rows("history")

    def front(self, given: Values = None) -> list[Row]:
        """Returns the feasible designs that no other beats."""
        return self._rows("front", given=given)

    def query(
        self,
        *,
        best: str | None = None,
        near: Numbers = None,
        weights: Numbers = None,
        at_most: Numbers = None,
        at_least: Numbers = None,
        given: Values = None,
        confidence: float | None = None,
    ) -> Row:
        """Returns the design with a trade-off: give one of best, near and weights. Raises UnmetError if none keeps the limits."""
        return self._rows("query", best=best, near=near, weights=weights, at_most=at_most, at_least=at_least, given=given, confidence=confidence)[0]

    def predict(self, design: Mapping[str, Any], *, at_most: Numbers = None, at_least: Numbers = None, given: Values = None) -> Row:
        """Returns what to expect of a design, and its chance of keeping the limits. A row of the history serves as a design."""
        return self._rows("predict", design, at_most=at_most, at_least=at_least, given=given)[0]

    def densify(self, n: int, *, given: Values = None, confidence: float | None = None) -> list[Row]:
        """Returns n predicted designs that fill the front's gaps."""
        return self._rows("densify", n=n, given=given, confidence=confidence)

    def to_pandas(self) -> "pandas.DataFrame":
        """Returns the history as a data frame."""
        import pandas

        return pandas.DataFrame(self.history())


def _id(trial: Trial | int) -> int:
    return trial.id if isinstance(trial, Trial) else trial


def _warn(notes: list[str]) -> None:
    """Names the caller's own line, however deep in this file the request was made."""
    if not notes:
        return
    files = [frame.filename for frame in inspect.stack(0)]
    level = 1 + next((depth for depth, file in enumerate(files) if file != __file__), 0)
    for note in notes:
        warnings.warn(note, stacklevel=level)


def optimize(function: Function, study: Study, *, out: Path, budget: int | None = None, progress: bool = True, simulator: Decision = None) -> Run:
    """Finds the trade-offs of a function, which takes a design as keyword arguments and returns its outputs as a dict.

    Each result is saved in the run file `out` as it arrives, so after Ctrl-C the same call goes on. An exception is a recorded failure.
    After an edit of the function, `simulator` says whether its results are the "same" or have "changed".
    """
    run = Run(out, study)
    run.optimize(function, budget, progress, simulator=simulator)
    return run
