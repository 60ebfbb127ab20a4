"""The one reader of tables as people save them: CSV, TSV, xlsx, JSON Lines and JSON.

The format is told from the content, since names lie (a `.csv` file is often separated by tabs).
"""

import csv
import io
import json
import re
import sys
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from model.errors import ModelError

LARGEST_FILE = 2**30
"""Bytes, and for a workbook also once unpacked."""
HEADER_WITHIN = 30
"""How many filled rows may stand above the header."""
SEPARATORS = ",\t;|"

# Python and pandas write NaN for an empty cell.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)

csv.field_size_limit(LARGEST_FILE)

Columns = Sequence[str] | Mapping[str, Sequence[str]]
"""The fields wanted: their names, or for each name the other headings that it goes by, best first."""
_Record = tuple[int, list[str]]


@dataclass(frozen=True, kw_only=True)
class Row:
    line: int
    """Where the row starts: its line or sheet row, or its position in a JSON list."""
    cells: dict[str, Any] = field(default_factory=dict)
    """The wanted fields that the file has. Text from a table, stripped; any JSON value from JSON."""
    raw: dict[str, Any] = field(default_factory=dict)
    """The whole row under the file's own headings."""
    error: str = ""
    """Why this row can't be used. The rows around it still can."""


@lru_cache(maxsize=1024)
def _folded(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def heading(name: object) -> str:
    """A column's name without what people vary: letter case, spaces and punctuation."""
    return _folded(str(name))


class _Wanted:
    def __init__(self, columns: Columns, required: Sequence[str]) -> None:
        others = columns if isinstance(columns, Mapping) else {}
        self.names = {name: [heading(h) for h in (name, *others.get(name, ()))] for name in columns}
        self.known = set(chain.from_iterable(self.names.values()))
        self.required = required
        self._plans: dict[tuple[str, ...], dict[str, list[str]]] = {}

    def plan(self, keys: Iterable[str]) -> dict[str, list[str]]:
        """For each wanted field, the keys that may hold it."""
        keys = tuple(keys)
        if keys not in self._plans:
            plan = {n: [k for h in hs for k in keys if heading(k) == h] for n, hs in self.names.items()}
            self._plans[keys] = {name: found for name, found in plan.items() if found}
        return self._plans[keys]

    def row(self, line: int, raw: dict[str, Any], error: str = "") -> Row:
        cells = {
            name: next((raw[key] for key in keys if raw[key] not in (None, "")), raw[keys[0]])
            for name, keys in self.plan(raw).items()
        }
        return Row(line=line, cells=cells, raw=raw, error=error)

    def header(self, records: Sequence[_Record]) -> tuple[int, int]:
        """How many wanted fields the likeliest header names, and its position among the records."""
        counts = [len(self.plan(cell for cell in cells if len(cell) < 100)) for _, cells in records]
        best = max(counts, default=0)
        return best, counts.index(best) if counts else 0


def read_rows(source: Path | str, columns: Columns, *, required: Sequence[str] = ()) -> Iterator[Row]:
    """The rows of a file, or of standard input for "-", with `columns` matched by name.

    A fault of the whole file, such as a table that lacks a `required` column, raises `ModelError` before the
    first row. A fault of one row comes as that row's `error`. JSON rows aren't checked for `required`.
    """
    name, data = read_source(source)
    return parse_rows(data, columns, required=required, name=name)


def read_source(source: Path | str) -> tuple[str, bytes]:
    """The name for messages and the content of a file, or of standard input for "-"."""
    name = "Standard input" if str(source) == "-" else str(source)
    try:
        if str(source) == "-":
            data = sys.stdin.buffer.read(LARGEST_FILE + 1)
        else:
            _check_size(Path(source).stat().st_size, name)
            data = Path(source).read_bytes()
    except OSError as error:
        raise ModelError(f"{name} can't be read: {error.strerror}.") from None
    return name, data


def decoded(data: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(data or b" ", user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    return text.lstrip("\ufeff").rstrip("\x1a\x00")


def parse_rows(
    data: bytes, columns: Columns, *, required: Sequence[str] = (), name: str = "The file"
) -> Iterator[Row]:
    """As `read_rows`, for a file's content."""
    _check_size(len(data), name)
    wanted = _Wanted(columns, required)
    if data.startswith(b"PK\x03\x04"):
        return _workbook(data, wanted, name)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ModelError(f"{name} is an old or password-protected Excel file. Save it as plain xlsx or CSV.")
    text = decoded(data)
    if text.count("\x00", 0, 4096) > 3 or text.startswith("%PDF"):
        raise ModelError(f"{name} isn't a table in a known format. Save it as xlsx, UTF-8 CSV or JSON Lines.")
    if not text or text.isspace():
        raise ModelError(f"{name} is empty.")
    if re.match(r"\s*(?:\{|\[\s*[{\]])", text) or name.lower().endswith((".json", ".jsonl", ".ndjson")):
        return _json(text, wanted, name)
    lines = re.findall(r"[^\r\n]*(?:\r+\n|\r|\n)|[^\r\n]+", text)
    separator = max(
        SEPARATORS, key=lambda s: wanted.header(list(islice(_delimited(lines, s), HEADER_WITHIN)))[0]
    )
    return _table(_delimited(lines, separator), wanted, name)


def _check_size(size: int, name: str) -> None:
    if size > LARGEST_FILE:
        raise ModelError(f"{name} is larger than {LARGEST_FILE >> 20} MB. Split it into several files.")


def _delimited(lines: list[str], separator: str) -> Iterator[_Record]:
    start = 0
    while start < len(lines):
        offset = start
        rest = (lines[index] for index in range(offset, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                spanned = lines[start : offset + reader.line_num]
                if separator == "\t" and _are_whole_rows(spanned, len(cells)):
                    raise csv.Error
                if any(cell.strip() for cell in cells):
                    yield start + 1, cells
                start = offset + reader.line_num
            return
        except csv.Error:
            # A quotation mark that was typed, not written by a program, must not swallow the rows below.
            yield start + 1, _Misquoted(_typed(lines[start].rstrip("\r\n"), separator))
            start += 1


def _are_whole_rows(lines: list[str], width: int) -> bool:
    """Whether two stray quotation marks have joined rows of a file that is separated by tabs."""
    return len(lines) > 1 and width > 1 and all(line.count("\t") == width - 1 for line in lines)


class _Misquoted(list[str]):
    """The cells of a line that breaks CSV's rules. They are trusted only if they fit the header exactly."""


def _typed(line: str, separator: str) -> list[str]:
    """The cells of a line in which only the quotation marks that wrap a whole cell are CSV's."""
    cell = re.compile(
        rf'(?:^|(?<=[{separator}]))(?: *"((?:[^"]|"")*)" *|([^{separator}]*))(?=[{separator}]|$)'
    )
    return [match[2] if match[1] is None else match[1].replace('""', '"') for match in cell.finditer(line)]


def _table(records: Iterator[_Record], wanted: _Wanted, name: str) -> Iterator[Row]:
    top = list(islice(records, HEADER_WITHIN))
    found, position = wanted.header(top)
    header = [cell.strip() for cell in top[position][1]] if top else []
    missing = [column for column in wanted.required if column not in wanted.plan(header)]
    if missing or not found:
        needed = " or ".join(repr(column) for column in missing or wanted.names)
        has = ", ".join(repr(cell[:30]) for cell in header[:12])
        raise ModelError(f"{name} has no column named {needed}. Its header row reads: {has or 'nothing'}.")
    headings = [heading(cell) for cell in header]
    for title in header:
        if heading(title) in wanted.known and headings.count(heading(title)) > 1:
            raise ModelError(f"{name} has two columns named {title!r}. Rename or delete one.")

    def rows() -> Iterator[Row]:
        for line, cells in chain(top[position + 1 :], records):
            values = [cell.replace("\r\n", "\n").strip() for cell in cells]
            if values == header:
                continue
            error = ""
            if isinstance(cells, _Misquoted) and len(cells) != len(header):
                error = "The row has a quotation mark that isn't closed, or isn't doubled inside quoted text."
            elif any(values[len(header) :]):
                error = (
                    f"The row has {len(values)} cells and the header {len(header)}. "
                    "Put quotation marks around text that holds the separator."
                )
            values += [""] * (len(header) - len(values))
            yield wanted.row(line, dict(zip(header, values, strict=False)), error)

    return rows()


def _workbook(data: bytes, wanted: _Wanted, name: str) -> Iterator[Row]:
    """The rows of every visible sheet that has the columns. Others hold notes or charts."""
    from openpyxl import load_workbook

    sheets = []
    try:
        _check_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()), name)
        with warnings.catch_warnings(action="ignore"):
            for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()
                    rows = enumerate(([_shown(value) for value in row] for row in sheet.values), 1)
                    records = [(line, cells) for line, cells in rows if any(map(str.strip, cells))]
                    _follow_links(data, sheet.title, records, wanted)
                    sheets.append(records)
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError):
        raise ModelError(f"{name} is damaged or isn't an xlsx workbook. Save it as xlsx or CSV.") from None
    tables, faults = [], []
    for records in sorted(sheets, key=bool, reverse=True):
        try:
            tables.append(_table(iter(records), wanted, name))
        except ModelError as error:
            faults.append(error)
    if not tables:
        raise faults[0] if faults else ModelError(f"{name} is empty.")
    return chain.from_iterable(tables)


def _follow_links(data: bytes, title: str, records: list[_Record], wanted: _Wanted) -> None:
    """In the `url` column, put each hyperlink's target in place of words such as "Read more"."""
    from openpyxl import load_workbook

    position = wanted.header(records[:HEADER_WITHIN])[1]
    header = records[position][1] if records else []
    for column in map(header.index, wanted.plan(header).get("url", ())):
        worded = [
            (line, cells)
            for line, cells in records[position + 1 :]
            if column < len(cells) and cells[column] and not cells[column].startswith("http")
        ]
        if worded and any(
            "worksheets/_rels" in part for part in zipfile.ZipFile(io.BytesIO(data)).namelist()
        ):
            sheet = load_workbook(io.BytesIO(data), data_only=True)[title]  # The quick mode drops links.
            for line, cells in worded:
                link = sheet.cell(line, column + 1).hyperlink
                cells[column] = (link and link.target) or cells[column]


def _shown(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).replace("_x000D_", "")


def _json(text: str, wanted: _Wanted, name: str) -> Iterator[Row]:
    def row(line: int, value: object) -> Row:
        if isinstance(value, dict):
            return wanted.row(line, value)
        return Row(line=line, error="The row isn't a JSON object.")

    def parsed(line: int, content: str) -> Row:
        try:
            return row(line, _DECODER.decode(content.strip().lstrip("\ufeff").removesuffix(",")))
        except (ValueError, RecursionError) as error:
            return Row(line=line, error=f"The line isn't valid JSON: {getattr(error, 'msg', 'too deep')}.")

    try:
        document = _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        lines = [(n, line) for n, line in enumerate(re.split(r"\r\n|\r|\n", text), 1) if line.strip()]
        whole = [line.rstrip().endswith("}") and line.startswith("{") for _, line in lines[:HEADER_WITHIN]]
        if not any(whole) and len(lines) > 1:
            raise ModelError(f"{name} isn't valid JSON: {error}.") from None
        return (parsed(n, line) for n, line in lines if line.strip() not in ("[", "]"))
    return (
        row(n, value) for n, value in enumerate(document if isinstance(document, list) else [document], 1)
    )
