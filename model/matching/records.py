"""The values that go into and come out of matching. Importing this loads no heavy library."""

from dataclasses import dataclass

SHOWN = 5
WORTH_OFFERING = 0.03
"""A match with a lower score is not shown to a member."""


@dataclass(frozen=True, kw_only=True)
class Match:
    """A stored claim, and the probability that its article answers the post."""

    claim_id: int
    url: str
    score: float
    claim: str
    title: str


@dataclass(frozen=True)
class Matches:
    """The best five articles, best first. `confident` is about the first."""

    matches: tuple[Match, ...] = ()
    confident: bool = False

    @property
    def offered(self) -> tuple[Match, ...]:
        """The few that a member should see. When there is none, no stored article fits."""
        return tuple(match for match in self.matches if match.score >= WORTH_OFFERING)
