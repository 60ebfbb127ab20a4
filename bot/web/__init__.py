"""The queue page: server-rendered, behind a login, with nothing loaded from other sites."""

from bot.web.app import create_app

__all__ = ["create_app"]
