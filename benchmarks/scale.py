"""Whether storing stream posts slows down, or takes more memory, as the store fills.

python -m benchmarks.scale [--posts 1000000]

It counts processor time, so it may share the machine.
"""

import argparse
import itertools
import resource
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.matching import pages
from bot.config.settings import Settings
from bot.desk import open_desk
from bot.streams.poll import store_page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=1_000_000)
    count = parser.parse_args().posts
    print("| posts stored | posts a processor-second | peak memory |\n|---|---|---|")
    with TemporaryDirectory() as folder:
        settings = Settings.model_validate({"streams": {"fact_check_domains": ["checks.example"]}})
        desk, timeline, stored = open_desk(Path(folder), settings), pages(count, 1.0), 0
        while stored < count:
            kept, seconds = 0, 0.0
            for page in itertools.islice(timeline, max(1, count // 400)):
                started = time.process_time()
                kept += store_page(desk, "benchmark", page)
                seconds += time.process_time() - started
            stored += kept
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10
            print(f"| {stored:,} | {kept / seconds:,.0f} | {peak:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
