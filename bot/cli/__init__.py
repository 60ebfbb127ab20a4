"""The `factreply` command. Each module adds its commands to a group of `bot.cli.groups`."""
