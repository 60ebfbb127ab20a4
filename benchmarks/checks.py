"""Time the check: on our own three drafts, and on an edit that needs the entailment model."""

import statistics
import time
from collections import defaultdict
from functools import partial

from benchmarks.drafts import made_up
from bot.platforms.length import fits
from model.audit import check_drafts
from model.drafting import write_drafts


def main() -> None:
    seconds: dict[str, list[float]] = defaultdict(list)
    for _, request in made_up():
        article, post = request.article, request.post or ""
        drafts = write_drafts(post, article, fits=partial(fits, "x"))
        # Words of the member's own make the reason a paraphrase, which only the model can back.
        edit = f"Sorry, but what we know at this point is that {drafts[0].reason} {article.url}"
        runs = {"three generated drafts": [draft.text for draft in drafts]}
        for name, texts in (runs | ({"a recheck after an edit": [edit]} if drafts[0].reason else {})).items():
            start = time.perf_counter()
            check_drafts(texts, article, post=post)
            seconds[name].append(time.perf_counter() - start)
    for name, (_, *times) in seconds.items():  # The first run loads the models.
        print(f"{name}: median {statistics.median(times):.3f} s, slowest {max(times):.3f} s")


if __name__ == "__main__":
    main()
