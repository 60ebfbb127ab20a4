"""Whether a post tells a claim's story of another person, place or year.

Encoders barely notice such a swap. The test is strict, as posts are full of names that their claim leaves out:
the draft's check has a more suspicious one, `model.stance.mismatch`.
"""

from difflib import SequenceMatcher

from model.matching.overlap import rarity
from model.particulars import (
    FUNCTION_WORDS,
    MONTHS,
    WEEKDAYS,
    has_name,
    proper_names,
    quantities,
    share,
    stem,
    stems,
    words,
)
from model.pretrained import embed
from model.records import FactCheck
from model.text import sentences

_RELATED = 0.35
_TELLING = 5.2


def conflicts(post: str, article: FactCheck) -> bool:
    claim, topic = article.claim or article.title, f"{article.claim}\n{article.title}"
    return _other_year(post, topic) or _other_name(post, claim, topic)


def swaps_words(post: str, article: FactCheck) -> bool:
    """Whether the post keeps a claim's wording but puts something unrelated in place of one part.

    "Garlic cures Marlow fever" is not "Lemon water cures Marlow fever", while "bikes" for "bicycles" is no swap.
    """
    claim = article.claim or article.title
    claimed, said = _content(claim), _content(_nearest_sentence(post, claim))
    steps = SequenceMatcher(None, [*map(stem, claimed)], [*map(stem, said)], autojunk=False).get_opcodes()
    changes = [step for step in steps if step[0] in ("replace", "delete")]
    if len(changes) != 1:
        return False
    [(_, start, end, first, last)] = changes
    old, new = " ".join(claimed[start:end]), " ".join(said[first:last])
    if len(claimed) - (end - start) < max(2, 0.6 * len(said)):
        return False
    if stems(old) & stems(post) or stems(new) & stems(f"{claim} {article.title}"):
        return False
    # Common words, such as "said" and "called", come and go in any retelling.
    if not all(any(rarity(each) > _TELLING for each in stems(part)) for part in (old, new)):
        return False
    vectors = embed([old, new])
    return bool(vectors[0] @ vectors[1] < _RELATED)


def _content(text: str) -> list[str]:
    return [word for word in words(text) if word not in FUNCTION_WORDS]


def _nearest_sentence(post: str, claim: str) -> str:
    return max(sentences(post), key=lambda each: share(stems(claim), stems(each)), default="")


def _other_year(post: str, topic: str) -> bool:
    given, claimed = ({each.value for each in quantities(t) if each.unit == "year"} for t in (post, topic))
    return bool(given and claimed) and not any(min(claimed) <= year <= max(claimed) for year in given)


def _other_name(post: str, claim: str, topic: str) -> bool:
    missing = _lacking(claim, post)
    if not missing:
        return False
    sentence = _nearest_sentence(post, claim)
    # Capitals are too often the missing name cut short.
    strangers = [name for name in _lacking(sentence, topic) if not name.isupper()]
    for old in missing:
        rest = share(stems(claim) - stems(old), stems(sentence))
        for new in strangers:
            same_sides = len(_neighbours(claim, old) & _neighbours(sentence, new))
            nameless = len(missing) == len(proper_names(claim))
            if same_sides == 2 or (same_sides and rest >= 0.7) or (nameless and len(new.split()) > 1):
                return True
    return False


def _lacking(text: str, other: str) -> list[str]:
    """The names in `text` of which `other` has no word, even inside a handle or a hashtag."""
    joined = "".join(words(other))

    def is_there(word: str) -> bool:
        return word in MONTHS | WEEKDAYS or (len(word) > 3 and word[:5] in joined) or has_name(word, other)

    return [name for name in proper_names(text) if not any(map(is_there, words(name)))]


def _neighbours(text: str, name: str) -> set[tuple[str, str]]:
    """The stems of the content words on each side of a name."""
    before, _, after = ([*map(stem, _content(part))] for part in text.partition(name))
    return {("before", each) for each in before[-1:]} | {("after", each) for each in after[:1]}
