import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import UserError
from bot.sources.urls import canonical, clean, is_url

URL = "https://checks.example/fact-check/café-tax"


@pytest.mark.parametrize(
    "spelling",
    [
        "http://WWW.checks.example:80/fact-check/caf%c3%a9-tax/#comments",
        f"{URL}?utm_source=x&fbclid=1&ref=home",
        f"{URL}/amp/",
        f"{URL}?amp=1",
        "https://amp.checks.example/amp/fact-check/café-tax",
        "https://checks-example.cdn.ampproject.org/c/s/checks.example/fact-check/café-tax.amp",
        "https://www.google.com/amp/s/checks.example/fact-check/café-tax",
        "https://l.facebook.com/l.php?u=https%3A%2F%2Fchecks.example%2Ffact-check%2Fcaf%C3%A9-tax&h=1",
        f"https://web.archive.org/web/2020id_/{URL}",
        " checks.example/fact-check/café-tax ",
    ],
)
def test_one_article_has_one_identity(spelling):
    assert canonical(spelling) == canonical(URL)


@pytest.mark.parametrize("pattern", ["?p={}", "story.php?ref={}", "#/story/{}", "{}/amp"])
def test_different_articles_stay_apart(pattern):
    assert len({canonical("https://checks.example/" + pattern.format(number)) for number in (1, 2)}) == 2


def test_the_cited_link_keeps_what_the_site_needs_and_drops_logins():
    assert (
        clean("http://ida:pw@www.checks.example/a b/?id=4&utm_medium=x#top")
        == "http://www.checks.example/a%20b/?id=4"
    )


@pytest.mark.parametrize(
    "text", ["", "javascript:alert(1)", "ftp://a.example/x", "https://", "http://[", "a b"]
)
def test_what_is_no_web_address_is_refused(text):
    with pytest.raises(UserError, match="isn't a web address"):
        canonical(text)


@given(st.text("ab-./?&=#%20é:@ ", max_size=25))
def test_cleaning_keeps_the_identity(rest):
    if is_url(url := "https://checks.example/" + rest):
        assert canonical(clean(url)) == canonical(url)
        assert clean(clean(url)) == clean(url)
