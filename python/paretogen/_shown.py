"""Results that show themselves, in a notebook and in a terminal."""

import base64
import html
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas

Row = dict[str, Any]

_MOST_ROWS = 20
_MOST_ELEMENTS = 4


@dataclass(frozen=True)
class Picture:
    """An image in the format "png" or "svg"."""

    data: bytes
    format: str

    def __repr__(self) -> str:
        return f"<a picture, which a notebook shows; plot('front.{self.format}') writes it to a file>"

    def _repr_png_(self) -> bytes | None:
        return self.data if self.format == "png" else None

    def _repr_svg_(self) -> str | None:
        return self.data.decode() if self.format == "svg" else None


@dataclass(frozen=True)
class Explanation:
    """What `paretogen explain` says of a run.

    `importance[output][variable]` is the share of the output's variance that the variable has a part in.
    `fit[output]` is the share that the model accounts for: where it is low, do not trust the importances.
    """

    text: str
    importance: dict[str, dict[str, float]]
    fit: dict[str, float]

    def __repr__(self) -> str:
        return self.text.rstrip()


class Rows(list[Row]):
    """A list of designs with their outputs. A notebook shows it as a table. `units` holds the unit of each column that has one."""

    def __init__(self, rows: Iterable[Row] = (), sized: Sequence[str] = (), units: Mapping[str, str] | None = None, kind: str = "design") -> None:
        super().__init__(rows)
        self.units = dict(units or {})
        self._kind = kind
        self._sized = sized
        self._draw: Callable[[], Picture] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Rows, (list(self), self._sized, self.units, self._kind)

    def to_pandas(self) -> "pandas.DataFrame":
        """Returns the rows as a data frame, with a column for each element of a variable that has a size."""
        import pandas

        def spread(row: Row) -> Row:
            cells = {}
            for name, value in row.items():
                if name not in self._sized:
                    cells[name] = value
                elif value is not None:
                    cells.update({f"{name}[{i}]": element for i, element in enumerate(value)})
            return cells

        return pandas.DataFrame([spread(row) for row in self])

    def _repr_html_(self) -> str:
        columns = [name for name in (self[0] if self else ()) if any(row.get(name) is not None for row in self)]
        ends = _MOST_ROWS // 2
        shown = self if len(self) <= _MOST_ROWS else [*self[:ends], dict.fromkeys(columns, "…"), *self[-ends:]]
        headings = [f"{name} ({self.units[name]})" if name in self.units else name for name in columns]
        lines = ["".join(f"<th>{html.escape(heading)}</th>" for heading in headings)]
        lines += ["".join(f"<td>{html.escape(_short(row.get(name)))}</td>" for name in columns) for row in shown]
        table = "".join(f"<tr>{line}</tr>" for line in lines)
        image = f'<img alt="The front" width="640" src="data:image/png;base64,{base64.b64encode(self._draw().data).decode()}">' if self and self._draw else ""
        return f"{image}<table>{table}</table><p>{self._caption()}</p>"

    def _caption(self) -> str:
        caveat = ". A call has one case and level, and is no result for its design; front() gives those." if self._kind == "call" else ""
        return f"{len(self)} {self._kind}{'' if len(self) == 1 else 's'}{caveat}"


def _short(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.5g}"
    if isinstance(value, list) or getattr(value, "ndim", 0) > 0:
        more = f", … of {len(value)}" if len(value) > _MOST_ELEMENTS else ""
        return f"[{', '.join(_short(element) for element in value[:_MOST_ELEMENTS])}{more}]"
    return "" if value is None else str(value)
