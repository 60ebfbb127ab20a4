"""Stateful stand-ins for the platforms, on loopback, for the real client libraries to talk to."""
