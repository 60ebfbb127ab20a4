import csv
import io
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from model.errors import ModelError
from model.tables import parse_rows

COLUMNS = {"url": ["link"], "claim": []}
CLEAN = [
    {"url": "https://a.example/1", "claim": "Café, “closed”"},
    {"url": "https://a.example/2", "claim": "Two"},
]
TABLE = 'url,claim\nhttps://a.example/1,"Café, “closed”"\nhttps://a.example/2,Two\n'


def read(data, **options):
    return list(parse_rows(data if isinstance(data, bytes) else data.encode(), COLUMNS, **options))


def saved(book):
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        TABLE.encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        TABLE.encode("cp1252"),
        TABLE.replace("\n", "\r"),
        "Our archive, 2024\n\n,,\n" + TABLE.replace("url,claim", " LINK , Claim ") + ",\n",
        "sep=;\nurl;claim\nhttps://a.example/1;Café, “closed”\n\nurl;claim\nhttps://a.example/2;Two",
        "claim\turl\nCafé, “closed”\thttps://a.example/1\nTwo\thttps://a.example/2\n",
        '{"URL": "https://a.example/1", "claim": "Café, “closed”"}\n\n{"link": "https://a.example/2", "Claim": "Two"}',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(data):
    assert [(row.cells, row.error) for row in read(data)] == [(cells, "") for cells in CLEAN]


def test_a_workbook_is_read_past_its_cover_sheet_and_through_its_hyperlinks():
    book = Workbook()
    book.active.append(["Notes on the archive"])
    sheet = book.create_sheet()
    for row in (
        ["Fact-checks"],
        [],
        ["Link", "Claim"],
        ["Read more", 12.0],
        ["x", datetime.fromisoformat("2024-03-04")],
    ):
        sheet.append(row)
    sheet["A4"].hyperlink = "https://a.example/1"
    assert [(row.line, *row.cells.values()) for row in read(saved(book))] == [
        (4, "https://a.example/1", "12"),
        (5, "x", "2024-03-04T00:00:00"),
    ]


def test_stray_quotation_marks_swallow_no_rows():
    rows = read('url\tclaim\n1\t"Owls post letters\n2\tHe is 6 feet 2"\n3\t"Yes," she said\n')
    assert [row.cells["claim"] for row in rows] == [
        '"Owls post letters',
        'He is 6 feet 2"',
        '"Yes," she said',
    ]


def test_a_bad_row_is_named_and_the_others_are_read():
    assert [(row.line, bool(row.error)) for row in read("url,claim\n1,a, b\n2,c\n")] == [
        (2, True),
        (3, False),
    ]
    assert [bool(row.error) for row in read('{"url": "1"}\n{"url": \n[1]\n{"url": "2"}')] == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"claim,rating\na,b\n", "no column named 'url'"),
        (b"url,Claim,claim\n1,a,b\n", "two columns named 'Claim'"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "old or password-protected Excel"),
        (b"PK\x03\x04 cut off", "damaged"),
        (b'[\n  {\n  "url": "1",\n', "isn't valid JSON"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(ModelError, match=cause):
        read(data, required=["url"])


@given(st.lists(st.text('ab ,;|"\né', min_size=1).map(str.strip), max_size=5), st.sampled_from(",;\t|"))
def test_what_a_csv_writer_wrote_comes_back(claims, separator):
    csv.writer(out := io.StringIO(), delimiter=separator).writerows([["url", "claim"], *enumerate(claims)])
    assert [row.cells["claim"] for row in read(out.getvalue())] == claims


@given(st.binary(max_size=60) | st.text('url,claim\t"{}[]:\n\r', max_size=40).map(str.encode))
def test_any_content_gives_rows_or_a_message(data):
    try:
        assert all(row.line > 0 for row in read(b"url," + data) + read(data))
    except ModelError as error:
        assert "\n" not in str(error)


def test_nan_in_json_is_an_empty_cell():
    [row] = parse_rows(b'{"id": NaN, "post": "Hello"}', ["id", "post"])
    assert row.cells == {"id": None, "post": "Hello"}
