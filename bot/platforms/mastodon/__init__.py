"""Mastodon and servers that share its API, through Mastodon.py."""
