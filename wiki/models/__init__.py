"""The wiki. A trigger refuses every write to these tables but those of an apply.

Holds, links, answers, the search index and what serves raw answers are outside it, and so is adding a draft: they
publish nothing.
"""

from wiki.models.answers import Answer, Arrival, Feedback, Filing, RawPolicy, TeamCheck
from wiki.models.bases import Bitemporal, Recorded, Traced
from wiki.models.claims import Claim, Evidence, Hold, Relation, Wording
from wiki.models.indexes import Excerpt, ExcerptPosting, FrameKey, Mention, Posting
from wiki.models.log import Event, LoggedDay, Unlogged
from wiki.models.pages import Alias, DatedTitle, FormerTitle, Link, Page
from wiki.models.written import ArticleSection, Draft, Repeat

__all__ = [
    "Alias",
    "Answer",
    "Arrival",
    "ArticleSection",
    "Bitemporal",
    "Claim",
    "DatedTitle",
    "Draft",
    "Event",
    "Evidence",
    "Excerpt",
    "ExcerptPosting",
    "Feedback",
    "Filing",
    "FormerTitle",
    "FrameKey",
    "Hold",
    "Link",
    "LoggedDay",
    "Mention",
    "Page",
    "Posting",
    "RawPolicy",
    "Recorded",
    "Relation",
    "Repeat",
    "TeamCheck",
    "Traced",
    "Unlogged",
    "Wording",
]
