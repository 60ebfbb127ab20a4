"""Text in, values out: drafting, checking, credibility and matching. No SQL and no platform."""
