"""Put a draft together: the best lead, reason and frame that fit the platform."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from model.defuse import defuse
from model.drafting import frames
from model.drafting.choice import Reason
from model.drafting.frames import Frame
from model.drafting.grammar import as_sentence
from model.errors import ModelError
from model.fcrg.wording import Wording
from model.reading import tidy
from model.records import Draft, FactCheck, Stance, Voice
from model.text import URL, prose, squeeze

# What each shortfall costs a draft, on the scale of the picker's log-odds.
_NO_LEAD = 0.25
_NO_THANKS = 2.5
_PER_FRAME_COST = 1.5
_UNNAMED = 6.0
_SECOND_REASON = 0.3
"""A second sentence is added only when the picker is at least this sure of it."""
_MOST_VETOED = 5


@dataclass(frozen=True)
class Writer:
    """Everything about one reply that its drafts share."""

    post: str
    article: FactCheck
    stance: Stance
    fits: Callable[[str], bool]
    voice: Voice

    def drafts(self, reasons: Sequence[Reason], wordings: Sequence[Wording], count: int) -> list[Draft]:
        found: list[Draft] = []
        left, spare = list(reasons), list(wordings)
        while len(found) < count and (choice := self._best(left, spare or wordings, len(found))):
            reason, draft = choice
            left = [other for other in left if not other.repeats(reason)]
            found.append(self._with_second(draft, reason, left) if len(found) != 1 else draft)
            spare = [wording for wording in spare if wording.lead not in draft.text]
        for turn in range(len(found), count):
            if (bare := self.around(None, spare or wordings, turn)) and bare[1] not in found:
                found.append(bare[1])
                spare = [wording for wording in spare if wording.lead not in bare[1].text]
        return found or [self.headline_only()]

    def _best(
        self, reasons: list[Reason], wordings: Sequence[Wording], turn: int
    ) -> tuple[Reason, Draft] | None:
        options = []
        for reason in reasons:
            if options and reason.score < max(option[0] for option in options) - 1.5:
                break
            if built := self.around(reason, wordings, turn):
                options.append((reason.score - built[0], reason, built[1]))
        for _, reason, draft in sorted(options, key=lambda option: -option[0])[:_MOST_VETOED]:
            if not reason.opposes(self.article):
                return reason, draft
        return None

    def _with_second(self, draft: Draft, first: Reason, others: list[Reason]) -> Draft:
        """The draft with a second sentence of reason, where there is room and a good one."""
        for second in others[:4]:
            if second.score < _SECOND_REASON or len(first.candidate.sources + second.candidate.sources) > 2:
                continue
            if "answer" in second.candidate.cuts:
                continue
            both = f"{draft.reason} {second.wording(self.article, f'{self.post} {draft.text}')}"
            text = draft.text.replace(draft.reason, both, 1)
            if len(both) <= 300 and self.fits(text) and not second.opposes(self.article):
                return Draft(text=text, origin="fcrg", reason=both)
        return draft

    def around(
        self, reason: Reason | None, wordings: Sequence[Wording], turn: int = 0
    ) -> tuple[float, Draft] | None:
        """The best draft that fits around one reason, with the cost of what had to give way."""
        leads: list[tuple[float, Wording | None]] = [
            (0.01 * rank, wording) for rank, wording in enumerate(wordings)
        ]
        leads.append((_NO_THANKS if self.stance is Stance.ASKS else _NO_LEAD, None))
        options = [
            (cost + _PER_FRAME_COST * frame.cost, wording, frame, text)
            for (frame, text), (cost, wording) in product(self._frames(reason, turn), leads)
        ]
        for cost, wording, frame, text in sorted(options, key=lambda option: option[0]):
            for draft in self._layouts(wording, frame, text):
                if self.fits(draft):
                    return cost, Draft(text=draft, origin="fcrg", reason=text, bare=not text)
        return None

    def _frames(self, reason: Reason | None, turn: int) -> Iterator[tuple[Frame, str]]:
        """Each frame that suits the post, with the reason as it reads beside that frame."""
        post = prose(self.post)
        named = frames.named_frames(self.article)
        if self.stance is Stance.ASSERTS:
            text = reason.wording(self.article, post) if reason else ""
            again = bool(self.article.publisher) and text.startswith(frames.publisher(self.article) + " ")
            # The second draft spells the claim out, for a member who wants that, and so does a bare one.
            handicap = 0.3 if turn == 1 or not reason else 0
            for frame in frames.short_frames(self.article, again=again):
                yield Frame(frame.text, frame.cost + handicap, names_claim=False), text
            named = named if handicap else []
        elif not reason:
            named = [*named, Frame(frames.unnamed_frame(self.article).text, _UNNAMED)]
        for frame in named:
            yield frame, reason.wording(self.article, f"{post} {frame.text}") if reason else ""

    def _layouts(self, wording: Wording | None, frame: Frame, reason: str) -> Iterator[str]:
        lead, url = wording.lead if wording else "", frames.link(self.article)
        if not frame.names_claim or not reason:
            yield self._signed(lead, reason, f"{frame.text}: {url}" if url else as_sentence(frame.text))
            return
        if wording and url:
            yield self._signed(lead, as_sentence(frame.text), reason, wording.link, url)
        yield self._signed(lead, as_sentence(frame.text), reason, url)

    def _signed(self, *parts: str) -> str:
        voice = self.voice
        return squeeze(" ".join([voice.opener, *parts, voice.sign_off, voice.disclosure]))

    def headline_only(self) -> Draft:
        """The article's own title and link, with no English wording."""
        title = defuse(tidy(URL.sub("", self.article.title)))
        who, url = frames.publisher(self.article), frames.link(self.article)
        # Part of a headline can say the opposite of the whole, so one that doesn't fit is left out.
        heads = [f"{who}: {title}"] * bool(who and title) + [title] * bool(title) + [who, ""] * bool(url)
        for head in heads:
            if self.fits(text := self._signed(head, url)):
                return Draft(text=text, origin="fcrg", bare=True)
        raise ModelError(
            "No draft fits. Shorten the opener, sign-off or disclosure under [drafting] in config.toml."
        )
