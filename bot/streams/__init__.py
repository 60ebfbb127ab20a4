"""URL streams: posts that link fact-checks, or the pages that fact-checks debunk."""
