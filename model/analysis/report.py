"""The study as one HTML page that loads nothing."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from model.analysis.neighbours import Point
from model.analysis.study import Study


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
    return pages.get_template("report.html").render(study=study, neighbours=neighbours, dictionary=dictionary)
