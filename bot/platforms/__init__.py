"""Mastodon and X behind one protocol. Only the adapters import the client libraries."""
