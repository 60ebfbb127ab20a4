"""How far a site can be trusted: its record on rated claims, smoothed towards an imported rating."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

UNKNOWN = 0.5
SMOOTHING = 10
"""The prior counts as this many articles, so that a few can't make or break a site."""


def site_of(url: str) -> str:
    """The host of an address or a bare domain, without `www.`; empty if there is none."""
    found = re.match(r"\s*(?:[a-z]+://)?(?:[^/@\s]*@)?(?:www\d?\.)?([\w-]+(?:\.[\w-]+)+)", url.lower())
    return found[1] if found else ""


def with_parents(site: str) -> Iterator[str]:
    """`news.example.org`, then `example.org`."""
    labels = site.split(".")
    return (".".join(labels[start:]) for start in range(len(labels) - 1))


@dataclass(frozen=True, kw_only=True)
class Reliability:
    """What a desk knows of sites, beyond the shipped record."""

    ratings: Mapping[str, float] = field(default_factory=dict)
    """Imported, from 0 to 1. A rating covers its site's subdomains."""
    records: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """For each site, the articles that sided with the desk's verdict, and all that took a side."""

    def of(self, site: str, assumed: float = UNKNOWN) -> float:
        """The share of a site's articles that support a true claim or refute a false one.

        `assumed` is the prior where no rating was imported.
        """
        right, total = self.records.get(site, (0, 0))
        prior = next((self.ratings[name] for name in with_parents(site) if name in self.ratings), assumed)
        return (right + SMOOTHING * prior) / (total + SMOOTHING)
