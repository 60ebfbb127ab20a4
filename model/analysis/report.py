"""The study as one HTML page that loads nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from model.analysis.neighbours import Point
from model.analysis.study import Study


class _Mark(NamedTuple):
    y: int
    x: int
    word: str
    group: int
    asked: bool


def _marks(neighbours: Sequence[Sequence[Point]]) -> list[_Mark]:
    """The points in pixels, each moved down until its label covers no other."""
    wanted = [
        _Mark(round(25 + 400 * point.y), round(30 + 740 * point.x), point.word, group, asked=not rank)
        for group, points in enumerate(neighbours)
        for rank, point in enumerate(points)
    ]
    placed: list[_Mark] = []
    for mark in sorted(wanted):
        right = mark.x + 20 + 8 * len(mark.word)
        above = [m.y + 17 for m in placed if m.x < right and mark.x < m.x + 20 + 8 * len(m.word)]
        placed.append(mark._replace(y=max([mark.y, *above])))
    return placed


def render(study: Study, neighbours: Sequence[Sequence[Point]], *, dictionary: str = "") -> str:
    """`dictionary` names the user's LIWC file, if one was used."""
    pages = Environment(
        loader=PackageLoader("model.analysis", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    pages.filters["p"] = lambda p: "< 0.001" if p < 0.001 else f"{p:.3f}"
    pages.filters["percent"] = lambda share, digits=1: f"{share:.{digits}%}"
    return pages.get_template("report.html").render(
        study=study, neighbours=neighbours, marks=_marks(neighbours), dictionary=dictionary
    )
