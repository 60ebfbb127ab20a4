"""Sending approved replies, exactly once."""
