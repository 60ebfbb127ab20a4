"""The real pipeline and page on made-up cases, in a home that is thrown away afterwards."""

import tempfile
import tomllib
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import track

from bot.articles import add_pasted
from bot.config.settings import Settings
from bot.daemon.schedule import run_forever
from bot.desk import Desk, open_desk
from bot.members import add_member, one_time_link
from bot.workflow import drafting, opening
from model.pretrained import load_all

MEMBER = "demo"


def examples() -> dict[str, list[dict[str, Any]]]:
    """The made-up `posts` and `articles`."""
    return tomllib.loads((files(__name__) / "cases.toml").read_text("utf-8"))


def fill(desk: Desk) -> list[int]:
    """Store the made-up articles, and open a case for each post."""
    made_up = examples()
    for article in made_up["articles"]:
        add_pasted(desk, actor=MEMBER, **article)
    return [
        opening.add(desk, post["text"], post.get("article", ""), actor=MEMBER).id for post in made_up["posts"]
    ]


def _settings(port: int | None) -> Settings:
    """Defaults, and from the environment only the models and the page: never the user's store or accounts."""
    own = Settings()
    if port is None:
        port = own.web.port if "port" in own.web.model_fields_set else 0
    return Settings.model_construct(models=own.models, web=own.web.model_copy(update={"port": port}))


def run_demo(port: int | None, announce: Callable[[str], None]) -> None:
    with tempfile.TemporaryDirectory(prefix="factreply-demo-", ignore_cleanup_errors=True) as home:
        desk = open_desk(Path(home), _settings(port))
        member = add_member(desk, MEMBER)
        load_all()
        for case_id in track(fill(desk), "Drafting and checking", console=Console(stderr=True)):
            drafting.advance(desk, case_id)
        run_forever(desk, lambda running: announce(one_time_link(running, member, "signin")))
