"""Put a draft together: the best lead, reason and frame that fit the platform."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from model.defuse import defuse
from model.drafting import frames
from model.drafting.candidates import CONCLUSION
from model.drafting.choice import Reason, vetted
from model.drafting.frames import Frame
from model.errors import ModelError
from model.fcrg.wording import Wording
from model.reading import tidy
from model.records import Draft, FactCheck, Stance, Voice
from model.text import URL, prose, squeeze

# What each shortfall costs a draft, on the scale of the picker's log-odds.
_NO_LEAD = 0.25
_PER_FRAME_COST = 1.5
_UNNAMED = 6.0
_ROOMY = 200
_OFF_POINT = -2.0
"""A reason worth less than this is more often beside the point than not."""
_SECOND_REASON = 0.3
"""A second sentence is added only when the picker is at least this sure of it."""


def signed(voice: Voice, *parts: str) -> str:
    """The parts of a draft as one line, inside the desk's fixed wording."""
    return squeeze(" ".join([voice.opener, *parts, voice.sign_off, voice.disclosure]))


def _stopped(frame: str) -> str:
    return frame if frame.endswith((".", '?"', '."')) else frame + "."


@dataclass(frozen=True)
class Built:
    draft: Draft
    reason: Reason | None
    frame: Frame
    worth: float
    """The reason's score, less the cost of what had to give way to it."""


def _unused(reasons: list[Reason], chosen: list[Built]) -> list[Reason]:
    taken = [built.reason for built in chosen if built.reason]
    return [reason for reason in reasons if not any(map(reason.repeats, taken))]


@dataclass(frozen=True)
class Writer:
    """Everything about one reply that its drafts share."""

    post: str
    article: FactCheck
    stance: Stance
    fits: Callable[[str], bool]
    voice: Voice

    def drafts(self, reasons: Sequence[Reason], wordings: Sequence[Wording], count: int) -> list[Draft]:
        usable = vetted(self.article, self._promising(reasons, wordings))
        chosen: list[Built] = []
        while len(chosen) < count and (built := self._next(chosen, usable, wordings)):
            chosen.append(built)
        found = [built.draft for built in chosen]
        if chosen and (first := chosen[0].reason):
            # Drafts differ by their reasons, so one borrows another's only with ample room or too little to say.
            roomy = self.fits(found[0].text + " " + "x" * _ROOMY)
            taken = chosen[:1] if roomy or first.only_answers(self.article) else chosen
            found[0] = self._with_second(found[0], first, _unused(usable, taken))
        return found or [self.headline_only()]

    def _next(self, chosen: list[Built], usable: list[Reason], wordings: Sequence[Wording]) -> Built | None:
        """A draft with a new reason; failing a good one, the first's reason in a new frame; then a bare one."""
        fresh = [w for w in wordings if not any(w.lead in built.draft.text for built in chosen)] or wordings
        options = [self.around(reason, fresh, len(chosen)) for reason in _unused(usable, chosen)]
        best = max(filter(None, options), key=lambda built: built.worth, default=None)
        if not chosen or (best and (best.worth > _OFF_POINT or chosen[0].worth < 0)):
            return best or self.around(None, fresh)
        for reason in dict.fromkeys([chosen[0].reason, None]):
            used = [built.frame.words for built in chosen if built.reason is reason]
            # A weak reason is still worth more than none.
            if (reason or not best) and (built := self.around(reason, fresh, 1, unlike=used)):
                return built
        return best

    def _promising(self, reasons: Sequence[Reason], wordings: Sequence[Wording]) -> list[Reason]:
        """The reasons that fit, by their score less the cost of making room."""
        shortest = sorted(wordings, key=lambda wording: len(wording.lead))[:1]
        options = sorted(
            filter(None, (self.around(reason, shortest) for reason in reasons)), key=lambda b: -b.worth
        )
        return [built.reason for built in options if built.reason]

    def _with_second(self, draft: Draft, first: Reason, others: list[Reason]) -> Draft:
        """The draft with a second sentence of reason, where there is room and a good one."""
        if re.search(r"\. It(?:s fact-check| rated| checked)", draft.text):
            return draft
        least = _SECOND_REASON - 1.5 * first.only_answers(self.article)
        for second in others[:4]:
            if (
                second.score < least
                or second.only_answers(self.article)
                or len(first.candidate.sources + second.candidate.sources) > 2
            ):
                continue
            if "answer" in second.candidate.cuts or second.candidate.sources[0].index == CONCLUSION:
                continue
            both = f"{draft.reason} {second.wording(self.article, f'{self.post} {draft.text}')}"
            text = draft.text.replace(draft.reason, both, 1)
            if len(both) <= 300 and self.fits(text):
                return Draft(text=text, origin="fcrg", reason=both)
        return draft

    def around(
        self,
        reason: Reason | None,
        wordings: Sequence[Wording],
        turn: int = 0,
        unlike: Sequence[frozenset[str]] = (),
    ) -> Built | None:
        """The best draft that fits around one reason, in a frame whose words are not among `unlike`."""
        leads: list[tuple[float, Wording | None]] = [
            (0.01 * rank, wording) for rank, wording in enumerate(wordings)
        ]
        # A lead gives way to a better reason, but someone who asked is always thanked.
        leads.append((_NO_LEAD, Wording("Thanks.", "") if self.stance is Stance.ASKS else None))
        options = [
            (cost + _PER_FRAME_COST * frame.cost, wording, frame, text)
            for (frame, text), (cost, wording) in product(self._frames(reason, turn), leads)
            if frame.words not in unlike and not (text and text[:-1] in frame.text)
        ]
        for cost, wording, frame, text in sorted(options, key=lambda option: option[0]):
            layouts = self._layouts(wording, frame, text)
            if self.fits(layouts[-1]):
                draft = Draft(
                    text=next(filter(self.fits, layouts)), origin="fcrg", reason=text, bare=not text
                )
                return Built(draft, reason, frame, (reason.score if reason else 0) - cost)
        return None

    def _frames(self, reason: Reason | None, turn: int) -> Iterator[tuple[Frame, str]]:
        """Each frame that suits the post, with the reason as it reads beside that frame."""
        post = prose(self.post)
        named = list(frames.named_frames(self.article))
        if self.stance is Stance.ASSERTS:
            text = reason.wording(self.article, post) if reason else ""
            again = bool(self.article.publisher) and text.startswith(frames.publisher(self.article) + " ")
            # The second draft spells the claim out, for a member who wants that, and so does a bare one.
            handicap = 0.3 if turn == 1 or not reason else 0
            for frame in frames.short_frames(self.article, again=again):
                yield Frame(frame.text, frame.cost + handicap, names_claim=False), text
            named = named if handicap else []
        elif not any(self.fits(self._layouts(None, frame, "")[0]) for frame in named):
            named = [*named, Frame(frames.unnamed_frame(self.article).text, _UNNAMED)]
        for frame in named:
            yield frame, reason.wording(self.article, f"{post} {frame.text}") if reason else ""

    def _layouts(self, wording: Wording | None, frame: Frame, reason: str) -> list[str]:
        """The draft with FCRG's words before the link where they suit, then its shortest form."""
        lead, url = wording.lead if wording else "", frames.link(self.article)
        if not frame.names_claim or not reason:
            return [signed(self.voice, lead, reason, f"{frame.text}: {url}" if url else _stopped(frame.text))]
        endings = [f"{wording.link} {url}", url] if wording and url else [url]
        return [signed(self.voice, lead, _stopped(frame.text), reason, ending) for ending in endings]

    def headline_only(self) -> Draft:
        """The article's own title and link, with no English wording."""
        title = defuse(tidy(URL.sub("", self.article.title)))
        who, url = frames.publisher(self.article), frames.link(self.article)
        # Part of a headline can say the opposite of the whole, so one that doesn't fit is left out.
        heads = [f"{who}: {title}"] * bool(who and title) + [title] * bool(title) + [who, ""] * bool(url)
        for head in heads:
            if self.fits(text := signed(self.voice, head, url)):
                return Draft(text=text, origin="fcrg", bare=True)
        raise ModelError(
            "No draft fits. Shorten the opener, sign-off or disclosure under [voice] in config.toml."
        )
