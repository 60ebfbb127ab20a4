"""The entry point: gathers the commands and turns expected faults into one line."""

import importlib
import pkgutil
import sys

import bot.cli
from bot import logs
from bot.cli.groups import app
from bot.cli.output import complain
from bot.errors import EXPECTED

for module in pkgutil.iter_modules(bot.cli.__path__, "bot.cli."):
    importlib.import_module(module.name)


def main() -> None:
    logs.configure()
    try:
        app()
    except EXPECTED as error:
        complain(str(error))
        sys.exit(1)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        sys.exit(1)
