"""Reading the outside world: one guarded fetcher, and readers for pages, feeds and archives."""
