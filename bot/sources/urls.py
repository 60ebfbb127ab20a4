"""An article's address: the link to show, and the identity that all its spellings share."""

import re
from functools import lru_cache
from urllib.parse import SplitResult, quote, unquote, urljoin, urlsplit, urlunsplit

from bot.errors import UserError

LONGEST_URL = 2000

_TRACKING = re.compile(
    r"(?:utm|mc|pk|mtm|ns|at|hsa|_hs|itm|oly|__twitter)_\w+|\w*clid|_hs\w+|igsh(?:id)?|mibextid|mkt_tok|_ga|_gl"
    r"|[gw]braid|ref|ref_src|ref_url|referrer|cmpid|cmp|smid|smtyp|ocid|ncid|xtor|wt[._]\w+|share|si|taid|ito"
    r"|guccounter|guce_\w+|cb_rec|_thumbnail_id|amp|_amp|amp_\w+|usqp|outputtype|noamp",
    re.IGNORECASE,
)
_AMP_CACHE = re.compile(
    r"https?://(?:[\w-]+\.cdn\.ampproject\.org/[cv]|(?:www\.)?google\.[a-z.]+/amp)/(s/)?(.+)", re.IGNORECASE
)
_REDIRECTOR = re.compile(
    r"https?://(?:lm?\.facebook\.com/l\.php|(?:www\.)?google\.[a-z.]+/url)\?(?:.*&)?(?:u|q|url)=(http[^&]+).*"
)
_WAYBACK = re.compile(r"https?://web\.archive\.org/web/\d+[a-z_]*/(https?://.+)")
_BARE = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?(?:[/?#]|$)", re.IGNORECASE)
_AMP_PATH = re.compile(r"^/amp(?:html)?(?=/.)|(?<=.)/amp/?$|\.amp(?=\.html?$|$)|(?<=.)/amp(?=/.)")


def _split(url: str) -> SplitResult:
    text = url.strip().strip("<>")
    if _BARE.match(text):
        text = "https://" + text
    if len(text) > LONGEST_URL:
        raise UserError(f"The address is longer than {LONGEST_URL} characters.")
    for _ in range(3):
        if cached := _AMP_CACHE.fullmatch(text):
            text = ("https://" if cached[1] else "http://") + cached[2]
        elif wrapped := _REDIRECTOR.fullmatch(text):
            text = unquote(wrapped[1])
    try:
        parts = urlsplit(text)
        host = (parts.hostname or "").rstrip(".")
        if parts.scheme not in ("http", "https") or not re.fullmatch(r"[\w.:-]+", host):
            raise ValueError
        port = "" if parts.port in (None, {"http": 80, "https": 443}[parts.scheme]) else f":{parts.port}"
        host = f"[{host}]" if ":" in host else host if host.isascii() else host.encode("idna").decode()
    except ValueError:
        raise UserError(f"{url[:100]!r} isn't a web address. Give one that starts with https://.") from None
    kept = [pair for pair in parts.query.split("&") if pair and not _TRACKING.fullmatch(pair.split("=")[0])]
    route = parts.fragment if parts.fragment.startswith(("!", "/")) else ""
    return SplitResult(parts.scheme, host + port, parts.path or "/", "&".join(kept), route)


def is_url(text: str) -> bool:
    try:
        _split(text)
    except UserError:
        return False
    return True


def clean(url: str) -> str:
    """The link to fetch and to cite: no tracking parameters, fragment or login. Raises `UserError`."""
    return re.sub(
        r'[\s\x00-\x1f\x7f<>"\ud800-\udfff]', lambda c: quote(c[0], errors="replace"), urlunsplit(_split(url))
    )


def joined(base: str, link: str) -> str:
    """A link found on the page at `base`, cleaned; empty if it leads to no web address."""
    try:
        return clean(urljoin(base, link.strip())) if link.strip() else ""
    except (ValueError, UserError):
        return ""


@lru_cache(maxsize=4096)
def canonical(url: str) -> str:
    """The identity of a page, the same across http and https, `www.`, AMP and tracking parameters.

    It is for comparing, and may not load: cite `clean(url)`. Raises `UserError` for what isn't an address.
    """
    archived = _WAYBACK.fullmatch(url.strip())
    parts = _split(archived[1] if archived else url)
    path = _AMP_PATH.sub("", re.sub("/{2,}", "/", parts.path))
    path = re.sub(r"/index\.(?:html?|php)$", "", path).rstrip("/")
    path = quote(unquote(path, errors="surrogateescape"), safe="/:@!$&'()*+,;=", errors="surrogateescape")
    query = "&".join(sorted(parts.query.split("&")))
    return urlunsplit(("https", _site(parts.netloc), path, query, parts.fragment))


def _site(host: str) -> str:
    return re.sub(r"^(?:(?:www\d?|m|mobile|amp)\.)+(?=[^.]+\.)", "", host)


def site(url: str) -> str:
    """The host without `www.` and the like; empty for what isn't an address."""
    try:
        return urlsplit(canonical(url)).hostname or ""
    except UserError:
        return ""


def same_site(one: str, other: str) -> bool:
    """Whether two addresses are on one host, or one is on a subdomain of the other's."""
    first, second = sorted((site(one), site(other)), key=len)
    return bool(first) and (first == second or second.endswith("." + first))


_PUBLISHERS = {
    "aap.com.au": "AAP",
    "afp.com": "AFP",
    "africacheck.org": "Africa Check",
    "apnews.com": "AP",
    "checkyourfact.com": "Check Your Fact",
    "factcheck.org": "FactCheck.org",
    "fullfact.org": "Full Fact",
    "leadstories.com": "Lead Stories",
    "politifact.com": "PolitiFact",
    "reuters.com": "Reuters",
    "snopes.com": "Snopes",
    "truthorfiction.com": "Truth or Fiction",
    "usatoday.com": "USA Today",
    "washingtonpost.com": "The Washington Post",
}


def publisher_of(url: str) -> str:
    """What to call a publisher that doesn't give its name: a well-known one's own spelling, else its host."""
    host = site(url)
    return _PUBLISHERS.get(host) or _PUBLISHERS.get(host.partition(".")[2], host)
