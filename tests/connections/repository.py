"""A real git repository, served by git's own HTTP backend."""

import os
import subprocess
from base64 import b64encode


class Repository:
    def __init__(self, folder):
        self.folder, self.url, self.token, self.packs_sent, self.damage = folder, "", "", 0, None
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "GIT_CONFIG_NOSYSTEM": "1"}
        folder.mkdir()
        self.git("init", "-q", "-b", "main")

    def settings(self):
        return {"kind": "git", "url": self.url} | ({"secret": self.token} if self.token else {})

    def git(self, *arguments, day="2020-01-01"):
        dated = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{day}T23:30:00-0800")
        command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *arguments]
        subprocess.run(command, cwd=self.folder, env=self.environment | dated, check=True, capture_output=True)

    def commit(self, files, day="2020-01-01"):
        """None removes a file."""
        for name, text in files.items():
            (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.unlink() if text is None else path.write_bytes(text if isinstance(text, bytes) else text.encode())
        self.git("add", "-A")
        self.git("commit", "-qm", "Change", "--allow-empty", day=day)

    def respond(self, handler):
        body = handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        expected = f"Basic {b64encode(f'x-access-token:{self.token}'.encode()).decode()}"
        if self.token and handler.headers.get("Authorization") != expected:
            return handler.begin(401)
        path, _, query = handler.path.partition("?")
        request = {
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "REQUEST_METHOD": handler.command,
            "CONTENT_TYPE": handler.headers.get("Content-Type", ""),
            "GIT_PROTOCOL": handler.headers.get("Git-Protocol", ""),
            "GIT_PROJECT_ROOT": str(self.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
        }
        reply = subprocess.run(["git", "http-backend"], env=self.environment | request, input=body, capture_output=True)
        is_a_pack = b"want " in body
        self.packs_sent += is_a_pack
        status = reply.stdout[8:11] if reply.stdout.startswith(b"Status: ") else b"200"
        sent = self.damage(reply.stdout) if self.damage and is_a_pack else reply.stdout
        return handler.wfile.write(b"HTTP/1.0 " + status + b" OK\r\n" + sent)
