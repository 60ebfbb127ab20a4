"""Import a table of sites and how reliable they are."""

import math
from pathlib import Path

from bot.desk import Desk
from bot.errors import UserError
from model.credibility.reliability import site_of
from model.tables import read_rows
from storage.evidence import save_ratings

_COLUMNS = {
    "site": ["domain", "host", "url", "source", "website"],
    "rating": ["reliability", "score", "quality", "pc1"],
}


def import_ratings(desk: Desk, path: Path | str, *, out_of: float = 1) -> tuple[int, list[str]]:
    """Store each site's rating, from 0 to `out_of`. Gives their number, and a line for each row left out."""
    rated: dict[str, float] = {}
    faults = []
    for row in read_rows(path, _COLUMNS, required=list(_COLUMNS)):
        address, written = (str(row.cells.get(name, "")).strip() for name in _COLUMNS)
        site, rating = site_of(address), _number(written, out_of)
        if row.error:
            fault = row.error
        elif not site:
            fault = f"{address[:60]!r} isn't a site."
        elif address.lower().partition(site)[2].strip("/"):
            # One account's or section's rating must not become that of the whole platform.
            fault = f"{address[:60]!r} is a part of a site, and only whole sites are rated."
        elif not 0 <= rating <= 1:
            fault = f"{written[:20]!r} isn't a number from 0 to {out_of:g}. For another scale, give --out-of."
        else:
            rated[site] = rating
            continue
        faults.append(f"Line {row.line}: {fault}")
        if site and 1 < rating < math.inf:
            # The file has another scale, so its small numbers would be misread too.
            raise UserError(f"{faults[-1]} Nothing was imported.")
    if not rated:
        raise UserError(f"{path} holds no rating. {' '.join(faults[:1])}")
    with desk.store.write() as db:
        save_ratings(db, rated)
    return len(rated), faults


def _number(written: str, out_of: float) -> float:
    try:
        return float(written.replace(",", ".").removesuffix("%")) / (100 if written.endswith("%") else out_of)
    except ValueError:
        return math.nan
