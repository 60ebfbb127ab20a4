"""Whatever members do, in whatever order, the promises hold."""

import random
from contextlib import suppress
from itertools import pairwise

import pytest

from bot.errors import UserError
from bot.posting.send import post_due
from bot.posting.settle import settle_unknown
from bot.workflow import decisions, drafting
from bot.workflow.states import NEXT
from storage import audit
from tests.quick import POST, in_review, look, staffed


@pytest.mark.parametrize("seed", range(6))
def test_a_case_gets_at_most_one_reply_and_only_an_approved_one(
    make_desk, mastodon, clock, quick_models, seed
):
    desk, chance = staffed(make_desk(mastodon=mastodon.settings)), random.Random(seed)
    status = mastodon.post("sam", POST)
    case_id, approved = in_review(desk, status.url).case.id, []

    def approve():
        revision = look(desk, case_id).case.revision
        approved.append(decisions.approve(desk, case_id, None, actor="ada", revision=revision).reply.text)

    steps = [
        *[approve, lambda: post_due(desk), lambda: drafting.advance(desk, case_id)] * 2,
        lambda: decisions.undo(desk, case_id, actor="ben"),
        lambda: decisions.reject(desk, case_id, actor="ben"),
        lambda: decisions.reopen(desk, case_id, actor="ben"),
        lambda: drafting.edit(desk, case_id, f"Edit {chance.random()}", actor="ben"),
        lambda: drafting.rate(desk, case_id, chance.choice(["True", "False"]), actor="ben"),
        lambda: mastodon.edit(status, f"{POST} {chance.random()}"),
        lambda: mastodon.fail("POST /api/v1/statuses", chance.choice([429, 502, "dropped", "lost"])),
        lambda: settle_unknown(desk),
        lambda: clock.advance(minutes=chance.choice([1, 20])),
    ]
    for _ in range(200):
        before = len(mastodon.replies_to(status))
        with suppress(UserError):
            chance.choice(steps)()
        assert [reply.text for reply in mastodon.replies_to(status)[before:]] in ([], approved[-1:])
        assert len(mastodon.replies_to(status)) <= 1

    with desk.store.read() as db:
        moves = [entry for entry in audit.entries(db, case_id=case_id) if entry.to_state][::-1]
    assert approved and moves[-1].to_state == look(desk, case_id).case.state
    for earlier, later in pairwise(moves):
        assert earlier.to_state == later.from_state
        assert later.to_state in {later.from_state, *NEXT[later.from_state]}
