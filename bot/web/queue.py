"""The list of cases, and adding one."""

import re
from dataclasses import dataclass
from itertools import groupby

from flask import Blueprint, render_template, request

from bot.errors import EXPECTED, UserError
from bot.limits import checked_post
from bot.web import picker
from bot.web.context import Reply, actor, desk, field, go, number, status_of, unchanged
from bot.web.display import PLATFORMS, SOURCES, stamp
from bot.workflow import opening
from bot.workflow.states import NEEDS_A_MEMBER
from storage import cases, queue
from storage.records import State

pages = Blueprint("queue", __name__)

GROUPS_A_PAGE, LINES_A_PAGE, COUNTED = 15, 30, 10_000
_STEPPED_THROUGH = 200


@dataclass(frozen=True)
class Tab:
    label: str
    states: tuple[State, ...]
    ranked: bool = False


TABS = {
    "todo": Tab("To do", (*NEEDS_A_MEMBER, State.LINKED), ranked=True),
    "review": Tab("To review", (State.REVIEW, State.LINKED), ranked=True),
    "open": Tab("Needs an article", (State.OPEN,), ranked=True),
    "outgoing": Tab(
        "Outgoing", (State.APPROVED, State.POSTING, State.HAND_POST, State.FAILED, State.UNKNOWN)
    ),
    "posted": Tab("Posted", (State.POSTED, State.RETRACTED)),
    "closed": Tab("Closed", (State.REJECTED, State.EXPIRED)),
    "all": Tab("All", tuple(State)),
}
_COUNTED_TABS = ("todo", "review", "open", "outgoing")
_SECOND_LOOK = queue.Filter(states=[State.POSTED], with_problem=True)


def _filter(tab: Tab) -> queue.Filter:
    given = request.args
    return queue.Filter(
        states=tab.states,
        words=tuple(given.get("q", "")[:200].split()[:8]),
        platform=given["platform"] if given.get("platform") in PLATFORMS else "",
        source=given["source"] if given.get("source") in SOURCES else "",
        taken_by={"me": (actor(),), "nobody": ("",)}.get(given.get("taken", ""), ()),
        claim_id=number("claim"),
        subject_id=number("post"),
        article_id=number("article"),
        with_problem="problem" in given,
    )


@pages.get("/")
def index() -> Reply:
    name = request.args["tab"] if request.args.get("tab") in TABS else "todo"
    tab, page, batch = TABS[name], max(number("page") or 1, 1), number("batch") or 0
    wanted = _filter(tab)
    grouped = tab.ranked and not (wanted.claim_id or wanted.subject_id)
    with desk().store.read() as db:
        # "#12" can only mean a case, while "12" may be a word of a post.
        if (named := re.fullmatch(r"#([0-9]{1,9})", " ".join(wanted.words))) and cases.get(db, int(named[1])):
            return go("cases.show", case_id=int(named[1]))
        current = stamp(queue.last_change(db))
        if same := unchanged(current):
            return same
        if grouped:
            skip = (page - 1) * GROUPS_A_PAGE
            found = queue.ranked(db, wanted, desk().now(), batch=batch, skip=skip, groups=GROUPS_A_PAGE)
        else:
            found = queue.latest(db, wanted, skip=(page - 1) * LINES_A_PAGE, limit=LINES_A_PAGE)
        has_older = grouped and not found.has_more and queue.has_batch(db, wanted, batch + 1)
        counts = {
            key: queue.count(db, queue.Filter(states=TABS[key].states), most=COUNTED) for key in _COUNTED_TABS
        }
        second_look = queue.count(db, _SECOND_LOOK, most=COUNTED)
    return render_template(
        "queue.html",
        stamp=current,
        tabs=TABS,
        tab=name,
        counts=counts,
        counted=COUNTED,
        second_look=second_look,
        groups=[list(lines) for _, lines in groupby(found.lines, queue.group_key)],
        is_filtered=wanted != queue.Filter(states=tab.states),
        page=page,
        batch=batch,
        has_more=found.has_more,
        has_older=has_older,
    )


def review_order(limit: int) -> list[int]:
    """The cases that this member could approve now, most pressing first."""
    wanted = queue.Filter(states=[State.REVIEW], taken_by=["", actor()], not_endorsed_by=actor())
    with desk().store.read() as db:
        return queue.order(db, wanted, desk().now(), limit=limit)


@pages.get("/review")
def step() -> Reply:
    """Go to the first case to review, or to the one after or before another."""
    ids, after, before = review_order(_STEPPED_THROUGH), number("after"), number("before")
    origin = after or before
    if not ids or ids == [origin]:
        return go("queue.index", "Nothing else waits for your review.")
    index = ids.index(origin) + (1 if after else -1) if origin is not None and origin in ids else 0
    return go("cases.show", case_id=ids[index % len(ids)])


@pages.route("/new", methods=["GET", "POST"])
def new() -> Reply:
    if request.method != "POST":
        return render_template("new.html")
    try:
        post, platform = checked_post(field("post")), field("platform") or "x"
        if platform not in PLATFORMS:
            raise UserError("A reply goes to X or to Mastodon.")
        has_article = picker.is_filled()
        case = opening.add_post(desk(), post, actor=actor(), platform=platform)
    except EXPECTED as error:
        return render_template("new.html", error=str(error)), status_of(error)
    try:
        if has_article:
            picker.link(case.id, revision=None)
    except EXPECTED as error:
        return render_template("new.html", error=f"{error} The post is kept as case {case.id}."), 422
    return go("cases.show", case_id=case.id)
