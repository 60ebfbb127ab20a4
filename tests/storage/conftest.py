from tests.fakes.fixtures import mastodon, x  # noqa: F401
