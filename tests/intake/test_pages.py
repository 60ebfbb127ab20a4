import csv
from datetime import date
from email.message import EmailMessage

import pytest

from bot.errors import UserError
from bot.sources.fetch import Fetcher
from bot.sources.markup import read_html
from bot.sources.pages import read_ref, read_saved
from tests.intake.conftest import STORY, page, review

URL = "https://harbor.example/fact-check/quill-bicycles"
CLAIM = "Mayor Quill banned bicycles."


def rated(html):
    return [(one.claim, one.rating, one.verdict) for one in read_html(html).fact_checks({})]


def test_a_page_gives_its_details_and_its_main_text():
    found = read_html(page(review(url=URL, datePublished="2024-03-04T23:30:00-08:00")))
    assert (found.url, found.title, found.publisher) == (
        URL,
        "Did Mayor Quill ban bicycles?",
        "Harbor Checks",
    )
    assert (found.published, found.text) == (date(2024, 3, 4), "\n".join(STORY))


MICRODATA = f"""<div itemscope itemtype="https://schema.org/ClaimReview"><span itemprop="claimReviewed">{CLAIM}</span>
    <div itemprop="reviewRating" itemscope itemtype="https://schema.org/Rating">
    <meta itemprop="alternateName" content="False"></div></div>"""


@pytest.mark.parametrize(
    "html",
    [
        page(review()),
        page([review(), review()]),
        page({"@graph": [review(reviewRating={"@id": "#r"}), {"@id": "#r", "alternateName": "False"}]}),
        page(review()).replace('"False"}}', '"False",},}'),
        page(before=MICRODATA),
        page(review(url=URL), review("Owls post letters.", "True", url=URL + "-2"), url=URL),
        page(story=[f"Claim: {CLAIM}", "Rating: False", *STORY]),
        page(before=f"<div><h3>Claim</h3><p>{CLAIM}</p><h3>Rating</h3><span>False</span></div>"),
        page(story=[*STORY, "Our ruling", f"A post said that {CLAIM}", "We rate this claim False."]),
    ],
)
def test_the_claim_and_rating_are_read_in_each_form(html):
    assert rated(html) == [(CLAIM, "False", "false")]


def test_prose_that_starts_like_a_label_is_no_claim():
    assert rated(page(story=["The claim — an old joke — spread again in March.", *STORY])) == [
        ("", "", "unrated")
    ]


def test_several_claims_stay_apart():
    expected = [(CLAIM, "False", "false"), ("Port Elm has a council.", "True", "true")]
    assert rated(page(review(), review("Port Elm has a council.", "True"))) == expected
    labels = [
        f"Claim 1: {CLAIM}",
        *STORY,
        "Verdict: False",
        "Claim 2: Port Elm has a council.",
        "Verdict: True",
    ]
    assert rated(page(story=labels)) == expected


@pytest.mark.parametrize(
    "html",
    [
        page(title="FALSE: Mayor Quill banned bicycles"),
        page(story=[*STORY, "We rate the first claim True.", "We rate the second claim False."]),
        page(story=[*STORY, "Conclusion: it is true that many believed it."]),
        page(
            story=["Rating: True", "Claim: Owls fly.", "Rating: False", "Claim: Owls post letters.", *STORY]
        ),
        page(after="<aside><p>Claim: Mayor Quill banned council minutes.</p><p>Rating: True</p></aside>"),
        page(review(reviewRating={"ratingValue": 5, "bestRating": 5})),
    ],
)
def test_a_verdict_is_never_guessed(html):
    assert {verdict for *_, verdict in rated(html)} == {"unrated"}


@pytest.mark.parametrize(
    "html",
    [
        "",
        "<html><body><p>Hello</p></body></html>",
        page(
            title="Just a moment...",
            story=["Checking your browser before you may continue to this site."] * 5,
        ),
        page(story=[f'<a href="/{n}">{part}</a>' for n, part in enumerate(STORY)]),
        page(review(url=URL + "-1"), review("Owls post letters.", url=URL + "-2"), url=URL),
    ],
)
def test_a_page_without_an_article_is_refused(html):
    with pytest.raises(UserError, match=r"holds no article|list of fact-checks"):
        read_html(html)


@pytest.mark.parametrize("named", ["https://other.example/story", "https://harbor.example/", "/fact-check/"])
def test_a_fetched_page_cannot_take_another_sites_address_or_its_sections(named):
    assert read_html(page(review(), url=named), address=URL).url == URL


def test_a_page_is_read_however_it_was_saved(tmp_path):
    html = page(review("Café “Elm” closed."), url=URL)
    archive = EmailMessage()
    archive["From"] = "<Saved by a browser>"
    archive.add_related(html, subtype="html", cte="quoted-printable")
    for data in (html.encode("utf-8-sig"), html.encode("utf-16"), archive.as_bytes()):
        (tmp_path / "saved").write_bytes(data)
        assert read_saved(tmp_path / "saved") == read_html(html)


def test_only_the_command_line_may_name_a_file(tmp_path):
    (path := tmp_path / "saved.html").write_text(page(review(), url=URL))
    assert read_ref(f"{path}#1", Fetcher(), allow_files=True).url == URL
    for ref in (str(path), path.as_uri()):
        with pytest.raises(UserError, match="isn't a web address"):
            read_ref(ref, Fetcher(), allow_files=False)


def test_every_real_page_gives_its_title_and_text_and_any_claim_review(shared_data):
    for row in csv.DictReader((shared_data / "pages" / "index.csv").read_text().splitlines()):
        found = read_saved(path := shared_data / "pages" / row["file"])
        assert found.url and found.title and len(found.text) > 500, path
        if b"ClaimReview" in path.read_bytes():
            assert found.claims[0].text and found.claims[0].rating, path
    assert read_saved(shared_data / "pages" / "zyte_9e8c9f08.html").claims[0].rating == "Mostly True"
    assert read_saved(shared_data / "pages" / "zyte_b6906ca0.html").claims == ()
