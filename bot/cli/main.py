"""The entry point: gathers the commands and turns expected faults into one line."""

import atexit
import gc
import importlib
import io
import pkgutil
import sys

import typer

import bot.cli
from bot import logs
from bot.cli.groups import app
from bot.cli.output import complain
from bot.errors import EXPECTED

# The libraries make millions of objects that live as long as the process. Scanning them for cycles, again and
# again while importing and once more on the way out, would be a third of a short command's time.
gc.set_threshold(50_000)
atexit.register(gc.freeze)

for module in pkgutil.iter_modules(bot.cli.__path__, "bot.cli."):
    importlib.import_module(module.name)


def main() -> None:
    logs.configure()
    if isinstance(sys.stdout, io.TextIOWrapper):  # A terminal that isn't UTF-8 can't show every post.
        sys.stdout.reconfigure(errors="replace")
    try:
        status = app(standalone_mode=False)
    except typer.TyperException as error:
        _misuse(error)
        status = error.exit_code
    except KeyboardInterrupt:
        status = 130
    except EXPECTED as error:
        complain(str(error))
        status = 1
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}." if error.filename else error.strerror or str(error))
        status = 1
    sys.exit(status or 0)


def _misuse(error: typer.TyperException) -> None:
    if not (message := error.format_message().strip()):  # A bare group has printed its help.
        return
    if "extra argument" in message:
        message += ". Put quotation marks around text that has spaces"
    context = getattr(error, "ctx", None)
    more = f" See `{context.command_path} --help`." if context else ""
    complain(f"{message}{'' if message[-1] in '.?' else '.'}{more}")
