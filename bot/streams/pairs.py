"""Posts with the replies that answered them with a fact-check, for training FCRG."""

from collections.abc import Iterator

from bot.desk import Desk
from model.records import Verdict
from model.text import HANDLE, is_english
from storage import articles, mentions, streams
from storage.records import Post


def training_pairs(desk: Desk) -> Iterator[dict[str, str]]:
    """As in the paper: English replies that link an article rated true or false, each with its parent.

    Both posts are public on Mastodon, by people who allow indexing. X's terms forbid training on its posts.
    """
    with desk.store.read() as db:
        answers = [
            answer
            for answer in streams.indexable_answers(db)
            if not any(
                mentions.has_stopped(db, "mastodon", post.author_id) for post in (answer.parent, answer.reply)
            )
        ]
        linked = {article_id: articles.get(db, article_id) for article_id in {a.article_id for a in answers}}
    seen = set()
    for answer in reversed(answers):
        article, parent, reply = linked[answer.article_id], answer.parent, answer.reply
        verdicts = {claim.verdict for claim in article.claims} if article else set()
        if not article or verdicts not in ({Verdict.TRUE}, {Verdict.FALSE}) or reply.platform_id in seen:
            continue
        if _usable(parent) and _usable(reply) and not reply.author_is_bot:
            seen.add(reply.platform_id)
            post, text = (HANDLE.sub("@user", each.text) for each in (parent, reply))
            yield {"post": post, "reply": text, "article": article.url, "verdict": verdicts.pop()}


def _usable(post: Post) -> bool:
    """The language that a client declares is often only its default, so the words are read too."""
    declared = post.language.partition("-")[0] in ("", "en")
    return bool(post.text.strip()) and declared and is_english(post.text) and not post.author_refuses_bots
