import json

from tests.audit.articles import BARE

ARTICLE = {"url": BARE.url, "claim": BARE.claim, "rating": BARE.rating, "publisher": BARE.publisher}


def labelled(tmp_path, *rows):
    path = tmp_path / "drafts.jsonl"
    path.write_text("\n".join(json.dumps({"article": ARTICLE} | row) for row in rows))
    return path


def test_statuses_are_counted_by_label(cli, home, tmp_path):
    path = labelled(
        tmp_path,
        {"draft": f"This is false. {BARE.url}", "label": "faithful"},
        {"draft": f"This is true. {BARE.url}", "label": "verdict"},
        {"draft": "This is false.", "label": "link"},
    )
    status, out, _ = cli("eval", "audit", path, "--json")
    assert status == 0
    assert [tuple(json.loads(line).values()) for line in out.splitlines()] == [
        ("faithful", 1, 1, 0, 0),
        ("all spoiled", 2, 0, 1, 1),
        ("link", 1, 0, 1, 0),
        ("verdict", 1, 0, 0, 1),
    ]


def test_a_row_without_a_label_is_named(cli, home, tmp_path):
    status, _, err = cli("eval", "audit", labelled(tmp_path, {"draft": "This is false."}))
    assert status != 0
    assert "line 1: It has no label." in err
