"""Cases with stored, made-up drafts, so that the page can be tested without the models."""

import itertools
from dataclasses import replace
from datetime import date

from bot.articles import add_pasted
from bot.members import add_member
from bot.workflow import opening
from bot.workflow.decisions import approve
from bot.workflow.drafting import as_json
from bot.workflow.states import load, move
from model.records import Assessment, Backing, Check, Finding, Snippet, TrendPoint
from storage import drafts, replies
from storage.records import Post, State

CLAIM = "Mayor Odile Brandvold banned bicycles in Port Sorrel."
POST = "Mayor Brandvold just BANNED bicycles from the whole of Port Sorrel. Share before they delete this!"
REASONS = (
    "Bicycles remain legal on every public road in Port Sorrel.",
    "The council closed one street to bicycles for four Saturdays, during the autumn market.",
    "Mayor Odile Brandvold has not proposed or signed any ban on bicycles.",
)
URL = "https://harbour.example.org/checks/bicycle-ban"
TEXTS = tuple(f"This isn't true. {reason} Harbour Check rated this claim False: {URL}" for reason in REASONS)


def _snippet(text, source, day, stance):
    url = f"https://{source}/bicycles"
    return Snippet(
        text=text, url=url, source=source, published=day, stance=stance, strength=0.9, reliability=0.7
    )


EVIDENCE = Assessment(
    label="false",
    probability_true=0.06,
    evidence=(
        _snippet(
            "The city clerk says that no such by-law exists.",
            "courier.example.com",
            date(2026, 9, 15),
            "refutes",
        ),
        _snippet(
            "Cyclists rode through the centre as usual.", "radio.example.net", date(2026, 9, 18), "refutes"
        ),
        _snippet(
            "Bikes are now outlawed in Port Sorrel.", "truthwire.example.com", date(2026, 9, 10), "supports"
        ),
    ),
    trend=(
        TrendPoint(day=date(2026, 9, 10), support=0.3, refutation=0),
        TrendPoint(day=date(2026, 9, 15), support=0.3, refutation=0.8),
        TrendPoint(day=date(2026, 9, 18), support=0.3, refutation=1.5),
    ),
)
_numbers = itertools.count(1000)


def check_of(text, status="supported"):
    backing = tuple(Backing(sentence=reason, passage=reason) for reason in REASONS if reason in text)
    finding = Finding(
        kind="unbacked",
        status=status,
        message="No passage backs this sentence.",
        sentence=text,
        passage=REASONS[0],
    )
    return Check(
        status=status,
        backing=backing,
        findings=() if status == "supported" else (finding,),
        assessment=EVIDENCE,
    )


def member(desk, name="Ann", role=None):
    return add_member(desk, name, role=role)


def article(desk, **changes):
    given = {
        "url": URL,
        "title": "No, Port Sorrel has not banned bicycles",
        "publisher": "Harbour Check",
        "published": date(2026, 9, 14),
        "claim": CLAIM,
        "rating": "False",
        "text": "\n".join(["Posts claim that the mayor has banned bicycles in Port Sorrel.", *REASONS]),
    }
    return add_pasted(desk, actor="Ann", **given | changes)


def status(text=POST, **changes):
    """A public Mastodon post that tags the bot."""
    number = str(next(_numbers))
    post = Post(
        platform="mastodon",
        platform_id=number,
        text=text,
        url=f"https://social.example.org/@pat/{number}",
        author_id=f"account-{number}",
        author_handle="pat@social.example.org",
        summons_bot=True,
    )
    return replace(post, **changes)


def open_case(desk, post=None, target=None, source="mention"):
    post = post or status()
    with desk.store.write() as db:
        return opening.open_case(
            db, desk, post, target or post, source=source, platform="x" * (post.platform == "paste")
        ).id


def add_drafts(desk, case_id, texts=TEXTS, status="supported"):
    with desk.store.write() as db:
        case = load(db, case_id)
        case = move(db, desk, case, State.REVIEW, "draft", round=case.round + 1)
        for text in texts:
            reason = next((reason for reason in REASONS if reason in text), "")
            check = as_json(check_of(text, status))
            drafts.add(db, case, desk.now(), text=text, origin="fcrg", reason=reason, check=check)


def linked_case(desk, post=None, target=None, cited=None):
    case_id, claim = open_case(desk, post, target), (cited or article(desk)).claims[0]
    with desk.store.write() as db:
        opening.attach(db, desk, load(db, case_id), claim.id, actor="Ann")
    return case_id


def review_case(desk, post=None, target=None, cited=None, **drafted):
    case_id = linked_case(desk, post, target, cited)
    add_drafts(desk, case_id, **drafted)
    return case_id


def case_of(desk, case_id):
    with desk.store.read() as db:
        return load(db, case_id)


def step(desk, case_id, *states, **values):
    """Move a case as the posting jobs would."""
    with desk.store.write() as db:
        for state in states:
            move(db, desk, load(db, case_id), state, state.value, **values)


def posted_case(desk, post=None, number=1, **reply):

    case_id = review_case(desk, post)
    approve(desk, case_id, number, actor="Ann", revision=None)
    step(desk, case_id, State.POSTING, State.POSTED)
    with desk.store.write() as db:
        sent = {"posted_at": desk.now(), "posted_id": f"reply-{case_id}", "posted_url": f"{URL}/reply"}
        replies.update(db, case_id, **sent | reply)
    return case_id
