"""The steps of a case. The daemon, the workers, the page, the DM commands and the CLI all call these.

Functions that take `db` run inside the caller's write transaction; the others open their own. `actor` is a
member's name, or empty for the bot. `revision`, where given, is the revision of the case that the member saw.
"""
