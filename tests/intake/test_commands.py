import json

import pytest

from tests.intake.conftest import page, review

URL = "https://harbor.example/fact-check/quill-bicycles"


def rows(out):
    return [json.loads(line) for line in out.splitlines()]


@pytest.fixture
def saved(tmp_path):
    (path := tmp_path / "saved page.html").write_text(page(review(), review("Owls fly.", "True"), url=URL))
    return path


def test_an_added_page_prints_a_line_for_each_claim_and_can_be_found(cli, saved):
    status, out, err = cli("articles", "add", saved, "--json")
    assert (status, err) == (0, "")
    assert set(rows(out)[0]) == {
        "url",
        "title",
        "claim",
        "rating",
        "verdict",
        "publisher",
        "published",
        "text",
    }
    assert [row["verdict"] for row in rows(out)] == ["false", "true"]
    for command in (["list"], ["search", "humour", "site"], ["show", URL], ["show", saved], ["show", "1"]):
        assert cli("articles", *command, "--json")[1] == out
        assert "Owls fly." in cli("articles", *command)[1]
    assert rows(cli("articles", "show", URL + "#2", "--json")[1]) == rows(out)[1:]


def test_each_bad_ref_gives_one_line_and_the_good_one_is_kept(cli, saved, site, tmp_path, monkeypatch):
    monkeypatch.setenv("FACTREPLY_FETCH__ALLOW_HOSTS", json.dumps([site.host]))
    bad = [
        f"http://{site.host}/gone",
        site.serve("/blank", "<p>Hi</p>"),
        "missing.html",
        tmp_path,
        "",
        "a" * 300,
    ]
    status, out, err = cli("articles", "add", *bad, saved, "--json")
    assert (status, len(rows(out))) == (1, 2)
    assert [line[:7] for line in err.splitlines()] == ["Error: "] * len(bad)


def test_a_page_without_an_address_can_be_given_one(cli, tmp_path):
    (path := tmp_path / "bare.html").write_text(page(review()))
    assert "--url" in cli("articles", "add", path)[2]
    cli("articles", "edit", path, "--url", URL)
    assert rows(cli("articles", "show", URL, "--json")[1])[0]["url"] == URL


def test_editing_one_of_several_claims_needs_its_number(cli, saved):
    cli("articles", "add", saved)
    assert "Pick one" in cli("articles", "edit", URL, "--rating", "Mixture")[2]
    assert (
        rows(cli("articles", "edit", URL + "#2", "--rating", "Mixture", "--json")[1])[0]["verdict"] == "mixed"
    )


def test_a_blocked_pages_text_can_be_pasted(cli, tmp_path):
    (path := tmp_path / "text.txt").write_text("Owls carry no mail.\nWe rate this claim False.", "utf-16")
    out = cli("articles", "paste", URL, "--text-file", path, "--claim", "Owls post letters", "--json")[1]
    assert [(row["claim"], row["verdict"]) for row in rows(out)] == [("Owls post letters", "false")]


def test_an_import_reports_skipped_rows_and_its_export_loads_again(cli, tmp_path):
    (path := tmp_path / "a.csv").write_text(f"url,claim,rating\n,a,b\n,c,d\n{URL},Owls fly,Three Crows")
    status, out, _ = cli("articles", "import", path)
    assert status == 0 and "Skipped: It has no URL. Lines 2-3." in out and "'Three Crows' (1)" in out
    path.write_text(cli("articles", "list", "--json")[1])
    assert rows(cli("articles", "import", path, "--json")[1])[-1]["unchanged"] == 1


def test_an_import_with_no_usable_row_fails(cli, tmp_path):
    (path := tmp_path / "a.csv").write_text("url,claim\n,Owls fly")
    assert cli("articles", "import", path)[0] == 1
