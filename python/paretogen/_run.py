"""A run: its search, its results and its answers."""

import os
import threading
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, final

from ._calls import Calls, Function, failure, success
from ._link import Link, Message, ParetogenError

if TYPE_CHECKING:
    import pandas

Path = str | os.PathLike[str]
Study = Mapping[str, Any] | Path
Numbers = Mapping[str, float] | None
Values = Mapping[str, float | str] | None
Row = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    """A design that awaits its outputs."""

    id: int
    design: Row


@final
class Run:
    """The run in the file at `path`. Reading and asking it needs no study; `optimize` and `ask` do.

    A study is the path of a study file, or a dict with the same keys. Rows have the columns that the command prints.
    """

    def __init__(self, path: Path, study: Study | None = None) -> None:
        self.path, self._folder = os.path.abspath(path), os.getcwd()
        self._study = dict(study) if isinstance(study, Mapping) else study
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

    def _connect(self) -> Link:
        if self._link is None or not self._link.close.alive:
            self._link = Link(self._folder)
        return self._link

    def _request(self, method: str, calls: Calls | None = None, **fields: Any) -> Any:
        if method in ("optimize", "ask") and self._study is None:
            raise ParetogenError(f"{method} needs the study; give it as Run(path, study)")
        notes: list[str] = []

        def hear(message: Message) -> None:
            if "note" in message:
                notes.append(message["note"])
            elif calls:
                calls.hear(message)

        with self._turn:
            link, answered = self._connect(), False
            try:
                result = link.request({"method": method, "run": self.path, "study": self._study, **fields}, hear)
                answered = True
            except ParetogenError:
                answered = True
                raise
            finally:
                try:
                    if calls:
                        calls.finish()
                finally:
                    if not answered:  # as after Ctrl-C; the command then saves every result and ends
                        link.close()
        for note in notes:
            warnings.warn(note, stacklevel=3)
        return result

    def optimize(self, function: Function, budget: int | None = None, progress: bool = True) -> None:
        """Spends what is left of the budget on the function. See `paretogen.optimize`."""
        self._request("optimize", Calls(self._connect(), function, progress), budget=budget)

    def ask(self, n: int = 1, given: Values = None) -> list[Trial]:
        """Returns n designs to evaluate, or fewer once the budget is spent. Those that an earlier process left untold come first."""
        return [Trial(**trial) for trial in self._request("ask", n=n, given=given)]

    def tell(self, trial: Trial | int, outputs: Mapping[str, Any] | BaseException) -> None:
        """Records a trial's outputs, or the exception that it failed with."""
        result = failure(outputs) if isinstance(outputs, BaseException) else success(outputs)
        self._request("tell", id=trial.id if isinstance(trial, Trial) else trial, **result)

    def history(self) -> list[Row]:
        """Returns every evaluation in order, failures included."""
        return list(self._request("history"))

    def front(self, given: Values = None) -> list[Row]:
        """Returns the feasible designs that no other beats."""
        return list(self._request("front", given=given))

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
        fields = {"best": best, "near": near, "weights": weights, "at_most": at_most, "at_least": at_least}
        return dict(self._request("query", None, given=given, confidence=confidence, **fields)[0])

    def predict(self, design: Mapping[str, Any], *, at_most: Numbers = None, at_least: Numbers = None, given: Values = None) -> Row:
        """Returns what to expect of a design, and its chance of keeping the limits."""
        return dict(self._request("predict", design=dict(design), at_most=at_most, at_least=at_least, given=given)[0])

    def densify(self, n: int, *, given: Values = None, confidence: float | None = None) -> list[Row]:
        """Returns n predicted designs that fill the front's gaps."""
        return list(self._request("densify", n=n, given=given, confidence=confidence))

    def to_pandas(self) -> "pandas.DataFrame":
        """Returns the history as a data frame."""
        import pandas

        return pandas.DataFrame(self.history())


def optimize(function: Function, study: Study, *, out: Path, budget: int | None = None, progress: bool = True) -> Run:
    """Finds the trade-offs of a function, which takes a design as keyword arguments and returns its outputs as a dict.

    Each result is saved in the run file `out` as it arrives, so after Ctrl-C the same call goes on. An exception is a recorded failure.
    """
    run = Run(out, study)
    run.optimize(function, budget, progress)
    return run
