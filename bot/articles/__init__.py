"""The desk's articles: adding, importing, correcting, and keeping them up to date."""

from bot.articles.adding import add_article, find_article, peek, with_text
from bot.articles.editing import ClaimEdit, add_pasted, edit_article
from bot.articles.refetching import refetch, refetch_cited

__all__ = [
    "ClaimEdit",
    "add_article",
    "add_pasted",
    "edit_article",
    "find_article",
    "peek",
    "refetch",
    "refetch_cited",
    "with_text",
]
