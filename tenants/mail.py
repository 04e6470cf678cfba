"""Hand a message to the mail server while its sender waits, so that no screen says "sent" of one that was not."""

import logging
from smtplib import SMTPRecipientsRefused
from threading import BoundedSemaphore

from django.core.mail import EmailMessage

from tenants.errors import Outage, Refusal

log = logging.getLogger(__name__)

# Anyone can make Trail send mail, so a server that hangs must not come to hold every web thread.
_senders = BoundedSemaphore(4)
TURN_SECONDS = 2
UNSENT = "The mail server did not take the message, so nothing was sent. Try again in a few minutes."


def send(message: EmailMessage) -> None:
    if not _senders.acquire(timeout=TURN_SECONDS):
        raise Outage(UNSENT)
    try:
        message.send()
    except SMTPRecipientsRefused as error:
        code = min(code for code, _ in error.recipients.values())
        log.warning("The mail server refused a recipient with the code %s", code)
        if code < 500:
            raise Outage(UNSENT) from error
        raise Refusal(f"The mail server refuses mail for {message.to[0]}, so nothing was sent.") from error
    except OSError as error:
        # The server's own words may hold an address, so only their code is logged.
        log.error("Mail could not be sent: %s %s", type(error).__name__, getattr(error, "smtp_code", ""))
        raise Outage(UNSENT) from error
    except ValueError as error:
        raise Refusal(f"Mail cannot be addressed to {message.to[0]}, so nothing was sent.") from error
    finally:
        _senders.release()
