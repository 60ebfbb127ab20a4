"""Adding, correcting and refetching."""

import pytest

from bot.articles import ClaimEdit, add_article, add_pasted, edit_article, peek, refetch, refetch_cited
from bot.articles.importing import import_articles
from bot.errors import Conflict, UserError
from bot.workflow import opening
from model.records import Verdict
from storage import articles, cases, drafts, replies
from storage.records import Reply, State
from tests.intake.conftest import STORY, page, review

PATH = "/fact-check/quill-bicycles"


@pytest.fixture
def article(desk, site):
    return add_article(desk, site.serve(PATH, page(review())), allow_files=False)


def stored(desk):
    with desk.store.read() as db:
        return list(articles.every(db))


def citing(desk, article, state, post="Quill banned bikes!"):
    """A case in some state whose reply quotes the article's second paragraph."""
    case = opening.add_post(desk, post, actor="ida")
    with desk.store.write() as db:
        case = cases.update(db, case.id, claim_id=article.claims[0].id, state=state)
        check = {"status": "supported", "backing": [{"sentence": STORY[1], "passage": STORY[1]}]}
        draft = drafts.add(db, case, desk.now(), text=STORY[1], origin="fcrg", reason=STORY[1], check=check)
        request = {"text": draft.text, "in_reply_to": "", "visibility": "public", "content_warning": ""}
        versions = {"subject_version": 1, "target_version": 1, "article_version": article.version}
        approval = {"approved_by": "ida", "approved_at": desk.now(), "send_after": desk.now()}
        replies.add(db, Reply(case_id=case.id, draft_id=draft.id, **request, **versions, **approval))
    return case.id


def case(desk, case_id):
    with desk.store.read() as db:
        return cases.get(db, case_id)


def test_every_address_of_an_article_gives_the_one_stored_copy(desk, site, article):
    short = site.serve("/s/1", status=301, Location=article.url)
    forward = site.serve("/s/2", f'<meta http-equiv="refresh" content="0;URL={article.url}">')
    light = site.serve("/light/7", page(review(rating="True"), url=article.url))
    for ref in (article.url + "/amp?utm_source=x#1", short, short, forward, light):
        assert add_article(desk, ref, allow_files=False).claims == article.claims
    assert (len(stored(desk)), len(site.hits("/s/1")), len(site.hits(PATH))) == (1, 1, 3)


def test_a_dead_or_blocked_page_gives_one_line_and_stores_nothing(desk, site):
    with pytest.raises(UserError, match="404: there is no such page"):
        add_article(desk, f"http://{site.host}/gone", allow_files=False)
    with pytest.raises(UserError, match=r"403.*paste its text"):
        add_article(desk, site.serve("/walled", status=403), allow_files=False)
    assert stored(desk) == []


def test_peeking_stores_nothing_and_sees_corrections(desk, site, article):
    assert peek(desk, site.serve("/other-story", page(review())), allow_files=False)[0].verdict == "false"
    edit_article(desk, article.id, actor="ida", claims=[ClaimEdit(id=article.claims[0].id, rating="Mixture")])
    assert peek(desk, article.url, allow_files=False)[0].verdict == "mixed"
    assert len(stored(desk)) == 1


def test_an_archives_row_gets_its_text_on_first_use_and_keeps_its_rating(desk, site):
    url = site.serve(PATH, page())
    import_articles(desk, f"url,claim,rating\n{url},Mayor Quill banned bicycles.,False".encode(), name="a")
    assert add_article(desk, url, allow_files=False).text == "\n".join(STORY)
    assert [(c.text, c.rating) for c in refetch(desk, 1).claims] == [
        ("Mayor Quill banned bicycles.", "False")
    ]


def test_an_archives_row_is_usable_when_its_page_is_not(desk, site):
    url = site.serve(PATH, status=403)
    import_articles(desk, f"url,claim,rating\n{url},Owls post letters.,False".encode(), name="a")
    assert [add_article(desk, url, allow_files=False).claims[0].verdict for _ in range(2)] == ["false"] * 2
    assert len(site.requests) == 1


def test_a_refetch_keeps_corrections_and_takes_the_rest(desk, site, article):
    edit = ClaimEdit(id=article.claims[0].id, text="Bikes are outlawed in town.", rating="False")
    edit_article(desk, article.id, actor="ida", title="Our title", text=article.text + "\r\n", claims=[edit])
    site.serve(
        PATH, page(review("Owls fly.", "True"), review(rating="Mixture"), story=STORY[:2], title="New")
    )
    again = refetch(desk, article.id)
    assert (again.title, again.text, again.version) == ("Our title", "\n".join(STORY[:2]), 3)
    assert [(c.text, c.verdict) for c in again.claims] == [(edit.text, "mixed"), ("Owls fly.", "true")]


def test_an_unchanged_page_keeps_its_version(desk, article):
    assert refetch(desk, article.id).version == 1


def test_a_rating_that_the_page_withdraws_is_not_kept(desk, site, article):
    site.serve(PATH, page())
    assert [(c.id, c.verdict) for c in refetch(desk, article.id).claims] == [
        (article.claims[0].id, "unrated")
    ]


def test_a_members_verdict_stands_until_they_change_the_rating(desk, article):
    def verdict_after(**edit):
        edit_article(desk, article.id, actor="ida", claims=[ClaimEdit(id=article.claims[0].id, **edit)])
        return refetch(desk, article.id).claims[0].verdict

    assert verdict_after(verdict=Verdict.MIXED) == "mixed"
    assert verdict_after(rating="Mostly True") == "mostly-true"
    assert verdict_after(rating="Two Crows", verdict=Verdict.MOSTLY_TRUE) == "mostly-true"


def test_an_edit_of_an_older_version_is_refused(desk, article):
    edit_article(desk, article.id, actor="ida", version=1, text="First.")
    with pytest.raises(Conflict):
        edit_article(desk, article.id, actor="bo", version=1, text="Second.")


def test_pasted_text_gives_its_stated_claim_and_outlives_a_refetch(desk, site):
    text = "Claim: Mayor Quill banned bicycles.\r\nRating: Mostly False\r\n\r\nOnly on one pier."
    pasted = add_pasted(desk, url=site.serve(PATH, page(review())), text=text, actor="ida")
    again = refetch(desk, pasted.id)
    assert (again.text, again.title) == (pasted.text, "Did Mayor Quill ban bicycles?")
    assert [(c.text, c.verdict) for c in again.claims] == [("Mayor Quill banned bicycles.", "mostly-false")]


def test_a_rating_added_to_the_config_reaches_stored_claims(desk_with, site):
    url = site.serve(PATH, page(review(rating="Three Crows")))
    for keys, verdict in (({}, "unrated"), ({"ratings": {"three crows": "false"}}, "false"), ({}, "unrated")):
        assert add_article(desk_with(**keys), url, allow_files=False).claims[0].verdict == verdict


@pytest.mark.parametrize(
    ("html", "flagged"),
    [
        (page(review(rating="Mostly True")), "rating changed from False to Mostly True"),
        (
            page(review(), story=[STORY[0], "The minutes show that a ban was proposed.", STORY[2]]),
            "text changed",
        ),
        (page(review(), story=[*STORY, "Correction: a ban was in fact proposed."]), "text changed"),
        (page(review(), story=[*STORY, "Read next: do owls really deliver the mail in Port Elm?"]), ""),
    ],
)
def test_a_change_holds_pending_replies_and_flags_the_posted_ones_it_touches(
    desk, site, clock, article, html, flagged
):
    pending, posted = citing(desk, article, State.APPROVED), citing(desk, article, State.POSTED, "No bikes!")
    site.serve(PATH, html)
    assert refetch_cited(desk) == 0
    clock.advance(hours=25)
    assert refetch_cited(desk) == 1
    assert case(desk, pending).state == State.LINKED
    assert flagged in case(desk, posted).problem if flagged else not case(desk, posted).problem


def test_only_cited_articles_are_refetched(desk, site, clock, article):
    citing(desk, article, State.POSTED)
    add_article(desk, site.serve("/not-cited", page(review())), allow_files=False)
    for days in (2, 100):
        clock.advance(days=days)
        refetch_cited(desk)
        assert (len(site.hits(PATH)), len(site.hits("/not-cited"))) == (2, 1)


@pytest.mark.parametrize(("answer", "held"), [("gone", True), ("moved", True), ("down", False)])
def test_a_failed_refetch_keeps_the_article_and_a_withdrawal_holds_replies(
    desk, site, clock, article, answer, held
):
    pending = citing(desk, article, State.APPROVED)
    other = page(
        review("Owls post letters.", "True"), title="Owls", story=["Owls never carry mail anywhere."]
    )
    status = {"gone": 404, "moved": 302, "down": 503}[answer]
    site.serve(PATH, status=status, Location=site.serve("/owl-story", other))
    for _ in range(2):
        clock.advance(hours=25)
        refetch_cited(desk)
    [kept] = stored(desk)
    assert (kept.text, kept.claims, kept.version) == (article.text, article.claims, 1 + held)
    assert kept.problem
    assert case(desk, pending).state == (State.LINKED if held else State.APPROVED)


def test_an_archives_old_address_is_followed_to_the_moved_page(desk, site):
    moved = site.serve(PATH, page(review("Quill outlawed cycling.", "Pants on Fire")))
    old = site.serve("/2019/old", status=301, Location=moved)
    import_articles(
        desk, f"url,claim,rating\n{old},Posts say the mayor banned bicycles,pants-fire".encode(), name="a"
    )
    found = add_article(desk, old, allow_files=False)
    assert (found.url, found.problem, [c.text for c in found.claims]) == (
        moved,
        "",
        ["Quill outlawed cycling."],
    )
    assert add_article(desk, moved, allow_files=False) == found
