"""The `[web]` table."""

from pydantic import Field

from bot.config.section import Section


class WebSettings(Section):
    """The queue page."""

    host: str = Field("127.0.0.1", description="The address to listen on. The default is this machine only.")
    port: int = Field(8642, ge=0, le=65535, description="The port to listen on.")
    public_url: str = Field(
        "",
        pattern=r"^(https?://[^\s/]+/?)?$",
        description="The address that members use, without a path, if a TLS proxy is in front.",
    )
    proxy: str = Field(
        "127.0.0.1",
        min_length=1,
        description="With public_url: the proxy's IP address, whose X-Forwarded-For header is believed.",
    )
    session_days: int = Field(30, ge=1, le=365, description="How long a sign-in lasts.")

    @property
    def url(self) -> str:
        """Where members reach the page."""
        host = "127.0.0.1" if self.host in ("0.0.0.0", "::") else self.host
        return self.public_url.rstrip("/") or f"http://{f'[{host}]' if ':' in host else host}:{self.port}"
