"""Whether a post has another name or year in the place of a claim's."""

from model.particulars import share, stems
from model.records import FactCheck
from model.stance import _other_name, _other_year
from model.text import sentences


def other_particulars(post: str, article: FactCheck) -> str:
    claim, topic = article.claim or article.title, f"{article.claim} {article.title}"
    known = f"{topic} {article.text}"
    nearest = max(sentences(post), key=lambda sentence: share(stems(claim), stems(sentence)), default="")
    return _other_year(nearest, claim, known, article) or _other_name(post, nearest, claim, topic, known)
