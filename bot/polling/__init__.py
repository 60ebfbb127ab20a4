"""Reading mentions and DMs into the store."""

from bot.polling.feeds import poll

__all__ = ["poll"]
