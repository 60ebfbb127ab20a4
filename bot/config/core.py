"""The `[database]`, `[models]`, `[review]` and `[daemon]` tables."""

from typing import Literal

from pydantic import Field, SecretStr

from bot.config.section import Section
from model.names import Names, names


class DatabaseSettings(Section):
    """Where all state is kept."""

    url: SecretStr = Field(
        SecretStr(""),
        description="sqlite:///FILE or postgresql://USER@HOST/NAME. Empty means a file in the home.",
    )


class ModelsSettings(Section):
    """Pretrained encoders, each a name on the Hugging Face hub or a folder. Empty means the default.

    The shipped weights were fitted to the defaults, so use these keys to point at local copies of them.
    """

    embedder: str = Field("", description="Embeds sentences and claims.")
    entailment: str = Field("", description="Decides whether a passage backs a sentence.")
    reranker: str = Field("", description="Ranks claims against a post.")
    retriever: str = Field("", description="Finds claims for a post.")
    wording: str = Field(
        "", description="A file from `factreply train fcrg`, in place of the shipped wording model."
    )

    def apply(self) -> None:
        """Make these the models of this process."""
        for job, name in self:
            setattr(names, job, name or getattr(Names, job))


class ReviewSettings(Section):
    """How cases are decided."""

    second_approver: bool = Field(False, description="Two members must approve the same draft.")
    expire_days: float = Field(
        7, gt=0, le=3650, description="An undecided case expires after this long untouched."
    )
    notice_minutes: int = Field(
        15, ge=0, description="How often members who have sent a DM are told of new cases. 0 turns it off."
    )


class DaemonSettings(Section):
    """`factreply run` and `factreply worker`."""

    log_format: Literal["text", "json"] = Field("text", description="`json` logs one object a line.")
