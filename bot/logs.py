"""Logging to standard error: bare lines for commands, dated lines or JSON for the daemon."""

import json
import logging
from datetime import UTC, datetime


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        return json.dumps(
            entry | ({"traceback": self.formatException(record.exc_info)} if record.exc_info else {})
        )


def configure(style: str = "bare") -> None:
    """Other libraries stay at WARNING: below it, the platform clients log tokens and private text."""
    handler = logging.StreamHandler()
    pattern = "%(message)s" if style == "bare" else "%(asctime)s %(levelname)s %(message)s"
    handler.setFormatter(_Json() if style == "json" else logging.Formatter(pattern))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for package in ("bot", "model", "migrations"):
        logging.getLogger(package).setLevel(logging.INFO)
