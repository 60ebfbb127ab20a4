"""Text in, values out: drafting, checking, credibility and matching. No SQL and no platform."""

import os

# torch keeps a compiled kernel for each input shape, and texts come in every length. At the default sizes these
# caches grow by about 1 GB for no gain in speed.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "256")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")
