"""Typed settings from `config.toml` and the environment. Each module declares some of the tables."""
