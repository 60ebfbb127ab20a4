"""The example config, made from the settings themselves so that it can't fall behind them.

`python -m bot.config.example > config.example.toml` rewrites the copy in the repository.
"""

import inspect
import json
import textwrap
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, SecretStr
from pydantic_core import to_jsonable_python

from bot.config.settings import CONFIG_NAME, Settings, make_home

_HEADER = """\
factreply reads config.toml in its home, $FACTREPLY_HOME. Every key is optional, and each is shown here with its
default: remove the # before a key to change it. Any key can come from the environment instead, which wins:
base_url under [mastodon] is FACTREPLY_MASTODON__BASE_URL."""


def _comment(text: str) -> list[str]:
    return textwrap.wrap(" ".join(text.split()), 108, initial_indent="## ", subsequent_indent="## ")


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list) and len(json.dumps(value)) > 80:
        return "[\n" + "".join(f"#     {_toml(item)},\n" for item in value) + "# ]"
    return json.dumps(value, ensure_ascii=False)


def _table(name: str, section: BaseModel) -> Iterator[str]:
    nested = {key: value for key, value in section if isinstance(value, BaseModel)}
    yield from ["", *_comment(inspect.getdoc(section) or ""), f"[{name}]"]
    for key, field in type(section).model_fields.items():
        if key in nested:
            continue
        default = getattr(section, key)
        value = (
            field.examples[0] if field.examples else "" if isinstance(default, SecretStr | None) else default
        )
        yield from _comment(
            f"{field.description or ''}{' Unset by default; for example:' if field.examples else ''}"
        )
        yield f"# {key} = {_toml(to_jsonable_python(value))}"
    for key, value in nested.items():
        yield from _table(f"{name}.{key}", value)


def example() -> str:
    tables = (line for name, section in Settings.model_construct() for line in _table(name, section))
    return "\n".join([*_comment(_HEADER), *tables]) + "\n"


def write_config(home: Path) -> tuple[Path, bool]:
    """Write the example as a home's config, readable only by its owner, unless there is one."""
    path = home / CONFIG_NAME
    if path.exists():
        return path, False
    make_home(home)
    path.touch(0o600)
    path.write_text(example(), "utf-8")
    return path, True


if __name__ == "__main__":
    print(example(), end="")
