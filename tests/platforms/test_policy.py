from hypothesis import given
from hypothesis import strategies as st

from bot.policy import decide
from storage.records import Post

WIDTH = {"public": 2, "unlisted": 1}


def posts(platform):
    return st.builds(
        Post,
        platform=st.just(platform),
        platform_id=st.just("1"),
        text=st.just("The ferry is banned."),
        visibility=st.sampled_from(["public", "unlisted", "private", "direct", "mutuals"]),
        summons_bot=st.booleans(),
        author_refuses_bots=st.booleans(),
    )


def situations(platform):
    flags = dict.fromkeys(
        ("gone", "opted_out", "correction", "x_approved"), st.sampled_from([False, False, True])
    )
    options = st.fixed_dictionaries({**flags, "widest": st.sampled_from(["public", "unlisted", "direct"])})
    return st.tuples(posts(platform), posts(platform), options)


@given(situations("mastodon") | situations("x"))
def test_a_reply_is_never_wider_than_either_post_and_never_for_followers(situation):
    subject, target, options = situation
    decision = decide(subject, target, **options)
    assert decision.visibility in ("public", "unlisted", "direct")
    assert WIDTH.get(decision.visibility, 0) <= min(
        WIDTH.get(post.visibility, 0) for post in (subject, target)
    )
    assert decision.reason


@given(situations("mastodon") | situations("x"))
def test_only_a_deletion_or_a_wish_to_be_left_alone_refuses(situation):
    subject, target, options = situation
    unwanted = (
        options["gone"] or options["opted_out"] or (target.author_refuses_bots and not options["correction"])
    )
    assert (decide(subject, target, **options).how == "refuse") == unwanted


@given(situations("x"))
def test_the_x_api_answers_only_a_public_summons_and_only_once_x_approves(situation):
    subject, target, options = situation
    if decide(subject, target, **options).how == "api":
        assert target.summons_bot and options["x_approved"] and subject.is_public and target.is_public
