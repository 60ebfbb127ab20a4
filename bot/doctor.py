"""Live tests of a desk's store, accounts, sources and models. Nothing is posted."""

from collections.abc import Callable, Iterator
from functools import partial

from bot import health
from bot.desk import Desk
from bot.errors import EXPECTED
from bot.platforms.accounts import configured, platform_named
from bot.platforms.protocol import TITLES, Finding
from bot.platforms.x.spend import spend_today
from storage import articles, members


def examine(desk: Desk, *, models: bool = True) -> Iterator[Finding]:
    """Findings as they are made. A part that fails doesn't keep the others from being tested."""
    parts: dict[str, Callable[[], Iterator[Finding]]] = {
        "store": partial(_store, desk),
        **{TITLES[name]: partial(_account, desk, name) for name in TITLES},
        "sources": partial(_sources, desk),
        "evidence": partial(_evidence, desk),
        **({"models": _models} if models else {}),
        "daemon": partial(_daemon, desk),
    }
    for name, part in parts.items():
        try:
            for finding in part():
                yield Finding(f"{name} {finding.name}".strip(), finding.status, finding.detail)
        except EXPECTED as error:
            yield Finding(name, "error", str(error))


def _store(desk: Desk) -> Iterator[Finding]:
    desk.store.verify()
    with desk.store.write() as db:
        stored, team = articles.count(db), members.active(db)
    yield Finding("", "ok", f"{desk.store.name} is writable. Articles: {stored:,}. Members: {len(team)}.")
    if not team:
        yield Finding("members", "warning", "Nobody can approve yet. Run `factreply init`.")


def _account(desk: Desk, name: str) -> Iterator[Finding]:
    if name not in configured(desk):
        yield Finding("", "ok", f"No account is set under [{name}].")
        return
    platform = platform_named(desk, name)
    yield from platform.diagnose()
    with desk.store.read() as db:
        accounts = [account for account in members.all_accounts(db) if account.platform == name]
        spend = spend_today(db, desk)
    if name == "x":
        yield Finding("spend", "ok" if spend.today < spend.budget else "warning", f"{spend}.")
    if not accounts:
        yield Finding(
            "members", "warning", f"Nobody can send commands. Use `members add NAME --{name} ACCOUNT`."
        )
    for account in accounts:
        found = platform.resolve_account(account.address)
        if found is None:
            yield Finding("member", "error", f"{account.address} can't be found. Fix it with `members add`.")
        elif account.account_id not in (None, found.id):
            detail = f"{account.address} now names another account, which can't command the bot."
            yield Finding("member", "error", f"{detail} Give the member's new address with `members add`.")
        elif found.is_bot:
            yield Finding("member", "error", f"{account.address} is marked as a bot, so its DMs are ignored.")
        else:
            yield Finding("member", "ok", f"{account.address} is account {found.id}.")


def _sources(desk: Desk) -> Iterator[Finding]:
    from bot.sources.feeds import read_listing
    from bot.sources.fetch import shown

    settings, fetcher = desk.settings.articles, desk.settings.fetch.fetcher()
    for url in settings.feeds:
        try:
            response = fetcher.get(url, configured=True)
            entries = read_listing(response.body, name=shown(url), base=response.url)
            yield Finding("", "ok", f"{shown(url)} lists {len(entries)} pages.")
        except EXPECTED as error:
            yield Finding("", "error", str(error))
    for host in settings.google_publishers:
        query = {
            "reviewPublisherSiteFilter": host,
            "pageSize": "1",
            "key": settings.google_key.get_secret_value(),
        }
        answer = fetcher.get(settings.google_url, params=query, configured=True).json()
        if isinstance(answer, dict) and answer.get("claims"):
            yield Finding("", "ok", f"Google Fact Check lists {host}.")
        else:
            yield Finding("", "warning", f"Google Fact Check lists nothing from {host}. Check the spelling.")


def _evidence(desk: Desk) -> Iterator[Finding]:
    if desk.settings.evidence.sources:
        from bot.evidence.searching import probe

        for source, problem in probe(desk).items():
            yield Finding(source, "error" if problem else "ok", problem or "It answers.")


def _models() -> Iterator[Finding]:
    from model import pretrained

    pretrained.load_all()
    scores = pretrained.entail([("The ferry runs every day.", "The ferry does not run.")])
    if scores[0].argmax() == pretrained.CONTRADICTION:
        yield Finding("", "ok", "The encoders load, and the entailment model sees a plain contradiction.")
    else:
        yield Finding(
            "", "error", "The entailment model misses a plain contradiction. Check models.entailment."
        )


def _daemon(desk: Desk) -> Iterator[Finding]:
    faults, problems = health.faults(desk).values(), health.problems(desk)
    for line in problems:
        yield Finding("", "error" if line in faults else "warning", line)
    if desk.settings.posting.dry_run:
        yield Finding("", "warning", "posting.dry_run is set, so no reply is sent.")
    elif not problems:
        yield Finding("", "ok", "Nothing has stopped.")
