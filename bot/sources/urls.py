"""An article's address: the link to show, and the identity that all its spellings share."""

import re
from functools import lru_cache
from urllib.parse import SplitResult, quote, unquote, unquote_to_bytes, urljoin, urlsplit, urlunsplit

from bot.errors import UserError

LONGEST_URL = 2000

_TRACKING = re.compile(
    r"(?:utm|mc|mtm|hsa|itm|oly|guce|amp|__twitter)_\w+|\w*clid|_hs\w+|igsh(?:id)?|mibextid|mkt_tok|_ga|_gl|[gw]braid"
    r"|ref_src|ref_url|referrer|cmpid|smid|smtyp|ocid|ncid|xtor|wt[._]\w+|taid|guccounter|cb_rec|_thumbnail_id"
    r"|_?amp|noamp|usqp|outputtype",
    re.IGNORECASE,
)
_OFTEN_TRACKING = re.compile(r"(?:at|ns|pk)_\w+|ref|src|source|via|from|share|si|cmp|ito|rss", re.IGNORECASE)
"""Some sites number their pages with these, so they go only where the path names the page by itself."""
_AMP_CACHE = re.compile(
    r"https?://(?:[\w-]+\.cdn\.ampproject\.org/[cv]|(?:www\.)?google\.[a-z.]+/amp)/(s/)?(.+)", re.IGNORECASE
)
_REDIRECTOR = re.compile(
    r"https?://(?:lm?\.facebook\.com/l\.php|(?:www\.)?google\.[a-z.]+/url)\?(?:.*&)?(?:u|q|url)=(http[^&]+).*"
)
_WAYBACK = re.compile(r"https?://web\.archive\.org/web/\d+[a-z_]*/(https?://.+)")
_BARE = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?(?:[/?#]|$)", re.IGNORECASE)
_AMP_PATH = re.compile(r"^/amp(?:html)?(?=/.)|(?<=.)/amp/?$|\.amp(?=\.html?$|$)|(?<=.)/amp(?=/.)")


def _is_tracking(pair: str, has_slug: bool) -> bool:
    name, _, value = pair.partition("=")
    if _OFTEN_TRACKING.fullmatch(name):
        return has_slug or value.lower() in ("twitter", "facebook", "mastodon", "rss", "email", "newsletter")
    return bool(_TRACKING.fullmatch(name))


def _within_limit(url: str) -> str:
    if len(url) > LONGEST_URL:
        raise UserError(f"The address is longer than {LONGEST_URL} characters.")
    return url


def _split(url: str) -> SplitResult:
    text = _within_limit(url.strip().strip("<>"))
    if _BARE.match(text):
        text = "https://" + text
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
    has_slug = bool(re.search(r"\w-\w[^/.]*(?:\.html?|/(?:amp/?)?)?$", parts.path))
    kept = [pair for pair in parts.query.split("&") if pair and not _is_tracking(pair, has_slug)]
    route = parts.fragment if parts.fragment.startswith(("!", "/")) else ""
    return SplitResult(parts.scheme, host + port, parts.path or "/", "&".join(kept), route)


def is_url(text: str) -> bool:
    try:
        clean(text)
    except UserError:
        return False
    return True


def clean(url: str) -> str:
    """The link to fetch and to cite: no tracking parameters, fragment or login. Raises `UserError`."""
    parts = _split(url)
    # Platforms end a link at a space or at most letters beyond ASCII.
    rest = (quote(part, safe="%/:?#[]@!$&'()*+,;=", errors="replace") for part in parts[2:])
    return _within_limit(urlunsplit((parts.scheme, parts.netloc, *rest)))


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
    parts = _split(archived[1] if archived and is_url(archived[1]) else url)
    path = _AMP_PATH.sub("", re.sub("/{2,}", "/", parts.path))
    path = re.sub(r"/index\.(?:html?|php)$", "", path).rstrip("/")
    query = "&".join(sorted(map(_spelled, parts.query.split("&"))))
    return urlunsplit(("https", _site(parts.netloc), _spelled(path), query, _spelled(parts.fragment)))


def _spelled(part: str) -> str:
    """One spelling of percent escapes."""
    return quote(unquote_to_bytes(part.encode(errors="replace")), safe="/:@!$'()*+,;=")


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
