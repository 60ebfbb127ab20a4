"""`factreply queue`: the review desk on the command line."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.groups import queue
from bot.cli.options import As, Platform
from bot.cli.output import Json, emit, note, say, table
from bot.errors import Conflict, UserError

if TYPE_CHECKING:
    from bot.desk import Desk

Id = Annotated[int, typer.Argument(metavar="ID", help="The case's number.")]
_REF = "An article's URL or saved page. `#2` after it picks its second claim."


@dataclass
class _Session:
    desk: Desk
    actor: str
    case_id: int
    as_json: bool

    @property
    def mark(self) -> str:
        """The cursor that holds the revision of the case that this member was last shown."""
        return f"shown:{self.actor}:{self.case_id}"

    def show(self) -> None:
        from bot.summary import describe
        from bot.workflow.as_json import case_json
        from bot.workflow.view import view
        from storage import cursors
        from storage.records import State

        with self.desk.store.write() as db:
            seen = view(db, self.case_id)
            if seen.case.state == State.REVIEW:
                cursors.put(db, self.mark, str(seen.case.revision))
            else:
                cursors.remove(db, self.mark)
            result: Any = (
                case_json(db, self.desk, seen)
                if self.as_json
                else "\n\n".join(describe(db, self.desk, seen, length=600, prefix="factreply queue "))
            )
        (emit if self.as_json else say)(result)

    def draft(self) -> None:
        from bot.workflow.drafting import advance_now
        from bot.workflow.states import load

        advance_now(self.desk, self.case_id, leave_to_daemon=True)
        with self.desk.store.read() as db:
            case = load(db, self.case_id)
        if case.failures:
            raise UserError(f"Case {case.id} is kept. {case.problem}")


@contextmanager
def _acting(case_id: int, member: str | None, as_json: bool) -> Iterator[_Session]:
    """Act on a case as a member, then show it."""
    from bot.desk import open_desk
    from bot.members import acting_member

    desk = open_desk()
    session = _Session(desk, acting_member(desk, member), case_id, as_json)
    yield session
    session.show()


@queue.command()
def add(
    post: Annotated[str, typer.Option(metavar="TEXT|URL", help="The post's text, or its address.")],
    article: Annotated[str, typer.Option(metavar="REF", help=_REF)] = "",
    platform: Annotated[
        Platform, typer.Option(help="Where the reply to a pasted post must fit.")
    ] = Platform.X,
    member: As = None,
    as_json: Json = False,
) -> None:
    """Open a case. Without an article, the store is searched for one."""
    from bot.workflow import opening

    with _acting(0, member, as_json) as s:
        s.case_id = opening.add(s.desk, post, article, actor=s.actor, platform=platform, allow_files=True).id
        s.draft()


@queue.command("list")
def list_cases(
    state: Annotated[
        list[str] | None,
        typer.Option(help="Only this state, or `active` for all that aren't over. May repeat."),
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(min=1, max=2**31, help="The newest so many.", show_default="50, or all with --json"),
    ] = None,
    member: As = None,
    as_json: Json = False,
) -> None:
    """List cases, oldest first."""
    from bot.desk import open_desk
    from bot.summary import clip
    from bot.workflow.as_json import case_json
    from bot.workflow.states import states_named
    from bot.workflow.view import views
    from storage import cases

    desk, states = open_desk(), states_named(state or [])
    limit = limit or (None if as_json else 50)
    rows = []
    with desk.store.read() as db:
        counts = cases.count_by_state(db)
        after = cases.before_newest(db, states, limit) if limit else 0
        while page := views(db, cases.in_states(db, states, after=after, limit=500)):
            after = page[-1].case.id
            for seen in page:
                if as_json:
                    emit(case_json(db, desk, seen))
                else:
                    status = seen.drafts[0].check["status"] if seen.drafts else ""
                    rating = clip(seen.claim.rating, 20) if seen.claim else ""
                    rows.append((seen.case.id, seen.case.state, clip(seen.post_text, 70), rating, status))
    if rows:
        table(("ID", "State", "Post", "Rating", "Check"), rows)
        if (older := sum(counts.get(state, 0) for state in states) - len(rows)) > 0:
            note(f"{older} older cases are not shown; use --limit or --state.")
    elif not as_json:
        say("No cases. Open one with: factreply queue add --post TEXT --article URL")


@queue.command()
def show(case_id: Id, member: As = None, as_json: Json = False) -> None:
    """Show a case with its drafts and checks."""
    with _acting(case_id, member, as_json):
        pass


@queue.command()
def link(
    case_id: Id, ref: Annotated[str, typer.Argument(help=_REF)], member: As = None, as_json: Json = False
) -> None:
    """Link an article to a case, and draft."""
    from bot.workflow import opening

    with _acting(case_id, member, as_json) as s:
        opening.link(s.desk, case_id, ref, actor=s.actor, allow_files=True)
        s.draft()


@queue.command()
def redraft(case_id: Id, member: As = None, as_json: Json = False) -> None:
    """Write and check a case's drafts again."""
    from bot.workflow import drafting

    with _acting(case_id, member, as_json) as s:
        drafting.redraft(s.desk, case_id, actor=s.actor)
        s.draft()


@queue.command()
def rate(case_id: Id, rating: str, member: As = None, as_json: Json = False) -> None:
    """Set the rating of a case's claim, and draft again."""
    from bot.workflow import drafting

    with _acting(case_id, member, as_json) as s:
        drafting.rate(s.desk, case_id, rating, actor=s.actor)
        s.draft()


@queue.command()
def edit(case_id: Id, text: str, member: As = None, as_json: Json = False) -> None:
    """Add your own draft. It is checked, and offered first."""
    from bot.workflow import drafting

    with _acting(case_id, member, as_json) as s:
        drafting.edit(s.desk, case_id, text, actor=s.actor)


@queue.command()
def approve(
    case_id: Id,
    draft: Annotated[
        int | None, typer.Argument(help="The draft's number. By default, the first on offer.")
    ] = None,
    override: Annotated[
        bool, typer.Option("--override", help="Approve a contradicted draft. It is logged.")
    ] = False,
    member: As = None,
    as_json: Json = False,
) -> None:
    """Approve a draft. The bot posts it after the undo window, or you get the text to post."""
    from bot.workflow import decisions
    from bot.workflow.drafting import daemon_is_running
    from storage import cursors
    from storage.records import State

    with _acting(case_id, member, as_json) as s:
        # A draft's number names one text for one version of the post and article, so it needs no more.
        with s.desk.store.read() as db:
            shown = cursors.get(db, s.mark) if draft is None else None
        try:
            revision = int(shown) if shown else None
            seen = decisions.approve(
                s.desk, case_id, draft, actor=s.actor, revision=revision, override=override
            )
        except decisions.NeedsOverride as error:
            raise Conflict(f"{error} To override, add --override.") from None
    if seen.case.state == State.APPROVED and not daemon_is_running(s.desk):
        note("No daemon is running, so the reply waits for `factreply run` or the next `run --once`.")


@queue.command()
def reject(
    case_id: Id,
    reason: Annotated[str, typer.Option(help="Why, for the reports.")] = "",
    member: As = None,
    as_json: Json = False,
) -> None:
    """Close a case without a reply."""
    from bot.workflow import decisions

    with _acting(case_id, member, as_json) as s:
        decisions.reject(s.desk, case_id, actor=s.actor, reason=reason)


@queue.command()
def undo(case_id: Id, member: As = None, as_json: Json = False) -> None:
    """Take back an approval that hasn't gone out."""
    from bot.workflow import decisions

    with _acting(case_id, member, as_json) as s:
        decisions.undo(s.desk, case_id, actor=s.actor)
        s.draft()


@queue.command()
def reopen(case_id: Id, member: As = None, as_json: Json = False) -> None:
    """Bring back a rejected or expired case."""
    from bot.workflow import decisions

    with _acting(case_id, member, as_json) as s:
        decisions.reopen(s.desk, case_id, actor=s.actor)
        s.draft()


@queue.command()
def posted(
    case_id: Id,
    url: Annotated[str, typer.Argument(help="The reply's address.")] = "",
    member: As = None,
    as_json: Json = False,
) -> None:
    """Confirm that you posted the approved reply by hand."""
    from bot.workflow import decisions

    with _acting(case_id, member, as_json) as s:
        decisions.confirm_posted(s.desk, case_id, url, actor=s.actor)


@queue.command()
def retract(case_id: Id, member: As = None, as_json: Json = False) -> None:
    """Delete a posted reply."""
    from bot.posting.retract import retract as delete_reply

    with _acting(case_id, member, as_json) as s:
        delete_reply(s.desk, case_id, actor=s.actor)


@queue.command()
def correct(case_id: Id, text: str, member: As = None, as_json: Json = False) -> None:
    """Open a case that answers a posted reply with a correction."""
    from bot.posting.retract import correct as open_correction

    with _acting(case_id, member, as_json) as s:
        s.case_id = open_correction(s.desk, case_id, text, actor=s.actor).id
