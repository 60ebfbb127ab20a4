"""Reading the settings. The environment wins over `config.toml`."""

import logging
import os
import tomllib
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError

from bot.config.core import DaemonSettings, DatabaseSettings, ModelsSettings, ReviewSettings
from bot.config.drafting import LlmSettings, VoiceSettings
from bot.config.evidence import EvidenceSettings
from bot.config.intake import ArticlesSettings, FetchSettings
from bot.config.platforms import MastodonSettings, PostingSettings, XSettings
from bot.config.streams import StreamsSettings
from bot.config.web import WebSettings
from bot.errors import UserError

log = logging.getLogger(__name__)

CONFIG_NAME = "config.toml"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="FACTREPLY_",
        env_nested_delimiter="__",
        extra="forbid",
        frozen=True,
        hide_input_in_errors=True,
    )

    mastodon: MastodonSettings = Field(default_factory=MastodonSettings)
    x: XSettings = Field(default_factory=XSettings)
    posting: PostingSettings = Field(default_factory=PostingSettings)
    review: ReviewSettings = Field(default_factory=ReviewSettings)
    voice: VoiceSettings = Field(default_factory=VoiceSettings)
    web: WebSettings = Field(default_factory=WebSettings)
    articles: ArticlesSettings = Field(default_factory=ArticlesSettings)
    streams: StreamsSettings = Field(default_factory=StreamsSettings)
    evidence: EvidenceSettings = Field(default_factory=EvidenceSettings)
    llm: LlmSettings = Field(default_factory=LlmSettings)
    fetch: FetchSettings = Field(default_factory=FetchSettings)
    models: ModelsSettings = Field(default_factory=ModelsSettings)
    database: DatabaseSettings = Field(default_factory=DatabaseSettings)
    daemon: DaemonSettings = Field(default_factory=DaemonSettings)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


def default_home() -> Path:
    named = os.environ.get("FACTREPLY_HOME")
    return Path(named).expanduser().absolute() if named else user_data_path("factreply", appauthor=False)


def make_home(home: Path) -> None:
    """Make the home if it is missing, for its owner alone."""
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        cause = "It is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise UserError(f"{home} can't be the home. {cause}. Set FACTREPLY_HOME to a folder.") from None


def _warn_of_stray_variables() -> None:
    """These only warn, since other programs set variables too."""
    for variable in os.environ:
        name = variable.removeprefix("FACTREPLY_").lower()
        table, split, _ = name.partition("__")
        if variable.startswith("FACTREPLY_") and table not in ("home", *Settings.model_fields):
            meant = not split and table.partition("_")[0] in Settings.model_fields
            hint = f" Did you mean FACTREPLY_{name.replace('_', '__', 1).upper()}?" if meant else ""
            log.warning("%s is not a known key, so it is ignored.%s", variable, hint)


def load_settings(home: Path) -> Settings:
    _warn_of_stray_variables()
    path = home / CONFIG_NAME
    try:
        values: dict[str, Any] = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
        if hidden := [key for key in values if key.startswith("_")]:  # These would be options to pydantic.
            raise UserError(f"{path}: {hidden[0]} is not a known key.")
        return Settings(**values)
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}.{_toml_hint(str(error))}") from None
    except SettingsError as error:
        raise UserError(f"A FACTREPLY_ variable is not valid; lists are written as JSON ({error}).") from None
    except ValidationError as error:
        raise UserError(" ".join(_explain(path, fault) for fault in error.errors()[:3])) from None


def _toml_hint(fault: str) -> str:
    if "twice" in fault:
        return " Put the keys under the first heading of that name, and delete the second."
    return (
        ' Text goes between straight quotation marks, as in key = "text".' if "Invalid value" in fault else ""
    )


def _explain(path: Path, fault: Any) -> str:
    key = ".".join(map(str, fault["loc"]))
    variable = "FACTREPLY_" + key.upper().replace(".", "__")
    source = variable if variable in os.environ else path
    if fault["type"] == "extra_forbidden":
        return f"{source}: {key} is not a known key."
    return f"{source}: {key}: {fault['msg'].removeprefix('Value error, ').rstrip('.')}."
