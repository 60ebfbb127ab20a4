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
_SECOND_REASON = 0.3
"""A second sentence is added only when the picker is at least this sure of it."""


def signed(voice: Voice, *parts: str) -> str:
    """The parts of a draft as one line, inside the desk's fixed wording."""
    return squeeze(" ".join([voice.opener, *parts, voice.sign_off, voice.disclosure]))


def _stopped(frame: str) -> str:
    return frame if frame.endswith((".", '?"', '."')) else frame + "."


@dataclass(frozen=True)
class Writer:
    """Everything about one reply that its drafts share."""

    post: str
    article: FactCheck
    stance: Stance
    fits: Callable[[str], bool]
    voice: Voice

    def drafts(self, reasons: Sequence[Reason], wordings: Sequence[Wording], count: int) -> list[Draft]:
        chosen: list[tuple[Reason, Draft]] = []
        usable, spare = vetted(self.article, self._promising(reasons, wordings)), list(wordings)
        left = usable
        while len(chosen) < count and (choice := self._best(left, spare or wordings, len(chosen))):
            chosen.append(choice)
            left = [other for other in left if not other.repeats(choice[0])]
            spare = [wording for wording in spare if wording.lead not in choice[1].text]
        found = [draft for _, draft in chosen]
        if chosen:
            # Drafts differ by their reasons, so one borrows another's only when its own says too little.
            reason, draft = chosen[0]
            others = [other for other in usable if not other.repeats(reason)]
            found[0] = self._with_second(draft, reason, others if reason.only_answers(self.article) else left)
        for turn in range(len(found), count):
            if (bare := self.around(None, spare or wordings, turn)) and bare[1] not in found:
                found.append(bare[1])
                spare = [wording for wording in spare if wording.lead not in bare[1].text]
        return found or [self.headline_only()]

    def _best(
        self, reasons: list[Reason], wordings: Sequence[Wording], turn: int
    ) -> tuple[Reason, Draft] | None:
        built = [(reason, self.around(reason, wordings, turn)) for reason in reasons]
        options = [(reason.score - result[0], reason, result[1]) for reason, result in built if result]
        return max(options, key=lambda option: option[0])[1:] if options else None

    def _promising(self, reasons: Sequence[Reason], wordings: Sequence[Wording]) -> list[Reason]:
        """The reasons that fit, by their score less the cost of making room."""
        shortest = sorted(wordings, key=lambda wording: len(wording.lead))[:1]
        built = [(reason, self.around(reason, shortest)) for reason in reasons]
        options = [(reason.score - result[0], reason) for reason, result in built if result]
        return [reason for _, reason in sorted(options, key=lambda option: -option[0])]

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
        self, reason: Reason | None, wordings: Sequence[Wording], turn: int = 0
    ) -> tuple[float, Draft] | None:
        """The best draft that fits around one reason, with the cost of what had to give way."""
        leads: list[tuple[float, Wording | None]] = [
            (0.01 * rank, wording) for rank, wording in enumerate(wordings)
        ]
        # A lead gives way to a better reason, but someone who asked is always thanked.
        leads.append((_NO_LEAD, Wording("Thanks.", "") if self.stance is Stance.ASKS else None))
        options = [
            (cost + _PER_FRAME_COST * frame.cost, wording, frame, text)
            for (frame, text), (cost, wording) in product(self._frames(reason, turn), leads)
        ]
        for cost, wording, frame, text in sorted(options, key=lambda option: option[0]):
            layouts = self._layouts(wording, frame, text)
            if self.fits(layouts[-1]):
                return cost, Draft(
                    text=next(filter(self.fits, layouts)), origin="fcrg", reason=text, bare=not text
                )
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
        elif not reason or not any(self.fits(self._layouts(None, frame, "")[0]) for frame in named):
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
