"""A real SMTP server on this machine, which can be down or refuse."""

import socket
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy
from types import SimpleNamespace

from aiosmtpd.controller import Controller

from trail.runtime import account_options


class MailServer:
    def __init__(self, port):
        self.port, self.received, self.replies, self.controller = port, [], {}, None
        self.offered = []  # whether or not it took them
        self.answering = threading.Event()
        self.answering.set()
        self.reached = threading.Event()

    async def handle_RCPT(self, server, session, envelope, address, options):
        self.reached.set()
        self.answering.wait()
        envelope.rcpt_tos.append(address)
        return self.replies.get(address) or self.replies.get("RCPT", "250 OK")

    async def handle_DATA(self, server, session, envelope):
        message = message_from_bytes(envelope.content, policy=policy.default)
        self.offered.append(SimpleNamespace(to=envelope.rcpt_tos, body=message.get_content(), headers=message))
        if "DATA" not in self.replies:
            self.received.append(self.offered[-1])
        return self.replies.get("DATA", "250 OK")

    def mend(self):
        self.replies = {}
        if not self.controller:
            self.controller = Controller(self, hostname="127.0.0.1", port=self.port)
            self.controller.start()

    def fail(self, how):
        if how == "down":
            self.controller.stop()
            self.controller = None
        else:
            self.replies = {how: "451 Try later"}


@contextmanager
def mail_server(settings, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        server = MailServer(free.getsockname()[1])
    monkeypatch.setenv("TRAIL_SMTP_URL", f"smtp://127.0.0.1:{server.port}?tls=off")
    for name, value in account_options.mail_settings().items():
        setattr(settings, name, value)
    settings.EMAIL_BACKEND, settings.SENDS_MAIL = "django.core.mail.backends.smtp.EmailBackend", True
    server.mend()
    yield server
    server.answering.set()
    if server.controller:
        server.controller.stop()
