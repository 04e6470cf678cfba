"""How the files beside this one were made. It runs on commit 8793bf8 alone, in an empty TRAIL_HOME: `make.py FOLDER`.

Never make them again with a later version. They stand for what that release has left on people's disks.
"""

import json
import subprocess
import sys
from pathlib import Path

import trail
from trail.runtime.startup import started

SAMPLE = Path(trail.__file__).with_name("sample")
OWNER, PASSWORD, TOTP_SECRET = "owner@example.org", "a long enough password", "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"


def run(*arguments):
    command = [Path(sys.executable).with_name("trail"), *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def live_in():
    from allauth.account.models import EmailAddress
    from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
    from allauth.mfa.totp.internal.auth import TOTP
    from django.test import Client

    from tenants import jobs
    from tenants.models import User

    key = json.loads(run("tenant", "create", "larkfield", "--owner", OWNER, "--json"))["api_key"]
    client = Client(headers={"Authorization": f"Bearer {key}", "Host": "localhost"})

    def call(method, path, **fields):
        reply = getattr(client, method)(f"/api/v1/{path}", fields, content_type="application/json")
        assert reply.status_code < 300, reply.content
        while jobs.run_next():
            pass
        return reply.json()

    def listed(path):
        rows, page = [], {"next": f"/api/v1/{path}"}
        while page["next"]:
            rows += (page := client.get(page["next"]).json())["results"]
        return rows

    call("patch", "tenant/", name="Larkfield Community Health", time_zone="Pacific/Auckland", locale="en-GB")
    run("ingest", SAMPLE / "documents", "--tenant", "larkfield")
    call("post", f"candidates/{listed('candidates/?status=pending&kind=contradiction')[0]['id']}/reject/", reason="No")
    claim = next(
        claim for claim in listed("claims/") if "expense" in claim["text"].lower() and " days" in claim["text"]
    )
    correction = call("post", f"claims/{claim['anchor']}/correct/", text=claim["text"].replace("60", "75"))
    call("post", f"candidates/{correction['id']}/approve/")
    run("ingest", SAMPLE / "revised", "--tenant", "larkfield")
    call("post", "ask/", question="How long may vaccine stay in a transport cool box?")
    model = {"base_url": "https://model.example.org/v1", "key": "sk-sample", "compile_model": "small"}
    call("patch", "model/", enabled=False, **model)

    owner = User.objects.get(email=OWNER)
    owner.set_password(PASSWORD)
    owner.save()
    EmailAddress.objects.create(user=owner, email=OWNER, primary=True, verified=True)
    TOTP.activate(owner, TOTP_SECRET)
    recovery_code = RecoveryCodes.activate(owner).get_unused_codes()[0]
    return {
        "owner": {"email": OWNER, "password": PASSWORD, "totp": TOTP_SECRET, "recovery_code": recovery_code},
        "api_key": key,
        "claims": [[c["anchor"], c["text"], [each["quote"] for each in c["citations"]]] for c in listed("claims/")],
        "pages": [[page["slug"], page["title"]] for page in listed("pages/")],
        "candidates": [[c["kind"], c["status"], c["summary"]] for c in listed("candidates/")],
        "events": [event["markdown"] for event in listed("feed/")],
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    with started(embeddings=True):
        (folder / "expected.json").write_text(json.dumps(live_in(), ensure_ascii=False) + "\n")
        run("backup", folder / "backup.tar")
        run("export", folder / "export.zip", "--tenant", "larkfield")
