"""What a run and a saved model share: a file, the command that reads it, and its answers."""

import os
import threading
from collections.abc import Mapping
from typing import Any, Literal, TypeVar, final

from ._choices import Choices
from ._link import Link, ParetogenError, UnmetError, warn
from ._shown import Row, Rows
from ._study import split

Path = str | os.PathLike[str]
Study = Mapping[str, Any] | Path
Numbers = Mapping[str, float] | None
Values = Mapping[str, Any] | None

_Self = TypeVar("_Self", bound="Answers")


class Answers:
    """A file that the command answers from."""

    # What goes before each method's name on the link.
    _kind = ""

    def __init__(self, path: Path, listed: Choices | None) -> None:
        self.path = os.path.abspath(path)
        self._folder = os.getcwd()
        self._listed = listed
        self._link: Link | None = None
        self._turn = threading.Lock()

    def __repr__(self) -> str:
        return f"paretogen.{type(self).__name__}({self.path!r})"

    def __enter__(self: _Self) -> _Self:  # noqa: PYI019 - Python 3.10 has no Self
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the command. Any later request starts it again."""
        if self._link:
            self._link.close()

    def _request(self, method: str, **fields: Any) -> Any:
        # A Series would otherwise go as a list, without its names.
        fields = {name: dict(value.items()) if hasattr(value, "items") else value for name, value in fields.items()}
        notes: list[str] = []
        with self._turn:
            if self._link is None or not self._link.usable:
                self._link = Link(self._folder)
            result = self._link.request({"method": self._kind + method, "run": self.path, **fields}, notes)
        warn(notes)
        return result

    def _choices(self) -> Choices:
        return self._listed or Choices(self._request("choices"))

    def _rows(self, method: str, design: Values = None, given: Values = None, **fields: Any) -> Rows:
        choices = self._choices()
        try:
            return choices.rows(self._request(method, design=choices.written(design), given=choices.written(given), **fields))
        except UnmetError as error:
            error.closest = choices.rows(error.closest)[0]
            raise

    def query(
        self,
        *,
        best: str | None = None,
        near: Numbers = None,
        weights: Numbers = None,
        at_most: Numbers = None,
        at_least: Numbers = None,
        no_worse_than: Literal["baseline"] | Values = None,
        given: Values = None,
        confidence: float | None = None,
    ) -> Row:
        """Returns the design with a trade-off: give one of best, near and weights. Raises UnmetError if none keeps the limits.

        `no_worse_than` limits every objective but `best` to its value in a design, or in the study's "baseline".
        """
        baseline = isinstance(no_worse_than, str) and no_worse_than == "baseline"
        if not (baseline or no_worse_than is None or hasattr(no_worse_than, "items")):
            raise ParetogenError(f'no_worse_than is {no_worse_than!r}; give "baseline", or a design such as a row of the front')
        design = None if isinstance(no_worse_than, str) else no_worse_than
        limits = {"at_most": at_most, "at_least": at_least, "baseline": baseline}
        return self._rows("query", design, given, best=best, near=near, weights=weights, confidence=confidence, **limits)[0]

    def predict(self, design: Mapping[str, Any], *, at_most: Numbers = None, at_least: Numbers = None, given: Values = None) -> Row:
        """Returns what to expect of a design, and its chance of keeping the limits. A row of the history serves as a design."""
        return self._rows("predict", design, at_most=at_most, at_least=at_least, given=given)[0]

    def by_case(self, design: Mapping[str, Any], *, at_most: Numbers = None, at_least: Numbers = None, given: Values = None) -> Rows:
        """Returns a design's values in each case, at the last level. Each row's `source` says whether it was evaluated or is predicted."""
        return self._rows("by_case", design, at_most=at_most, at_least=at_least, given=given)

    def densify(self, n: int, *, given: Values = None, confidence: float | None = None) -> Rows:
        """Returns n predicted designs that fill the front's gaps."""
        return self._rows("densify", n=n, given=given, confidence=confidence)


@final
class Model(Answers):
    """The models in a file that `Run.fit` or `paretogen fit` wrote. They answer as their run does, without it and without fitting.

    The file keeps the choices that are text, finite numbers, booleans or None. To get other objects back, give the study's dict.
    """

    _kind = "model "

    def __init__(self, path: Path, study: Mapping[str, Any] | None = None) -> None:
        super().__init__(path, None if study is None else split(study)[1])
        self._request("choices")  # a wrong file is refused now

    def design(self, near: Numbers = None, *, given: Values = None) -> Row:
        """Returns the inverse model's own design for some objective values. It is far quicker than `query`, and nothing checks it."""
        choices = self._choices()
        return choices.design(self._request("design", near=near, given=choices.written(given)))
