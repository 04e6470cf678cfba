"""An export from when days were UTC's, en-US was the default, and a note's `date` was an effective date."""

import json
from zipfile import ZipFile

from sources.models import Revision
from tenants import jobs
from tenants.actors import COMMAND_LINE
from tenants.scope import tenant_scope
from trail.transfer.exporting import MANIFEST, export
from trail.transfer.importing import import_tenant
from trail.transfer.older_exports import DERIVED, MENDING
from wiki.answers.asking import ask

NEWER = {*(name.rpartition(".")[2] for name in DERIVED), "doubts", "locale"}


def as_released(path, older):
    """Take out what is newer, and rename the key that stood in for `date`."""
    with ZipFile(path) as archive, ZipFile(older, "w") as written:
        for name in archive.namelist():
            content = archive.read(name)
            if name == MANIFEST:
                manifest = json.loads(content)
                manifest["migrations"] = [each for each in manifest["migrations"] if each not in MENDING]
                content = json.dumps(manifest)
            elif name in ("tables/sources.Revision.jsonl", "tables/wiki.Event.jsonl"):
                rows = map(json.loads, content.replace(b'["effective", ', b'["date", ').splitlines())
                content = "".join(json.dumps({k: v for k, v in row.items() if k not in NEWER}) + "\n" for row in rows)
            written.writestr(name, content)


def test_its_days_stay_and_its_guesses_are_reopened(team, tmp_path):
    team.call("patch", "tenant/", locale="en-US")
    team.upload("policy.md", "# Parking\n\nStaff parking costs $4 a day.", effective_on="2020-01-01")
    team.upload("minutes.md", "---\neffective: 2024-05-01\n---\n# Memo\n\nStaff parking costs $6 a day.")
    team.upload("orders.csv", "Order,Shipped\nAlder,03/04/2025\n")
    for interval in (30, 45):
        team.upload("lifts.md", f"# Lifts\n\nThe lifts are serviced every {interval} days.")
    team.call("patch", "tenant/", locale="en-GB", time_zone="Etc/GMT+12")
    with (tmp_path / "now.zip").open("wb") as file:
        team.tenant.refresh_from_db()
        export(team.tenant, file, actor=COMMAND_LINE)
    as_released(tmp_path / "now.zip", tmp_path / "older.zip")

    tenant = import_tenant(tmp_path / "older.zip", slug=f"{team.slug}-copy")
    while jobs.run_next(tenant.pk):
        pass
    with tenant_scope(tenant.pk):
        lifts = Revision.objects.get(source__name="lifts.md", number=2)
        assert lifts.undated_from == lifts.uploaded_at.date()
        questions = (
            "How often are the lifts serviced?",
            "What does staff parking cost?",
            "How many orders shipped in April 2025?",
        )
        often, cost, shipped = (ask(tenant.pk, question, actor=COMMAND_LINE).answer for question in questions)
    assert "45 days" in often.text
    assert cost.text.count("(disputed)") == 2
    assert (shipped.value, "upload the file again" in shipped.text) == (None, True)
