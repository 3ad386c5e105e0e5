"""A stand-in for a licensed solver: it reads input.dat and writes out.json."""

import json
import os
import sys
from pathlib import Path

LENGTH = 1000.0  # mm


def read(name: str) -> dict[str, list[str]]:
    """Return the cards of an input file by their first word."""
    lines = [line.split() for line in Path(name).read_text().splitlines()]
    return {words[0]: words[1:] for words in lines if words and words[0] != "*"}


def write(result: dict[str, object]) -> None:
    """Write the result file."""
    Path("out.json").write_text(json.dumps(result, indent=2))


def licence_is_free() -> bool:
    """Pretend that the licence server is down once, at the fifth call."""
    marker = Path("../outage-is-over")
    if os.environ["PARETOGEN_ID"] != "5" or marker.exists():
        return True
    marker.touch()
    return False


def main() -> None:
    """Solve the case in the current folder."""
    if not licence_is_free():
        write({"error": "no licence is free", "transient": True})
        sys.exit(1)
    cards = read("input.dat")
    width, height, wall = (float(cards[key][0]) for key in ("WIDTH", "HEIGHT", "WALL"))
    density, modulus = map(float, read("metals.dat")[cards["METAL"][0]])
    # Nobody told the study of this limit, so the search has to learn it.
    if height > 2.5 * width:
        sys.exit("meshing failed: the section is too slender")
    inner_width, inner_height = width - 2 * wall, height - 2 * wall
    area = width * height - inner_width * inner_height
    inertia = (width * height**3 - inner_width * inner_height**3) / 12
    stiffness = 3 * modulus * inertia / LENGTH**3
    write({"mass": density * area * LENGTH, "stiffness": stiffness})


if __name__ == "__main__":
    main()
