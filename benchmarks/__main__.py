"""Every speed benchmark, each in a process of its own: python -m benchmarks DATA"""

import argparse
import subprocess
import sys
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="the folder of public data sets")
data = parser.parse_args().data

for name, *arguments in (
    ("desk", data),
    ("fcrg", data / "sigir19"),
    ("intake",),
    ("matching",),
    ("scale",),
    ("web",),
    ("memory", data),
):
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *map(str, arguments)], check=True)
