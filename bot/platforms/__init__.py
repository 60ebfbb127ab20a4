"""Mastodon and X behind one protocol. The client libraries are imported only when an account is used."""
