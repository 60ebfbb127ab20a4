import json
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.articles import ClaimEdit, edit_article
from bot.articles.importing import import_articles
from bot.errors import EXPECTED, UserError
from bot.sources.archives import combine, read_archive
from bot.sources.dates import parse_date
from storage import articles, search
from tests.intake.conftest import review

A, B = "https://harbor.example/bikes", "https://harbor.example/owls"


def load(desk, content, **options):
    text = content if isinstance(content, str) else json.dumps(content)
    return import_articles(desk, text.encode(), name="archive", **options)


def stored(desk):
    with desk.store.read() as db:
        return list(articles.every(db))[::-1]


def claims(desk):
    return [(one.url, claim.text, claim.verdict) for one in stored(desk) for claim in one.claims]


@pytest.mark.parametrize(
    "content",
    [
        f"Link;Statement;Ruling\n{A};Bikes are banned;pants-fire",
        f"claimReview_url,claimReview_claimReviewed,rating_alternateName\n{A},Bikes are banned,False",
        f"text,url,textualRating\nBikes are banned,{A},False",
        f'url,body,body Pt.2\n{A},"Claim: Bikes are ban","ned\nRating: False"',
        [{"url": A, "claim": "Bikes are banned", "rating": "Three Crows", "verdict": "false"}],
        {"@type": "DataFeed", "url": B, "dataFeedElement": [{"item": [review("Bikes are banned", url=A)]}]},
        {"claims": [{"text": "Bikes are banned", "claimReview": [{"url": A, "textualRating": "False"}]}]},
    ],
)
def test_each_kind_of_archive_gives_its_claim_and_can_be_run_again(desk, content):
    assert load(desk, content).outcomes == {"added": 1}
    assert load(desk, content).outcomes == {"unchanged": 1}
    assert claims(desk) == [(A, "Bikes are banned", "false")]


def test_only_hoaxys_fact_checks_are_articles(desk):
    rows = [
        {"canonical_url": A, "title": "Bikes banned!", "site_type": "claim"},
        {"canonical_url": B, "title": "Do owls post letters?", "site_type": "fact_checking"},
    ]
    assert [note.line for note in load(desk, {"status": "OK", "articles": rows}).notes] == [1]
    assert claims(desk) == [(B, "", "unrated")]


def test_each_skipped_row_has_its_reason(desk):
    rows = [
        f"{A},One,False",
        ",Two,True",
        "nonsense,Three,True",
        f"{A}/?utm_source=x,One,False",
        f"{A},Four,True",
    ]
    report = load(
        desk, "\n".join(["url,claim,rating", *rows, f"{B},Five,True", f"{B},Five,False", f"{B},a,b,c"])
    )
    causes = {
        3: "no URL",
        4: "isn't a web address",
        5: "repeats",
        8: "Line 7 rates the same claim",
        9: "4 cells",
    }
    assert {note.line: causes[note.line] in note.reason for note in report.notes} == dict.fromkeys(
        causes, True
    )
    assert claims(desk) == [(A, "One", "false"), (A, "Four", "true"), (B, "Five", "unrated")]


def test_a_rerun_takes_the_files_changes_and_keeps_corrections(desk):
    load(desk, f"url,claim,rating\n{A},Mayor Quill has baned all bikes,False\n{B},Owls post letters,False")
    owls = stored(desk)[1]
    edit_article(desk, owls.id, actor="ida", claims=[ClaimEdit(id=owls.claims[0].id, rating="Unproven")])
    load(desk, f"url,claim,rating\n{A},Mayor Quill has banned all bikes,Mixture\n{B},Owls post letters,True")
    assert claims(desk) == [
        (A, "Mayor Quill has banned all bikes", "mixed"),
        (B, "Owls post letters", "unproven"),
    ]


@pytest.mark.parametrize(
    "written",
    [
        *("2024-3-4", "2024/03/04 10:00", "20240304", "04.03.2024", "4 March 2024", "Mar 4th, 2024", "45355"),
        *("Mon, 04 Mar 2024 23:00:00 -0800", "1709546400", "4 de marzo de 2024"),
    ],
)
def test_a_date_is_read_in_any_clear_spelling(written):
    assert parse_date(written) == date(2024, 3, 4)


@pytest.mark.parametrize(
    "written", ["03/04/2024", "March 2024", "4 March", "2024-13-45", "0001-01-01", "soon"]
)
def test_no_part_of_a_date_is_guessed(written):
    assert parse_date(written) is None


def test_day_and_month_are_told_by_the_column_or_by_the_member(desk):
    table = f"url,claim,date\n{A},One,03/04/2024\n"
    with pytest.raises(UserError, match=r"line 2: the date 03/04/2024 .* --dates"):
        load(desk, table)
    assert stored(desk) == []
    load(desk, table, order="mdy")
    assert stored(desk)[0].published == date(2024, 3, 4)
    load(desk, table + f"{B},Two,25/04/2024")
    assert stored(desk)[0].published == date(2024, 4, 3)


def test_garbled_characters_and_leftover_markup_are_mended(desk):
    load(desk, [{"url": A, "title": "Quill â€” &quot;no&quot;", "text": "<p>One &lt; two.</p><p>Three.</p>"}])
    assert (stored(desk)[0].title, stored(desk)[0].text) == ('Quill — "no"', "One < two.\nThree.")


def test_where_a_claim_appeared_is_kept(desk):
    load(desk, [review(url=A, itemReviewed={"appearance": [{"url": "http://www.rumour.example/bikes/"}]})])
    with desk.store.read() as db:
        assert articles.claims_made_at(db, ["https://rumour.example/bikes"]) == {
            "https://rumour.example/bikes": [1]
        }


KEYS = """@type @id url claim claims date text rating site_type claimReview claimReviewed reviewRating itemReviewed
    appearance author name ratingValue datePublished"""
VALUES = st.recursive(
    st.sampled_from(
        [None, True, 5, 1e300, "", "ClaimReview", A, "http://[", "1/2/3", "99 May 99999999999", "\ud800"]
    ),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=6)
    ),
    max_leaves=12,
)


@settings(max_examples=200)
@given(st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=5))
def test_any_json_row_is_read_skipped_or_refused(row):
    for content in ([row], [review(url=A) | row], [{"url": A} | row]):
        try:
            pages, notes = combine(read_archive(json.dumps(content).encode(), name="archive"))
        except EXPECTED:
            continue
        assert all(page.url == A for page in pages.values()) and all(note.reason for note in notes)


class TestSearch:
    @pytest.fixture(autouse=True)
    def _archive(self, desk):
        rows = [
            ("Port Elm mayor banned bicycles", "The minutes show nothing."),
            ("Port Elm owls deliver letters", "No bicycle is involved."),
            ("Port Elm mayor doubled taxes", ""),
            ("市長禁止自行車", ""),
        ]
        load(
            desk, [{"url": f"{A}-{n}", "claim": claim, "text": text} for n, (claim, text) in enumerate(rows)]
        )

    def find(self, desk, function, query):
        with desk.store.read() as db:
            return function(db, query, limit=10)

    def test_rare_words_weigh_most_and_are_stemmed(self, desk):
        assert self.find(desk, search.search_claims, "owl mayor port")[0] == 2

    def test_the_commonest_words_are_left_out_past_the_budget(self, desk, monkeypatch):
        monkeypatch.setattr(search, "SCORED_HITS", 3)
        assert self.find(desk, search.search_claims, "port owls") == [2]

    def test_a_claim_comes_before_a_mention_in_a_text(self, desk):
        assert self.find(desk, search.search_articles, "bicycle") == [1, 2]
        assert self.find(desk, search.search_articles, "taxes zeppelin") == [3]
        assert self.find(desk, search.search_articles, "自行車") == [4]

    @pytest.mark.parametrize(
        "query", ['"owls', "owls* NOT -", "zzz:owls AND (", "owls'; --\0", "NEAR(owls \ud800"]
    )
    def test_nothing_typed_is_an_operator(self, desk, query):
        assert self.find(desk, search.search_articles, query) == [2]

    def test_the_index_follows_an_edit(self, desk):
        edit = ClaimEdit(id=2, text="Pigeons fly")
        edit_article(desk, 2, actor="ida", title="Harbour post", text="Ferries instead.", claims=[edit])
        queries = ("owls", "involved", "pigeon harbour", "ferry")
        assert [self.find(desk, search.search_articles, query) for query in queries] == [[], [], [2], [2]]


def test_every_real_archive_and_feed_loads(desk, shared_data):
    for folder in ("archives", "snopes-2025", "feeds"):
        for path in sorted((shared_data / folder).rglob("*.*")):
            data = path.read_bytes()
            if data.startswith(b"url\t"):  # Their first thousand rows show as much as all.
                data = b"\n".join(data.splitlines()[:1000])
            report = import_articles(desk, data, name=path.name)
            faults = [
                note for note in report.notes if not ("repeats" in note.reason or "site_type" in note.reason)
            ]
            assert report.outcomes and len(faults) <= 1, path
