"""The check on a draft: is each sentence backed by the article, and does the draft fit its post?"""

from model.audit.check import check_drafts

__all__ = ["check_drafts"]
