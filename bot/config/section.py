"""The base of every table in `config.toml`."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """An unknown key is an error, so that a typo can't silently leave a default in force."""

    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)
