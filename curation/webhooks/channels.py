"""A post as Slack and Teams take it. Every line goes in an element that reads no markup, so text stays text."""

from html import escape
from typing import Any

from django.utils.text import Truncator

from curation.webhooks.posts import Post

# Slack takes 50 blocks of 3,000 characters, which escaping may make of 600. Teams takes 28 kB in all.
MOST_LINES = 40
LONGEST_LINE = 500
MOST_BYTES = 16_000
CUT_SHORT = "Trail has the rest."
OPEN = "Open in Trail"


def for_slack(post: Post, link: str) -> dict[str, Any]:
    def plain(text: str) -> dict[str, Any]:
        return {"type": "plain_text", "text": escape(text, quote=False), "emoji": False}

    blocks: list[dict[str, Any]] = [{"type": "header", "text": plain(post.title)}]
    blocks += [{"type": "section", "text": plain(line)} for line in _fitted(post.lines)]
    if link:
        blocks.append({"type": "section", "text": {"type": "mrkdwn", "text": f"<{link}|{OPEN}>"}})
    return {"text": post.title, "blocks": blocks, "unfurl_links": False, "unfurl_media": False}


def for_teams(post: Post, link: str) -> dict[str, Any]:
    def plain(text: str, **style: str) -> dict[str, Any]:
        run = {"type": "TextRun", "text": text.replace("{{", "{ {"), **style}  # A run still expands {{DATE(...)}}.
        return {"type": "RichTextBlock", "inlines": [run]}

    card = {
        "type": "AdaptiveCard",
        "version": "1.2",
        "body": [plain(post.title, weight="Bolder"), *map(plain, _fitted(post.lines))],
        "actions": [{"type": "Action.OpenUrl", "title": OPEN, "url": link}] if link else [],
    }
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": None, "content": card}
    return {"type": "message", "attachments": [attachment]}


def _fitted(lines: list[str]) -> list[str]:
    kept, size = [], 0
    for line in lines[:MOST_LINES]:
        line = Truncator(" ".join(line.split())).chars(LONGEST_LINE)
        if (size := size + len(line.encode())) > MOST_BYTES:
            break
        kept.append(line)
    return kept if len(kept) == len(lines) else [*kept, CUT_SHORT]
