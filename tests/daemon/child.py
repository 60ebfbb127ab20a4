"""`factreply` in a process of its own, with quick stand-ins for the models.

With HANG_MARK set, it writes that file on starting to draft and then hangs, to be killed mid-job.
"""

import os
import time
from datetime import timedelta
from pathlib import Path

import pytest

from bot import pipeline
from bot.cli.main import main
from bot.workflow import drafting
from tests import quick


def hang(*_, **__):
    Path(os.environ["HANG_MARK"]).touch()
    time.sleep(600)


if __name__ == "__main__":
    quick.use(pytest.MonkeyPatch())
    if "HANG_MARK" in os.environ:
        pipeline.draft, drafting.LEASE = hang, timedelta(seconds=3)
    main()
