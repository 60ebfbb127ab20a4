"""Fixtures for a conftest to import. Where the data folder is present, answers are checked against its specs."""

from pathlib import Path

import pytest

from tests.fakes.mastodon import FakeMastodon
from tests.fakes.x import FakeX

_SPECS = Path(__file__).resolve().parents[3] / "shared" / "data" / "platforms"


def _spec(name):
    return _SPECS / name if _SPECS.is_dir() else None


@pytest.fixture
def mastodon(clock):
    with FakeMastodon(clock=clock, spec=_spec("mastodon-openapi/schema.json")) as server:
        yield server


@pytest.fixture
def x(clock):
    with FakeX(clock=clock, spec=_spec("x-openapi/openapi-2026-08-05.json")) as server:
        yield server
