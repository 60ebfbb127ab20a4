"""The scheduled work: as a daemon, as one round for cron, or spread over workers."""
