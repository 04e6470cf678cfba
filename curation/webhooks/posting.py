"""One signed request, as the Standard Webhooks specification has it."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import httpx2
import standardwebhooks

from tenants import outbound
from tenants.errors import Refusal
from tenants.webhooks.actions import url_and_secret
from tenants.webhooks.models import Delivery, Webhook

SECONDS = 15
LONGEST_PAUSE = 3600  # seconds


class Outcome(NamedTuple):
    told: str  # It never holds the address, or anything that the endpoint wrote.
    status: int | None = None
    pause: timedelta | None = None  # that the endpoint asked for

    @property
    def is_delivered(self) -> bool:
        return self.status is not None and 200 <= self.status < 300


def post(webhook: Webhook, delivery: Delivery, body: bytes) -> Outcome:
    """Call it outside any transaction. A redirect is a failure, and the reply's body is not read."""
    try:
        url, secret = url_and_secret(webhook)
        with (
            outbound.client(seconds=SECONDS, max_bytes=0) as http,
            http.stream(
                "POST", url, content=body, headers=_headers(delivery, secret, body), follow_redirects=False
            ) as reply,
        ):
            return Outcome(f"HTTP {reply.status_code}", reply.status_code, _pause_asked(reply))
    except Refusal as refusal:
        return Outcome(str(refusal))
    except httpx2.TimeoutException:
        return Outcome(f"It did not answer within {SECONDS} seconds.")
    except httpx2.ConnectError as error:
        return Outcome(f"It could not be reached: {error}")
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        return Outcome(f"Its answer was not valid HTTP ({type(error).__name__}).")


def _headers(delivery: Delivery, secret: str, body: bytes) -> dict[str, str]:
    now, message_id = datetime.now(UTC), str(delivery.message_id)
    return {
        "Content-Type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(secret).sign(message_id, now, body),
    }


def _pause_asked(reply: httpx2.Response) -> timedelta | None:
    seconds = outbound.retry_after(reply.headers, longest=LONGEST_PAUSE) if reply.is_error else None
    return timedelta(seconds=seconds) if seconds else None
