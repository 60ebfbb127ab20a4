from benchmarks.faults import MUST_BE_ZERO, run


def test_a_short_fault_run_posts_each_approved_reply_once(tmp_path):
    result = run(tmp_path / "faults", 30, seed=1)
    assert {name: result[name] for name in MUST_BE_ZERO} == dict.fromkeys(MUST_BE_ZERO, 0)
    assert result["posted"] >= 20
    assert (
        min(result[name] for name in ("kills", "found", "answers dropped after accepting", "429s", "5xxs"))
        > 0
    )
